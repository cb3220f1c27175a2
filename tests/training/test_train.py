import csv
from dataclasses import replace

import numpy as np
import pytest
from pydantic import ValidationError

from eyemap_core.cohorts.simulator import simulate_cohort
from eyemap_core.records import CohortError, Geometry
from eyemap_core.scoring import analyze, load_model
from eyemap_core.stimuli import DENSE, LETTERS, NUMBERS
from eyemap_core.training import PRESETS, Pairing, TrainingSettings, check, train, workers
from eyemap_core.training.candidates import slots_for
from eyemap_core.training.validation import validate
from tests.training.quick import CLASSICAL, quick, recorded, with_trials


@pytest.fixture(scope="module")
def cohort():
    return simulate_cohort(14, 10, seed=1, effect=3)


@pytest.fixture(scope="module")
def checked(cohort):
    return check(cohort)


def predictions(folder):
    return list(csv.DictReader((folder / "predictions.csv").read_text().splitlines()))


def changed(cohort, change):
    return replace(cohort, participants=tuple(change(*each) for each in enumerate(cohort.participants)))


def test_the_default_trio_learns_and_one_seed_gives_one_model_on_any_number_of_workers(checked, tmp_path):
    epochs = []
    settings = TrainingSettings(folds=2, repeats=1, max_epochs=4, workers=1)
    evaluation = train(checked, tmp_path / "one", settings, on_epoch=lambda *each: epochs.append(each))
    train(checked, tmp_path / "two", settings.model_copy(update={"workers": 2}))
    assert predictions(tmp_path / "one") == predictions(tmp_path / "two")
    assert evaluation.fused.auc.value > 0.8
    assert {key: curve.axis for key, curve in evaluation.curves.items()} == {
        "heatmap: CNN": "epoch",
        "scanpath: SVM": "training people",
        "aoi: VNet": "epoch",
    }
    assert [each[:2] for each in epochs[:2]] == [("heatmap: CNN", 1), ("heatmap: CNN", 2)]
    strangers = simulate_cohort(8, 8, seed=2, effect=3).participants
    one, two = ([analyze(p.visits[0], load_model(tmp_path / m)).score for p in strangers] for m in ("one", "two"))
    assert one == two
    assert np.mean([(score.fused > 0.5) == each.is_case for score, each in zip(one, strangers, strict=True)]) > 0.7


def test_predictions_hold_each_person_once_in_each_repeat_fused_by_the_weights(checked, tmp_path):
    further = tuple(map(Pairing.parse, ["aoi:knn:transitions", "aoi:knn"]))
    train(checked, tmp_path, quick(weights=(1, 1, 2), further=further))
    rows = predictions(tmp_path)
    assert ",".join(rows[0]) == "participant,group,repeat,fold,heatmap,scanpath,aoi,fused,aoi: KNN (transitions)"
    assert len({(row["participant"], row["repeat"]) for row in rows}) == len(rows) == 48
    figures = np.array([[row[name] for name in ("heatmap", "scanpath", "aoi", "fused")] for row in rows], float)
    np.testing.assert_allclose(figures[:, :3] @ [0.25, 0.25, 0.5], figures[:, 3], atol=2e-6)
    train(checked, tmp_path, quick(seed=1))
    assert [row["fold"] for row in predictions(tmp_path)] != [row["fold"] for row in rows]


def test_a_null_cohort_scores_at_chance(tmp_path):
    cohorts = [simulate_cohort(20, 20, seed=seed, effect=0, stimuli=(NUMBERS, LETTERS)) for seed in range(3)]
    results = [train(each, tmp_path, quick(repeats=1)).fused for each in cohorts]
    assert np.mean([each.auc.value for each in results]) < 0.62
    assert np.abs(np.array([each.probabilities for each in results]) - 0.5).mean() < 0.1


def test_a_fold_s_scores_do_not_depend_on_its_own_people_s_labels_or_on_each_other(checked, monkeypatch):
    """Scaling, choice, tuning and calibration are all at work here."""
    settings = quick(fused=(*CLASSICAL, Pairing.parse("scanpath:knn")), tuning="tpe", trials=2, inner_folds=2)
    is_case, person = checked.selection.is_case, checked.selection.person
    held = np.arange(len(is_case)) < 6
    monkeypatch.setattr("eyemap_core.training.validation.outer_folds", lambda *_: np.where(held, 0, -1)[None])
    slots = slots_for(checked.selection, settings, lambda *_: None)
    before = validate(slots, is_case, settings, workers.Workers(1), final=False).log_odds
    for candidate in (each for slot in slots for each in slot.candidates):
        candidate.table.inputs[person == 0] *= 3
    after = validate(slots, is_case ^ held, settings, workers.Workers(1), final=False).log_odds
    others = held[person] & (person > 0)
    np.testing.assert_allclose(before[..., others], after[..., others], atol=1e-9, equal_nan=False)


@pytest.mark.parametrize(("tuning", "metric", "n_trials"), [("grid", "f1", 12), ("tpe", "auc", 6)])
def test_tuning_is_recorded_and_its_best_trial_is_used(checked, tmp_path, tuning, metric, n_trials):
    fused = tuple(map(Pairing.parse, ["heatmap:knn", "scanpath:svm", "aoi:knn", "aoi:knn:binarised"]))
    settings = quick(fused=fused, tuning=tuning, metric=metric, trials=6, inner_folds=2, folds=2, repeats=1)
    evaluation = train(checked, tmp_path, settings)
    search = evaluation.searches["scanpath: SVM"]
    assert len(search.trials) == len(search.values) == n_trials
    assert set(search.importance) == {"C", "gamma"}
    assert f"SVM, C {search.trials[np.argmax(search.values)]['C']:.3g}," in (tmp_path / "card.md").read_text("utf-8")
    assert evaluation.streams[2].classifier == "chosen in each fold"
    assert load_model(tmp_path).streams[2].classifier.startswith("KNN")


def test_the_paper_s_runs_hold_out_a_fifth_three_times(cohort, checked, tmp_path):
    evaluation = train(checked, tmp_path, quick(scheme="paper", permutations=2))
    rows = predictions(tmp_path)
    assert [row["repeat"] for row in rows] == ["0"] * 5 + ["1"] * 5 + ["2"] * 5
    assert len(evaluation.permutation.aucs) == 2
    never_held_out = next(each for each in cohort.participants if each.id not in {row["participant"] for row in rows})
    assert "none of its runs held it out" in analyze(never_held_out.visits[0], load_model(tmp_path)).score.reason


def test_missing_trials_are_allowed_and_those_who_cannot_be_used_are_counted(cohort):
    cases = [number for number, each in enumerate(cohort.participants) if each.is_case]

    def change(number, participant):
        lacking = {cases[0]: (LETTERS,), cases[1]: (LETTERS, DENSE)}.get(number, ())
        if number == cases[2]:
            return recorded(participant, geometry=Geometry(1280, 1024, 376, 301, 350))
        return with_trials(participant, lambda trial: None if trial.stimulus in lacking else trial)

    found = check(changed(cohort, change))
    reasons = [found.selection.left_out.get(cohort.participants[number].id) for number in cases[:3]]
    assert reasons[0] is None
    assert "at least 2 of its 3 stimuli" in reasons[1]
    assert "It was shown at" in reasons[2]
    assert len(found.selection.trials) == 22 * 3 - 1
    assert "2 of the PD group and 0 of the HC group" in found.audit.notes[-1]


def test_a_stimulus_of_one_group_alone_is_not_learnt_from(cohort):
    def change(_, participant):
        return with_trials(participant, lambda trial: trial if participant.is_case or trial.stimulus != DENSE else None)

    assert check(changed(cohort, change)).selection.unused == (DENSE,)


def test_raw_samples_are_let_go_and_measures_that_some_lack_are_not_read():
    raw, listed = (simulate_cohort(2, 2, seed, stimuli=(NUMBERS,), rate_hz=hz) for seed, hz in ((0, 250), (1, None)))
    selection = check(raw).selection
    assert "blink_rate_per_min" in selection.scope.measures
    assert "data_loss_pct" not in selection.scope.measures
    assert all(trial.samples is None for each in selection.members for trial in each.visits[0].visit.trials)
    mixed = replace(raw, participants=raw.participants + listed.participants[:1])
    assert "blink_rate_per_min" not in check(mixed).selection.scope.measures


def test_the_audit_stops_training_before_anything_is_written(cohort, tmp_path):
    twice = replace(cohort, participants=(*cohort.participants, replace(cohort.participants[0], id="copy")))
    by_site = changed(cohort, lambda _, each: replace(each, details={"site": "North" if each.is_case else "South"}))
    unlabelled = changed(cohort, lambda _, each: replace(each, is_case=None))
    for bad, words in ((twice, "more than one id"), (by_site, "Site alone"), (unlabelled, "Nobody .* has a group")):
        with pytest.raises(CohortError, match=words):
            train(bad, tmp_path / "model", quick())
    assert not list(tmp_path.iterdir())
    assert train(by_site, tmp_path / "model", quick(override_confounds=True, repeats=1)).bar_to_activation
    assert (
        "should not be used"
        in analyze(cohort.participants[0].visits[0], load_model(tmp_path / "model")).score.cautions[-1]
    )


def test_settings_survive_json_and_refuse_what_cannot_be_trained():
    assert all(TrainingSettings.model_validate_json(each.model_dump_json()) == each for each in PRESETS.values())
    for wrong in ({"weights": (0, 0, 0)}, {"weights": (1, -1, 1)}, {"fused": CLASSICAL[:2]}):
        with pytest.raises(ValidationError):
            TrainingSettings(**wrong)
    with pytest.raises(ValidationError, match="cnn takes the scanpath view as image"):
        Pairing.parse("scanpath:cnn:measures")
