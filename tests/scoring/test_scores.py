import csv
from dataclasses import replace

import numpy as np
import pytest

from eyemap_core.cohorts.simulator import simulate_cohort
from eyemap_core.measures import measure_visit
from eyemap_core.records import (
    DetectorSettings,
    Events,
    Geometry,
    GeometryError,
    Groups,
    Offset,
    Protocol,
    Score,
    StreamScore,
)
from eyemap_core.scoring import analyze, fuse, load_model, score_participant, score_visit
from eyemap_core.scoring.cautions import Circumstances, disagreement
from eyemap_core.stimuli import DENSE, LETTERS, NUMBERS
from eyemap_core.training import train
from tests.training.quick import quick, recorded, with_trials

SIMULATED = simulate_cohort(1, 0, seed=9, effect=2).participants[0]
NEW = recorded(SIMULATED, simulated=False, tracker="Hi-Speed")


@pytest.fixture(scope="module")
def model(bundle):
    return load_model(bundle)


def scored(participant, model, **options):
    return analyze(participant.visits[0], model, **options).score


def renamed(participant, names):
    return with_trials(participant, lambda trial: replace(trial, stimulus=names.get(trial.stimulus, trial.stimulus)))


def test_the_paper_s_example_fuses_to_0_767():
    assert round(float(fuse([0.8, 0.6, 0.9])), 3) == 0.767
    assert fuse([0.8, 0.6, 0.9], [0.25, 0.25, 0.5]) == pytest.approx(0.8)


def test_a_stream_is_the_mean_of_its_stimuli_in_log_odds_and_the_score_the_mean_of_its_streams(model):
    score = scored(NEW, model)
    assert not (score.out_of_fold or score.demonstration or score.skipped)
    assert score.fused == pytest.approx(np.mean([each.probability for each in score.streams]))
    for stream in score.streams:
        parts = np.array([stream.by_stimulus[name] for name in (NUMBERS, LETTERS, DENSE)])
        assert stream.probability == pytest.approx(1 / (1 + np.exp(-np.log(parts / (1 - parts)).mean())))


def test_a_training_recording_gets_its_out_of_fold_score_under_any_name(clinic, model):
    person = clinic.participants[3]
    rows = [row for row in csv.DictReader((model.path / "predictions.csv").open()) if row["participant"] == person.id]
    score = scored(with_trials(person, lambda trial: replace(trial, participant="other")), model)
    assert score.out_of_fold
    assert score.fused == pytest.approx(np.mean([float(row["fused"]) for row in rows]), abs=1e-5)
    corrected = scored(person, model, corrections=[Offset(0, 5, 5)])
    assert corrected.fused == score.fused
    assert "without the corrections" in corrected.cautions[-1]
    later = analyze(replace(NEW.visits[0], participant=person.id), model).score
    assert not later.out_of_fold
    assert "another recording under this id" in later.cautions[-1]


def test_unknown_stimuli_are_skipped_and_missing_ones_are_not_filled_in(model):
    whole, partial = scored(NEW, model), scored(renamed(NEW, {DENSE: "practice"}), model)
    assert list(partial.skipped) == ["practice"]
    assert any("Only 2 of the model's 3 stimuli" in each for each in partial.cautions)
    for one, other in zip(whole.streams, partial.streams, strict=True):
        assert other.by_stimulus == pytest.approx({name: one.by_stimulus[name] for name in (NUMBERS, LETTERS)})


def test_too_few_known_stimuli_are_not_scored_but_are_still_measured(model):
    analysis = analyze(renamed(NEW, {DENSE: "a", LETTERS: "b"}).visits[0], model)
    assert (analysis.score.fused, analysis.score.streams) == (None, ())
    assert "at least 2 of its 3 stimuli" in analysis.score.reason
    assert len(analysis.measured.trials) == 3


@pytest.mark.parametrize("geometry", [Geometry(distance_mm=400), Geometry(1280, 800, 376, 235, 700)])
def test_another_screen_is_not_scored(model, geometry):
    score = scored(NEW, model, geometry=geometry)
    assert score.fused is None


def test_a_protocol_may_rename_the_stimuli_but_not_move_their_targets(model):
    aliased = [
        replace(each, aliases=(each.name[7:10],), image=None, box=None, targets=()) for each in model.protocol.stimuli
    ]
    short = renamed(NEW, {each.name: each.aliases[0] for each in aliased})
    assert scored(short, model, protocol=Protocol(stimuli=tuple(aliased))) == scored(NEW, model)
    moved = tuple(replace(each, targets=each.targets[::-1]) for each in model.protocol.stimuli)
    assert "targets are not where" in scored(NEW, model, protocol=replace(model.protocol, stimuli=moved)).reason


def test_the_bundle_s_geometry_serves_a_recording_that_states_none(model):
    assert scored(recorded(NEW, geometry=Geometry()), model) == scored(NEW, model)


def test_other_detector_settings_and_unusable_recordings_are_not_scored(model):
    measured = measure_visit(NEW.visits[0], settings=DetectorSettings("ivt"))
    assert "other settings" in score_visit(measured, model).reason
    brief = with_trials(NEW, lambda trial: replace(trial, events=trial.events[:2]))
    assert "not good enough" in scored(brief, model).reason


def test_a_stream_that_gives_no_number_leaves_the_visit_unscored(model):
    first, *others = model.streams
    broken = replace(first, fitted=replace(first.fitted, decider=lambda inputs: np.full(len(inputs), np.nan)))
    score = scored(NEW, replace(model, streams=(broken, *others)))
    assert (score.fused, "no number" in score.reason) == (None, True)


def test_a_person_is_scored_across_their_visits(model):
    visit = NEW.visits[0]
    apart = replace(NEW, visits=(replace(visit, trials=visit.trials[:1]), replace(visit, trials=visit.trials[1:])))
    assert score_participant(apart, model).fused == pytest.approx(scored(NEW, model).fused)


def test_a_model_of_simulated_people_scores_a_real_person_only_as_a_demonstration(tmp_path):
    train(simulate_cohort(10, 10, stimuli=(NUMBERS,), rate_hz=120, effect=3), tmp_path, quick(repeats=1))
    model = load_model(tmp_path)
    simulated = simulate_cohort(1, 0, seed=9, stimuli=(NUMBERS,), rate_hz=120).participants[0]
    assert scored(simulated, model).fused is not None
    assert not scored(simulated, model, demonstrate=True).demonstration
    assert "which this recording does not give" in scored(SIMULATED, model).reason
    real = renamed(NEW, {NUMBERS: "a picture"})
    assert "simulated people" in scored(real, model).reason
    shown = scored(real, model, demonstrate=True)
    assert shown.demonstration
    assert 0 < shown.fused < 1
    with pytest.raises(GeometryError):
        scored(recorded(real, geometry=Geometry()), model, demonstrate=True)


def test_a_person_unlike_the_training_people_gets_a_caution(model):
    def cautions(participant, **options):
        return " ".join(each for each in scored(participant, model, **options).cautions if "disagree" not in each)

    assert not cautions(NEW, details={"age": np.mean(model.circumstances.ages)})
    assert "This person is 19" in cautions(NEW, details={"age": 19})
    assert "The tracker was Other" in cautions(recorded(NEW, tracker="Other"))


def test_raw_samples_are_not_scored_by_a_model_of_a_tracker_s_own_fixations(model):
    raw = simulate_cohort(1, 0, seed=9, rate_hz=60).participants[0]
    score = scored(raw, model)
    assert score.fused is None
    assert "holds raw samples, and the model learnt from lists of fixations" in score.reason
    listing = iter(NEW.visits[0].trials)
    both = with_trials(raw, lambda trial: replace(trial, events=next(listing).events))
    assert scored(both, replace(model, settings=DetectorSettings("vendor"))).fused is not None
    assert "holds lists of fixations" in Circumstances(rates_hz=(0,)).other_export(Circumstances(rates_hz=(60, 250)))
    assert not Circumstances(rates_hz=(0,)).other_export(Circumstances(rates_hz=(0, 250)))


def test_another_task_under_the_same_unnamed_trials_is_not_scored(clinic, tmp_path):
    names = {NUMBERS: "trial 1", LETTERS: "trial 2", DENSE: "trial 3"}
    people = tuple(renamed(each, names) for each in clinic.participants)
    train(replace(clinic, participants=people, protocol=Protocol(clinic.protocol.geometry)), tmp_path, quick(repeats=1))
    model, words = load_model(tmp_path), np.arange(120)
    durations_ms = np.random.default_rng(0).normal(220, 50, len(words))
    reading = Events.listed(260 * words, durations_ms, 200 + 80 * (words % 12), 250 + 50 * (words // 12))
    assert scored(renamed(NEW, names), model).fused is not None
    score = scored(with_trials(renamed(NEW, names), lambda trial: replace(trial, events=reading)), model)
    assert score.fused is None
    assert "far from both" in score.reason


def test_a_rate_near_the_training_rate_gets_no_caution():
    training = Circumstances(rates_hz=(1250,))
    assert not list(Circumstances(rates_hz=(1000,)).unlike(training))
    assert list(Circumstances(rates_hz=(500,)).unlike(training))


def test_close_calls_and_disagreement():
    def streams(*probabilities, weight=1):
        return [StreamScore("aoi", "", 0.8, 1), *(StreamScore("heatmap", "", each, weight) for each in probabilities)]

    assert [Score(fused).too_close for fused in (None, 0.39, 0.41, 0.59, 0.61)] == [False, False, True, True, False]
    assert list(disagreement(streams(0.3), Groups())) == [
        "The streams disagree: AOI grid points to PD, and Heatmap to HC."
    ]
    assert not list(disagreement(streams(0.45), Groups()))
    assert not list(disagreement(streams(0.1, weight=0), Groups()))
