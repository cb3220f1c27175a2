"""Whether a trial or a visit can be used, and why not."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass

from ..records import Quality, Verdict
from .alignment import TIME_LIMIT_MS
from .definition import TARGETS
from .gaze import Gaze, mean
from .placement import MAX_OFF_SCREEN_PCT, misplaced

MIN_FIXATIONS = 15
# Aimless gaze rests on an item about a quarter of the time.
_ON_ITEMS_SHARE = 0.45
# Among many trials, a flaw in so few does not bear on the visit.
_PASSING_SHARE = 0.1


@dataclass(frozen=True)
class Limit:
    """A quality measure's bounds. With `refuse` below `caution`, less is worse."""

    key: str
    caution: float
    refuse: float
    fault: str
    remedy: str


LIMITS = (
    Limit(
        "off_screen_pct", 20, MAX_OFF_SCREEN_PCT,
        "{:.0f}% of gaze lies outside the screen",
        "Check the screen's resolution, and that the person kept to the task.",
    ),
    Limit(
        "data_loss_pct", 10, 30,
        "The tracker lost the eyes for {:.0f}% of the time",
        "Check head position, glasses and eyelids.",
    ),
    Limit(
        "precision_deg", 0.2, 0.5,
        "The signal is noisy: gaze jumps by {:.2f}° from sample to sample",
        "Check focus, lighting and reflections.",
    ),
    Limit(
        "effective_rate_hz", 40, 20,
        "Only {:.0f} samples a second hold gaze, so brief fixations are missed",
        "Record at 60 Hz or more.",
    ),
    Limit("calibration_error_deg", 1, 1.5, "The calibration was off by {:.1f}°", "Calibrate again."),
    Limit(
        "target_offset_deg", 1, 1.5,
        "Gaze lies {:.1f}° beside the targets throughout",
        "Calibrate again, or correct the offset.",
    ),
)  # fmt: skip


@dataclass(frozen=True)
class Finding:
    cause: str
    refuses: bool
    sentence: str


def findings(gaze: Gaze, measures: Mapping[str, float]) -> Iterator[Finding]:
    if sentence := misplaced(*gaze.points_px, gaze.screen):
        # Degrees mean nothing on the wrong screen, so no other limit does either.
        yield Finding("geometry", True, sentence)
        return
    for limit in LIMITS:
        value, worse = measures[limit.key], math.copysign(1, limit.refuse - limit.caution)
        if worse * (value - limit.caution) > 0:
            # Where gaze can be compared with the targets, that says more about accuracy than an earlier validation.
            superseded = limit.key == "calibration_error_deg" and math.isfinite(measures["target_offset_deg"])
            refuses = worse * (value - limit.refuse) > 0 and not superseded
            yield Finding(limit.key, refuses, f"{limit.fault.format(value)}. {limit.remedy}")
    if not len(gaze.fixations):
        yield Finding("empty", True, "No fixation was found. Check that the tracker saw the eyes.")
    elif _misses_the_items(gaze):
        advice = "Check that this stimulus was shown, on this screen, and calibrate again."
        yield Finding("items", True, f"Gaze does not rest on the trail's items. {advice}")
    elif TARGETS.met(gaze) and math.isnan(gaze.trail.completion_ms) and gaze.duration_ms < TIME_LIMIT_MS:
        ending = f"The recording ends before the trail is done, with {measures['targets_reached']:.0f} targets reached."
        yield Finding("unfinished", False, f"{ending} Unless the person gave up, record to the last target.")


def _misses_the_items(gaze: Gaze) -> bool:
    if not TARGETS.met(gaze) or len(gaze.fixations) < MIN_FIXATIONS:
        return False
    return math.isnan(gaze.trail.offset_px[0]) and mean(gaze.trail.target >= 0) < _ON_ITEMS_SHARE


def trial_quality(found: Sequence[Finding]) -> Quality:
    refused = any(each.refuses for each in found)
    verdict = Verdict.RECORD_AGAIN if refused else Verdict.CAUTION if found else Verdict.USABLE
    return Quality(verdict, tuple(each.sentence for each in sorted(found, key=lambda each: not each.refuses)))


def visit_quality(trials: Sequence[tuple[str, int, Sequence[Finding]]], trails: Set[str]) -> Quality:
    """From each trial's title, number of fixations and findings. One bad trial is left out, and spoils no other.

    `trails` are the titles of those with targets: without half of them, the test was not done.
    """
    usable = [count for _, count, found in trials if not any(each.refuses for each in found)]
    # The screen is the same throughout, so if it is wrong for most trials then the rest fit it by chance.
    wrong_screen = 2 * sum(any(each.cause == "geometry" for each in found) for _, _, found in trials) > len(trials)
    reasons = _by_cause(trials)
    flawed_share = sum(bool(found) for _, _, found in trials) / max(len(trials), 1)
    done = trails & {title for title, _, found in trials if not any(each.refuses for each in found)}
    if trials and (wrong_screen or not usable or 2 * len(done) < len(trails)):
        return Quality(Verdict.RECORD_AGAIN, reasons)
    if sum(usable) < MIN_FIXATIONS:
        few = f"The visit has too few usable fixations: {sum(usable)}, where {MIN_FIXATIONS} are needed."
        return Quality(Verdict.RECORD_AGAIN, (f"{few} Record for longer.", *reasons))
    return Quality(Verdict.CAUTION, reasons) if flawed_share > _PASSING_SHARE else Quality(Verdict.USABLE)


def _by_cause(trials: Sequence[tuple[str, int, Sequence[Finding]]]) -> tuple[str, ...]:
    """One sentence for each cause, refusals first, however many trials share it."""
    causes = defaultdict(list)
    for title, _, found in trials:
        for each in found:
            causes[each.refuses, each.cause].append((title, each.sentence))
    reasons = []
    for (refuses, _), ((title, sentence), *others) in sorted(causes.items(), key=lambda item: not item[0][0]):
        where = f"{title} and {len(others)} more" if others else title
        reasons.append(f"{where}{' cannot be used' if refuses else ''}: {sentence}" if len(trials) > 1 else sentence)
    return tuple(reasons)
