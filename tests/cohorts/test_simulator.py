import numpy as np
import pytest

from eyemap_core.cohorts.simulator import (
    SCREEN,
    draw_person,
    render_samples,
    search_trail,
    simulate_cohort,
    write_cohort,
)
from eyemap_core.records import CohortError, Kind
from eyemap_core.stimuli import NUMBERS, trail_stimulus

STIMULUS = trail_stimulus(NUMBERS, SCREEN.size_px)


def search(seed):
    rng = np.random.default_rng(seed)
    return search_trail(draw_person(rng, is_case=True), STIMULUS, SCREEN, rng), rng


@pytest.mark.parametrize("seed", range(5))
def test_each_target_is_fixated_when_the_truth_says_so(seed):
    truth, _ = search(seed)
    fixations = truth.events.fixations
    on_target = fixations[np.searchsorted(fixations.start_ms, truth.reached_ms)]
    for target, x, y in zip(STIMULUS.targets, on_target.x_px, on_target.y_px, strict=True):
        assert np.hypot(x - target.x_px, y - target.y_px) < target.radius_px
    assert truth.events.start_ms[1:] == pytest.approx(truth.events.end_ms[:-1])


def test_samples_move_at_the_main_sequences_peak_velocity():
    truth, rng = search(0)
    samples = render_samples(truth, SCREEN, rng, noise_deg=0)
    speed = np.hypot(np.diff(samples.x_px), np.diff(samples.y_px)) / SCREEN.px_per_deg[0] * 1250
    saccades = truth.events.of(Kind.SACCADE)
    middles = np.searchsorted(samples.time_ms, saccades.start_ms + saccades.duration_ms / 2)
    assert speed[middles] == pytest.approx(saccades.peak_velocity_deg_s, rel=0.06)


def test_the_asked_share_of_samples_is_lost():
    truth, rng = search(1)
    kept, lossy = (np.isfinite(render_samples(truth, SCREEN, rng, loss=loss).x_px).mean() for loss in (0, 0.2))
    assert lossy / kept == pytest.approx(0.8, abs=0.03)


def test_groups_differ_but_overlap_and_a_null_cohorts_do_not_differ():
    def auc(effect):
        rng = np.random.default_rng(0)
        cases, controls = ([draw_person(rng, label, effect).gain for _ in range(500)] for label in (True, False))
        return np.less.outer(cases, controls).mean()

    assert 0.65 < auc(1) < 0.8
    assert auc(0) == pytest.approx(0.5, abs=0.06)


def test_one_seed_gives_one_cohort():
    first, second = (simulate_cohort(2, 1, seed=3).participants[2].visits[0] for _ in range(2))
    assert np.array_equal(first.trials[1].events.x_px, second.trials[1].events.x_px)
    assert first.simulated


def test_simulated_people_are_never_written_among_other_files(tmp_path):
    (tmp_path / "participants.csv").write_text("real")
    with pytest.raises(CohortError, match="not empty"):
        write_cohort(tmp_path, 1, 1)
    assert (tmp_path / "participants.csv").read_text() == "real"
