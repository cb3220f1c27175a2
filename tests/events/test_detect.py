from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eyemap_core.events import detect_events
from eyemap_core.records import DetectorSettings, Events, Kind, ReadError, Samples, Trial
from tests.events.traces import PLACES_DEG, SCREEN, during, noise, pixels, planted, trial_of

DETECTORS = ["adaptive", "ivt", "idt"]
RATES = [30, 60, 250, 500, 1250, 2000]


def detected(time, place, detector="adaptive", **options):
    return detect_events(trial_of(time, place), SCREEN, DetectorSettings(detector, **options))


def counts(events):
    return tuple(len(events.of(kind)) for kind in (Kind.FIXATION, Kind.SACCADE, Kind.BLINK, Kind.LOSS))


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize("detector", DETECTORS)
def test_planted_fixations_are_found_where_and_when_they_were_planted(detector, rate):
    fixations = detected(*planted(rate, PLACES_DEG[:4]), detector).fixations
    np.testing.assert_allclose([fixations.x_px, fixations.y_px], pixels(PLACES_DEG[:4]), atol=2)
    np.testing.assert_allclose(fixations.start_ms, [0, 640, 1240, 1840], atol=15 + 1000 / rate)
    assert fixations.end_ms[-1] == pytest.approx(2400, abs=1000 / rate)


@pytest.mark.parametrize("rate", [250, 500, 1250, 2000])
def test_saccades_have_their_amplitude_and_peak_velocity(rate):
    saccades, amplitudes = detected(*planted(rate)).of(Kind.SACCADE), np.abs(np.diff(PLACES_DEG))
    np.testing.assert_allclose(saccades.amplitude_deg, amplitudes, atol=0.2)
    np.testing.assert_allclose(saccades.peak_velocity_deg_s, 2 * amplitudes / 0.04, rtol=0.12)


def test_a_slow_tracker_gives_no_peak_velocity():
    saccades = detected(*planted(60)).of(Kind.SACCADE)
    assert len(saccades) == 5
    assert np.isnan(saccades.peak_velocity_deg_s).all()


@pytest.mark.parametrize("detector", DETECTORS)
def test_noise_at_a_high_rate_hides_no_fixation(detector):
    assert len(detected(*planted(1250, PLACES_DEG[:4], noise_deg=0.05), detector).fixations) == 4


def test_the_classic_detectors_follow_their_settings():
    gaze = planted(500)
    assert len(detected(*gaze, "ivt").fixations) == 6
    assert len(detected(*gaze, "ivt", velocity_deg_s=100).fixations) == 5
    assert len(detected(*gaze, "idt", dispersion_deg=2).fixations) == 5
    assert len(detected(*gaze, "ivt", min_fixation_ms=700).fixations) == 0


def test_an_oscillation_is_neither_fixation_nor_saccade():
    time, place = planted(500, [0, 8])
    wobble = during(time, 636, 676)
    place[wobble] += 0.5 * np.sin((time[wobble] - 636) * 2 * np.pi / 26.7)
    events = detected(time, place)
    assert list(events.kind) == [Kind.FIXATION, Kind.SACCADE, Kind.OSCILLATION, Kind.FIXATION]
    assert events.start_ms[-1] == pytest.approx(676, abs=10)


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize("detector", DETECTORS)
def test_a_blink_takes_its_fast_edges(detector, rate):
    time, place = planted(rate, [0, 0])
    place += 1j * np.interp(time, [400, 460, 600, 720], [0, 9, 9, 0])
    place[during(time, 460, 600)] = np.nan
    events = detected(time, place, detector)
    assert counts(events) == (2, 0, 1, 0)
    blink = events.of(Kind.BLINK)
    np.testing.assert_allclose([blink.start_ms[0], blink.end_ms[0]], [400, 720], atol=15 + 1000 / rate)


@pytest.mark.parametrize("gap_ms", [0, 20])
def test_a_sweep_of_the_lid_is_a_blink_however_little_is_lost(gap_ms):
    time, place = planted(500, [0, 0])
    place += 1j * np.interp(time, [400, 460, 580], [0, 6, 0])
    place[during(time, 450, 450 + gap_ms)] = np.nan
    assert counts(detected(time, place)) == (2, 0, 1, 0)


def test_two_quick_saccades_are_no_blink():
    time, place = planted(500, [0, 0])
    place += np.interp(time, [400, 450, 470, 520], [0, 12, 12, 0]) * (1 + 0.4j)
    assert counts(detected(time, place)) == (2, 2, 0, 0)


@pytest.mark.parametrize("rows_deleted", [False, True])
@pytest.mark.parametrize(
    ("gap_ms", "expected"),
    [(50, (1, 0, 0, 0)), (200, (2, 0, 1, 0)), (900, (2, 0, 0, 1))],
    ids=["hiccup", "blink", "loss"],
)
def test_a_gap_is_told_by_its_length(gap_ms, expected, rows_deleted):
    time, place = planted(500, [0, 0, 0])
    gap = during(time, 400, 400 + gap_ms)
    place[gap] = np.nan
    events = detected(time[~gap], place[~gap]) if rows_deleted else detected(time, place)
    assert counts(events) == expected
    assert events.duration_ms.sum() == pytest.approx(1800)


def test_a_pause_of_years_costs_nothing():
    time, place = planted(1000, [0, 0])
    time[600:] += 1e11
    assert counts(detected(time, place)) == (2, 0, 0, 1)


def test_a_small_saccade_hidden_in_a_gap_still_parts_two_fixations():
    time, place = planted(500, [0, 0.8])
    place[during(time, 585, 655)] = np.nan
    events = detected(time, place)
    assert counts(events) == (2, 1, 0, 0)
    assert np.isnan(events.peak_velocity_deg_s).all()


def test_spikes_glitches_and_bursts_are_no_saccades():
    time, place = planted(500, [0] * 4)
    place[[100, 150, 151]] += 5
    place[during(time, 600, 620)] += 1.5
    burst = during(time, 1400, 1650)
    place[burst] += noise(burst.sum(), 0.3)
    assert counts(detected(time, place)) == (1, 0, 0, 0)


def test_noise_that_sets_in_midway_costs_neither_half_its_saccades():
    time, place = planted(500, [0, 0.7, 0, 0.7, 5, -5, 5, 0])
    place[time > 2700] += noise((time > 2700).sum(), 0.25)
    np.testing.assert_allclose(detected(time, place).of(Kind.SACCADE).start_ms, np.arange(1, 8) * 600, atol=20)


def test_a_glide_is_not_one_fixation():
    time, place = planted(60, [0] * 4)
    fixations = detected(time, place + time / 400).fixations
    assert len(fixations) >= 3
    assert fixations.duration_ms.max() <= 850


def test_stamps_rounded_to_milliseconds_change_nothing():
    time, place = planted(2000)
    np.testing.assert_allclose(detected(np.floor(time), place).start_ms, detected(time, place).start_ms, atol=1)


def test_the_files_own_events_pass_through():
    listed, sampled = Events.listed([0], [200], [10], [10]), trial_of(*planted(60))
    assert detect_events(Trial("p", "s", events=listed), SCREEN) is listed
    assert detect_events(replace(sampled, events=listed), SCREEN, DetectorSettings("vendor")) is listed
    assert len(detect_events(replace(sampled, events=listed), SCREEN).fixations) == 6
    with pytest.raises(ReadError, match="Choose another detector"):
        detect_events(sampled, SCREEN, DetectorSettings("vendor"))


POSITIONS = st.floats(0, 1000) | st.sampled_from([np.nan, np.inf, -1e300, 500.0])
STEPS_MS = st.sampled_from([0, 1e-6, 0.5, 0.5, 2, 2, 17, 33, 250, 1e7])


@pytest.mark.filterwarnings("error")
@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.tuples(STEPS_MS, POSITIONS, POSITIONS, st.integers(1, 40)), max_size=12), st.sampled_from(DETECTORS))
def test_any_samples_give_ordered_events_that_never_overlap(rows, detector):
    table = np.array(rows, float).reshape(-1, 4)
    steps, x, y = np.repeat(table[:, :3], table[:, 3].astype(int), axis=0).T
    samples = Samples(steps.cumsum() - steps[:1].sum(), x.copy(), y.copy())
    events = detect_events(Trial("p", "s", samples), SCREEN, DetectorSettings(detector))
    assert (events.duration_ms >= 0).all()
    assert (events.start_ms[1:] >= events.end_ms[:-1] - 1e-6).all()
    np.testing.assert_array_equal([samples.x_px, samples.y_px], [x, y])
