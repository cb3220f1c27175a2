"""What a tracker would record of a simulated search."""

import numpy as np

from ...records import Bools, Floats, Kind, Samples, Screen
from .search import Truth

_LID_MS, _LID_DEG = 20.0, 3.0
_DRIFT_DEG, _DRIFT_MS = 0.04, 150.0
_GAP_MS = (10.0, 60.0)


def render_samples(
    truth: Truth,
    screen: Screen,
    rng: np.random.Generator,
    rate_hz: float = 1250,
    *,
    noise_deg: float = 0.02,
    offset_deg: tuple[float, float] = (0, 0),
    loss: float = 0,
) -> Samples:
    """Minimum-jerk saccades, drift, noise and blinks. `loss` is the share of samples that drop out in short gaps."""
    events = truth.events
    time = np.arange(0, events.end_ms[-1], 1000 / rate_hz)
    event = np.searchsorted(events.start_ms, time, "right") - 1
    since_ms, until_ms = time - events.start_ms[event], events.end_ms[event] - time
    phase = since_ms / events.duration_ms[event]
    covered = phase**3 * (10 - 15 * phase + 6 * phase**2)
    closed = np.where(events.kind[event] == Kind.BLINK, np.minimum(since_ms, until_ms) / _LID_MS, 0)
    lost = (closed > 1) | _gaps(time, loss, rng)
    knots = np.arange(0, time[-1] + _DRIFT_MS, _DRIFT_MS)

    def axis(ends_px: Floats, px_per_deg: float, shift_deg: Floats | float) -> Floats:
        begins_px = ends_px[np.maximum(event - 1, 0)]
        drift_deg = np.interp(time, knots, rng.normal(0, _DRIFT_DEG, len(knots)))
        error_deg = shift_deg + drift_deg + rng.normal(0, noise_deg, len(time))
        return np.where(lost, np.nan, begins_px + (ends_px[event] - begins_px) * covered + error_deg * px_per_deg)

    across, down = screen.px_per_deg
    x, y = axis(events.x_px, across, offset_deg[0]), axis(events.y_px, down, offset_deg[1] + _LID_DEG * closed**2)
    return Samples(time, x, y)


def _gaps(time_ms: Floats, share: float, rng: np.random.Generator) -> Bools:
    count = round(-np.log1p(-share) * time_ms[-1] / np.mean(_GAP_MS))
    starts = rng.uniform(0, time_ms[-1], count)
    ends = starts + rng.uniform(*_GAP_MS, count)
    return np.searchsorted(np.sort(starts), time_ms) > np.searchsorted(np.sort(ends), time_ms)
