"""One module for each maker. A table format is a `Layout` in the list below."""

from . import smi

LAYOUTS = (*smi.LAYOUTS,)
