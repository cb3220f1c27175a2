"""One module for each maker. A kind of table is a `Layout`; only formats that are no tables have readers."""

from . import bids, data_viewer, eyelink, gazepoint, pupil_labs, smi, smi_events, tobii

LAYOUTS = (*smi.LAYOUTS, *data_viewer.LAYOUTS, *tobii.LAYOUTS, *gazepoint.LAYOUTS, *pupil_labs.LAYOUTS)
READERS = (
    (bids.is_bids, bids.read_bids),
    (eyelink.is_asc, eyelink.read_asc),
    (smi_events.is_smi_events, smi_events.read_smi_events),
)
