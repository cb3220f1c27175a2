"""Quality, oculomotor, AOI and trail measures."""

from . import aoi
from .catalogue import MEASURES
from .definition import Measure
from .visit import measure_visit
