"""How fast gaze seems to move while the eye is still."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..records import Bools, Floats
from .trace import Trace

_PROBES = 100
_UPDATES = 5


def noise_speed(trace: Trace, speed: Floats, ignored: Bools, span_ms: float) -> Floats:
    """For each sample, the median speed over the span around it. The eye is still most of the time, so this is noise.

    It has to be local, because noise changes with posture, pupil size and the angle of gaze.
    """
    probe = trace.count(span_ms / _PROBES)
    width = trace.count(span_ms / probe)
    stride = max(1, width // _UPDATES)
    seen = np.where(ignored[::probe], np.inf, speed[::probe])
    padded = np.pad(seen, ((width - stride) // 2, width), constant_values=np.inf)
    rows = np.sort(sliding_window_view(padded, width)[: len(seen) : stride])
    medians = rows[np.arange(len(rows)), np.count_nonzero(rows < np.inf, axis=1) // 2]
    return np.repeat(np.nan_to_num(medians, posinf=0), stride * probe)[: len(speed)]
