"""Quality, oculomotor, AOI and trail measures."""

from . import aoi
from .catalogue import MEASURES
from .definition import Measure
from .suggestions import Suggestion, suggest_corrections
from .visit import measure_visit
