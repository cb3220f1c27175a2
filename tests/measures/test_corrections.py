from dataclasses import replace

import numpy as np
import pytest

from eyemap_core.measures import suggest_corrections
from eyemap_core.records import (
    BetterEye,
    EyeMapError,
    Offset,
    Recording,
    Samples,
    Trial,
    Trim,
    Verdict,
)
from tests.events.traces import PLACES_DEG, pixels, planted, trial_of
from tests.measures.listed import measured, on_items


def repaired(trial):
    before = measured(trial)
    (suggestion,) = suggest_corrections(before)
    after = measured(trial, corrections=[suggestion.correction])
    assert after.corrections == (suggestion.correction,)
    assert suggest_corrections(after) == []
    assert after.visit.trials == (trial,)
    return before, suggestion.correction, after


def test_an_offset_is_suggested_and_rescues_the_trial():
    before, offset, after = repaired(on_items(range(20), offset_deg=1.5 - 1j))
    assert (before.quality.verdict, after.quality.verdict) == (Verdict.RECORD_AGAIN, Verdict.USABLE)
    assert after.measures["target_offset_deg"] < 0.02
    assert offset.description == "Gaze moved 62 px left and 42 px down"


def test_a_poor_calibration_is_only_a_caution_once_gaze_lies_on_the_targets():
    trial = replace(on_items(range(20), offset_deg=2), recording=Recording(calibration_error_deg=2))
    before, _, after = repaired(trial)
    assert (before.quality.verdict, after.quality.verdict) == (Verdict.RECORD_AGAIN, Verdict.CAUTION)


def test_the_steadier_eye_is_suggested():
    (time, left), (_, right) = (planted(250, PLACES_DEG * 3, noise) for noise in (0.6, 0.02))
    samples = Samples(time, *pixels((left + right) / 2), {"left": pixels(left), "right": pixels(right)})
    before, eye, after = repaired(Trial("p", "picture", samples))
    assert eye == BetterEye(0, "right")
    assert (before.quality.verdict, after.quality.verdict) == (Verdict.RECORD_AGAIN, Verdict.USABLE)


def test_loss_at_the_ends_is_offered_for_trimming():
    time, place = planted(250, PLACES_DEG * 5)
    place[(time < 2100) | (time > 13_500)] = np.nan
    before, trim, after = repaired(trial_of(time, place))
    assert (trim.start_ms, trim.end_ms) == pytest.approx((2100, 13_500), abs=20)
    assert (before.quality.verdict, after.quality.verdict) == (Verdict.RECORD_AGAIN, Verdict.USABLE)
    assert after.trials[0].trial.samples.time_ms[0] == 0


def test_gaze_after_the_trail_is_offered_for_trimming_and_the_time_stands():
    before, trim, after = repaired(on_items([*range(20), *[3, 9] * 10]))
    assert trim == Trim(0, 0, 6700)
    assert after.measures["completion_time_s"] == before.measures["completion_time_s"]


def test_a_trimmed_list_is_clipped_and_its_clock_restarts():
    events = measured(on_items(range(20)), corrections=[Trim(0, 400, 1000)]).trials[0].events
    assert (events.start_ms.tolist(), events.duration_ms.tolist()) == ([0, 200, 500], [150, 250, 100])


def test_a_good_recording_gets_no_suggestion():
    assert suggest_corrections(measured(on_items(range(20)), trial_of(*planted(250)))) == []


@pytest.mark.parametrize("correction", [Offset(1, 0, 0), Offset(0, np.nan, 0), BetterEye(0, "left"), Trim(0, 500, 100)])
def test_a_correction_that_does_not_fit_is_refused(correction):
    with pytest.raises(EyeMapError, match=r"Undo|Choose"):
        measured(on_items(range(20)), corrections=[correction])
