from dataclasses import replace

import numpy as np
import pytest

from eyemap_core.readers import NO_STIMULUS
from eyemap_core.records import Quality, Recording, Verdict
from eyemap_core.stimuli import DENSE, LETTERS, NUMBERS
from tests.events.traces import PLACES_DEG, pixels, planted, trial_of
from tests.measures.listed import listed, measured, on_items

PLACES = np.array(PLACES_DEG * 4)
GOOD = listed(*pixels(PLACES))


def sampled(rate=250, noise_deg=0.02, lost_share=0, calibration_deg=None):
    time, place = planted(rate, PLACES, noise_deg)
    place[time % 4800 < 4800 * lost_share] = np.nan
    return replace(trial_of(time, place), recording=Recording(calibration_error_deg=calibration_deg))


def test_a_clean_recording_is_usable():
    assert measured(sampled(calibration_deg=0.5)).quality == Quality(Verdict.USABLE)


@pytest.mark.parametrize(
    ("flaw", "caution", "refusal", "words"),
    [
        ("lost_share", 0.15, 0.35, "lost the eyes"),
        ("noise_deg", 0.15, 0.3, "noisy"),
        ("rate", 30, 15, "samples a second"),
        ("calibration_deg", 1.2, 2, "calibration was off"),
    ],
)
def test_each_flaw_first_cautions_and_then_refuses(flaw, caution, refusal, words):
    for size, verdict in ((caution, Verdict.CAUTION), (refusal, Verdict.RECORD_AGAIN)):
        quality = measured(sampled(**{flaw: size})).quality
        assert quality.verdict == verdict
        assert words in quality.reasons[0]


@pytest.mark.parametrize(("offset", "verdict"), [(0.7, "usable"), (1.2, "usable with caution"), (2.0, "record again")])
def test_an_offset_from_the_targets_bears_on_the_verdict(offset, verdict):
    assert measured(on_items(range(20), offset_deg=offset)).quality.verdict == verdict


@pytest.mark.parametrize(
    ("x", "y", "words"),
    [
        (PLACES.real, PLACES.imag, "degrees or fractions"),
        (0.5 + PLACES.real / 20, 0.5 + PLACES.imag / 20, "degrees or fractions"),
        (*(3 * axis for axis in pixels(PLACES)), "outside a screen of 1280 × 1024"),
    ],
    ids=["degrees", "fractions", "larger screen"],
)
def test_wrong_units_or_geometry_are_never_usable(x, y, words):
    quality = measured(listed(x, y), listed(x, y), GOOD).quality
    assert quality.verdict == Verdict.RECORD_AGAIN
    assert words in quality.reasons[0]


@pytest.mark.parametrize("count", [40, 300])
def test_gaze_that_ignores_the_items_is_refused(count):
    x, y = np.random.default_rng(count).uniform(0, 1024, (2, count))
    assert "does not rest on the trail" in measured(listed(x, y, stimulus=DENSE)).quality.reasons[0]


def test_an_unfinished_trail_is_a_caution_unless_time_ran_out():
    stopped = measured(on_items([0, 1, 2] * 10)).quality
    assert stopped.verdict == Verdict.CAUTION
    assert "with 3 targets reached" in stopped.reasons[0]
    assert measured(on_items([0, 1, 2] * 10, every_ms=11_000)).quality.verdict == Verdict.USABLE


def test_the_least_number_of_fixations_holds_for_a_visit_and_never_for_a_trial():
    short = listed(*pixels([0, 3]), every_ms=5000)
    assert measured(*[short] * 8).quality == Quality(Verdict.USABLE)
    few = measured(*[short] * 7)
    assert "too few usable fixations: 14" in few.quality.reasons[0]
    assert (few.quality.usable, len(few.usable)) == (False, 7)
    assert not measured().quality.usable


def test_a_bad_trial_is_named_and_left_out_of_the_visits_measures():
    visit = measured(on_items(range(20), NUMBERS), on_items([*range(20)] * 2, LETTERS, offset_deg=2j))
    assert visit.quality.verdict == Verdict.CAUTION
    assert visit.quality.reasons[0].startswith("Letters cannot be used: Gaze lies 2.0° beside")
    assert visit.measures["fixation_count"] == 20


def test_practice_and_pauses_do_not_bear_on_the_visit():
    practice, pause = listed([], [], stimulus="practice"), listed([], [], stimulus=NO_STIMULUS)
    assert measured(practice, on_items(range(20))).quality == Quality(Verdict.USABLE)
    assert measured(pause, GOOD).quality == Quality(Verdict.USABLE)


def test_a_visit_is_recorded_again_when_most_of_its_trails_are_lost():
    lost = [listed([], [], stimulus=name) for name in (LETTERS, DENSE)]
    assert measured(on_items(range(20)), *lost).quality.verdict == Verdict.RECORD_AGAIN
    assert measured(on_items(range(20)), on_items(range(20), LETTERS), *lost).quality.verdict == Verdict.CAUTION
