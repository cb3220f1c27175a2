import numpy as np
import pytest

from eyemap_core.cohorts.simulator import GEOMETRY, SCREEN, draw_person, render_samples, search_trail
from eyemap_core.measures import measure_visit
from eyemap_core.records import Trial, Visit
from eyemap_core.stimuli import ALTERNATING, DENSE, LETTERS, NUMBERS, STANDARD, trail_stimulus
from tests.measures.listed import measured, on_items


def scored(order, **options):
    return measured(on_items(order, **options)).trials[0]


def test_a_perfect_trail():
    expected = {
        "completion_time_s": 5.7,
        "targets_reached": 20,
        "time_per_target_s": 0.3,
        "fixations_per_target": 1,
        "guiding_fixations": 20,
        "searching_fixations": 0,
        "returns_to_finished": 0,
        "path_efficiency_pct": 100,
    }
    measures = scored(range(20)).measures
    assert {key: measures[key] for key in expected} == pytest.approx(expected)


def test_searching_returning_and_lingering_are_told_apart():
    trial = scored([0, 1, 1, 7, 0, 0, *range(2, 20), 3, 4])
    assert trial.trail.reached_ms[:3].tolist() == [0, 300, 1800]
    assert trial.measures["guiding_fixations"] == 21
    assert trial.measures["searching_fixations"] == 3
    assert trial.measures["returns_to_finished"] == 1
    assert trial.measures["path_efficiency_pct"] < 90


@pytest.mark.parametrize("missed", [0, 5, 18])
def test_one_missed_target_loses_no_other(missed):
    trail = scored([item for item in range(20) if item != missed]).trail
    assert np.flatnonzero(np.isnan(trail.reached_ms)).tolist() == [missed]
    assert trail.completion_ms == 5400


def test_a_glance_at_a_later_target_does_not_skip_ahead():
    assert scored([0, 1, 3, 19, *range(2, 20)]).trail.reached_ms[[3, 19]].tolist() == [1500, 6300]


def test_a_landing_beside_a_target_reaches_it_unless_it_is_corrected():
    for order, reached_ms in (([0, 1, *range(2, 20)], 300), ([0, 1, *range(1, 20)], 600)):
        trial = on_items(order)
        trial.events.x_px[1] += 60
        assert measured(trial).trials[0].trail.reached_ms[1] == reached_ms


def test_an_abandoned_trail_has_no_completion_time():
    trial = scored([*range(10), 11, 15, 19])
    assert trial.measures["targets_reached"] == 10
    assert "completed trail" in trial.unavailable["completion_time_s"]


def test_a_trail_that_takes_over_five_minutes_is_not_completed():
    assert "within 300 s" in scored(range(20), every_ms=16_000).unavailable["completion_time_s"]


@pytest.mark.parametrize("offset", [0.7j, -1.2 + 0.5j, 2 - 2j])
def test_an_offset_is_measured_and_allowed_for(offset):
    measures = scored(range(30), stimulus=DENSE, offset_deg=offset).measures
    assert measures["targets_reached"] == 30
    assert measures["target_offset_deg"] == pytest.approx(abs(offset), abs=0.05)


def test_switching_costs_need_both_parts():
    part_b = on_items(range(20), ALTERNATING, every_ms=750)
    both = measured(part_b, on_items(range(30), DENSE), on_items(range(20), NUMBERS))
    assert both.measures["b_minus_a_s"] == pytest.approx(19 * 0.45)
    assert both.measures["b_over_a"] == pytest.approx(2.5)
    assert "b_over_a" in measured(part_b, on_items(range(20), LETTERS)).unavailable


@pytest.mark.parametrize("rate", [60, 250, 500, 1250])
@pytest.mark.parametrize(("offset_deg", "loss"), [(0, 0), (0.7, 0.1)])
def test_simulated_trials_are_measured_as_they_were_made(rate, offset_deg, loss):
    rng, good = np.random.default_rng(rate), []
    for number in range(20):
        name = STANDARD[number % 3]
        truth = search_trail(draw_person(rng, number % 2), trail_stimulus(name, SCREEN.size_px), SCREEN, rng)
        samples = render_samples(truth, SCREEN, rng, rate, offset_deg=(0.6 * offset_deg, 0.8 * offset_deg), loss=loss)
        trial = measure_visit(Visit("p", (Trial("p", name, samples),)), geometry=GEOMETRY).trials[0]
        starts_ms = truth.events.fixations.start_ms
        found, true = (np.abs(starts_ms - each.completion_ms).argmin() for each in (trial.trail, truth))
        good.append((abs(trial.measures["fixation_count"] / len(starts_ms) - 1) <= 0.05, abs(found - true) <= 1))
    assert (np.mean(good, axis=0) >= 0.95).all()
