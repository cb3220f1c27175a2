"""Times into milliseconds and positions into screen pixels, refusing to guess where values leave doubt."""

import re

import numpy as np

from ..records import Floats, Geometry, GeometryError, ReadError, resolve_screen
from ..records.mapping import Origin, PositionUnit, TimeUnit
from .mapping import Doubt
from .trials import Eyes

MS_PER: dict[TimeUnit, float] = {"ms": 1.0, "s": 1000.0, "us": 1e-3, "ns": 1e-6}
SAMPLE_STEP_MS = (0.35, 110.0)
FIXATION_MS = (20.0, 5000.0)
LARGEST_TIME = 1e19
_STATED_STEP_MS = (0.1, 2000.0)
_TIME_WORDS: dict[TimeUnit, str] = {
    "ms": "ms|msecs?|millis|milliseconds?",
    "us": "us|[µμ]s|usecs?|micros|microseconds?",
    "ns": "ns|nanoseconds?",
    "s": "s|secs?|seconds?",
}
_POSITION_WORDS: dict[PositionUnit, str] = {
    "px": "px|pix",
    "fraction": "norm|frac|rel",
    "deg": "deg|dva|°",
    "mm": "mm",
}
_LOSS_MARKS = (0, -1, -99, -999, -9999, 9999)
_FARTHEST_PX = 32_000


def time_unit_in(name: str) -> TimeUnit | None:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    found = (unit for unit, word in _TIME_WORDS.items() if re.search(rf"(?<![^\W_])({word})[\W_]*$", words))
    return next(found, None)


def position_unit_in(name: str) -> PositionUnit | None:
    return next((unit for unit, word in _POSITION_WORDS.items() if re.search(word, name.casefold())), None)


def usual_step(time: Floats) -> float:
    """The usual distance between successive stamps, counting repeated ones."""
    steps = np.diff(time[:200_000])
    forward, repeated = steps[steps > 0], np.count_nonzero(steps == 0)
    if repeated > 5 * max(len(forward), 1):
        raise ReadError(
            "has the same time stamp on row after row, as happens when a spreadsheet rounds long numbers. "
            "Export it again, and do not save it from a spreadsheet."
        )
    steps = forward if len(forward) else -steps[steps < 0]
    return float(np.median(steps)) * len(steps) / (len(steps) + repeated) if len(steps) else np.nan


def unit_giving(value: float, span_ms: tuple[float, float]) -> TimeUnit | None:
    """The unit in which `value` lies within the span. Spans are under a thousandfold wide, so at most one does."""
    return next((unit for unit, ms in MS_PER.items() if span_ms[0] <= value * ms <= span_ms[1]), None)


def sample_time_unit(time: Floats, stated: TimeUnit | None) -> TimeUnit:
    step = usual_step(time)
    if stated and not (step * MS_PER[stated] < _STATED_STEP_MS[0] or step * MS_PER[stated] > _STATED_STEP_MS[1]):
        return stated
    if not stated and (unit := unit_giving(step, SAMPLE_STEP_MS)):
        return unit
    raise Doubt(f"has time steps of {step:g} {stated or 'in an unknown unit'}, which fit no eye tracker")


def mask_loss(x: Floats, y: Floats) -> None:
    """Blank, in place, what trackers write for a lost eye."""
    lost = ~((np.abs(x) < _FARTHEST_PX) & (np.abs(y) < _FARTHEST_PX))
    equal = np.flatnonzero(x == y)
    lost[equal[np.isin(x[equal], _LOSS_MARKS)]] = True
    x[lost] = y[lost] = np.nan


def check_pixels(eyes: Eyes, named: bool) -> None:
    """Doubt positions that pass for pixels from the top left, but do not look it."""
    both = np.hstack([[x[:: len(x) // 5000 + 1], y[:: len(x) // 5000 + 1]] for x, y in eyes.values()]).T
    both = both[np.isfinite(both[:, 0])]
    if not len(both):
        return
    reach = np.quantile(np.abs(both), 0.9)
    if reach <= 2:
        raise Doubt("has positions that look like fractions of the screen, not pixels, and no clear unit")
    if not named and reach <= 50:
        raise Doubt("has positions that look like degrees, not pixels, and no unit in its header")
    if not named and (both < 0).mean(axis=0).min() > 0.2:
        raise Doubt("has positions that seem to count from the centre of the screen, and no unit in its header")


def to_pixels(x: Floats, y: Floats, unit: PositionUnit, origin: Origin, screen: Geometry) -> tuple[Floats, Floats]:
    if (unit, origin) == ("px", "top-left"):
        return x, y
    if screen.size_px is None:
        raise GeometryError(
            "gives positions relative to the screen, but not the screen's resolution. "
            "Give it, for example as --screen 1920x1080."
        )
    whole = resolve_screen(screen)
    if unit == "deg":
        x, y = (whole.distance_mm * np.tan(np.radians(np.clip(each, -89, 89))) for each in (x, y))
    if unit in ("deg", "mm"):
        if not (screen.width_mm or screen.height_mm) or (unit == "deg" and not screen.distance_mm):
            raise GeometryError(
                f"gives positions in {'degrees' if unit == 'deg' else 'millimetres'}, so the screen's size and "
                "distance are needed. Give them, for example as --screen-mm 376x301 --distance-mm 700."
            )
        x, y = x / whole.width_mm, y / whole.height_mm
    if unit != "px":
        x, y = x * whole.width_px, y * whole.height_px
    if origin.startswith("centre"):
        return whole.width_px / 2 + x, whole.height_px / 2 + (-y if origin == "centre-y-up" else y)
    return x, whole.height_px - y if origin == "bottom-left" else y
