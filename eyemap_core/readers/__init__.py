"""Recordings in any supported format, as trials."""

from ..records import ColumnMapping
from .mapping import MappingNeeded, Preview
from .naming import NO_STIMULUS
from .recordings import read_recording
from .sources import Source, unpacked
from .visits import read_visit
