"""Frozen records for EyeMap's words, and its errors."""

from .arrays import Bools, Floats, Ints
from .corrections import BetterEye, Correction, Offset, Trim
from .errors import BundleError, CohortError, EyeMapError, GeometryError, ReadError, StoreError
from .fingerprint import fingerprint
from .gaze import Events, Kind, Samples
from .mapping import ColumnMapping, LabelMapping
from .measured import Detector, DetectorSettings, MeasuredTrial, MeasuredVisit, Quality, Trail, Verdict
from .phrases import counted, first_few
from .pictures import PICTURE_SIDE_PX, Pictures
from .progress import Progress, no_progress
from .protocol import Box, Protocol, Stimulus, Target, stimulus_key
from .score import CLOSE_MARGIN, VIEW_TITLES, VIEWS, Analysis, Estimate, ModelSummary, Score, StreamScore, View
from .screen import Geometry, Screen, resolve_screen
from .trial import Cohort, Groups, Participant, Recording, Trial, Visit, age_of
from .user import User
