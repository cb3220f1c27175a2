from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from eyemap_core.records import BundleError, Groups, Protocol
from eyemap_core.scoring.evaluation import load_evaluation, save_evaluation
from eyemap_core.training.audit import Audit
from eyemap_core.training.card import model_card
from eyemap_core.training.evaluation import evaluate, permutation_test
from tests.training.evaluation import examples

PEOPLE = examples.profiles()
IS_CASE = np.array([person.is_case for person in PEOPLE])


def evaluated(predictions, people=PEOPLE, audit=Audit()):
    return evaluate(people, predictions, audit, Groups())


def test_every_figure_agrees_with_scikit_learn():
    predictions = examples.predictions(PEOPLE, (1, 1, 1))
    result, called = evaluated(predictions).fused, predictions.fused.mean(axis=0) > 0.5
    assert result.auc.value == pytest.approx(np.mean([metrics.roc_auc_score(IS_CASE, p) for p in predictions.fused]))
    assert result.brier.value == pytest.approx(
        np.mean([metrics.brier_score_loss(IS_CASE, p) for p in predictions.fused])
    )
    assert result.accuracy.value == pytest.approx(metrics.accuracy_score(IS_CASE, called))
    assert np.array_equal(result.confusion, metrics.confusion_matrix(IS_CASE, called))
    figures = [
        [getattr(each, name).value for each in (result.control, result.case)] for name in ("precision", "recall", "f1")
    ]
    assert np.allclose(figures, metrics.precision_recall_fscore_support(IS_CASE, called, average=None)[:3])
    pooled = metrics.roc_auc_score(np.tile(IS_CASE, 3), predictions.fused.ravel())
    assert metrics.auc(*np.transpose(result.roc)) == pytest.approx(pooled, abs=1e-3)


def test_calling_everyone_a_case_has_the_known_scores():
    always = examples.evaluation().baselines["always case"].other
    assert (always.auc.value, always.accuracy.value, always.specificity.value) == (0.5, 0.7, 0)
    assert always.case.f1.value == pytest.approx(0.82, abs=0.005)


def test_more_repeats_of_the_same_people_do_not_narrow_an_interval():
    once = examples.predictions(PEOPLE, (1, 1, 1))
    streams = {stream: np.tile(each, (9, 1)) for stream, each in once.streams.items()}
    often = replace(once, folds=np.tile(once.folds, (9, 1)), fused=np.tile(once.fused, (9, 1)), streams=streams)
    few, many = evaluated(once), evaluated(often)
    assert many.fused.auc.low == pytest.approx(few.fused.auc.low)
    assert many.fused.sensitivity == few.fused.sensitivity
    assert many.best_stream.gain.low == pytest.approx(few.best_stream.gain.low)


def test_a_perfect_result_on_few_people_is_still_uncertain():
    result = examples.evaluation((20, 20, 20)).fused
    assert result.confusion == ((12, 0), (0, 28))
    assert all(each.value == 1 and each.low < 0.96 for each in (result.auc, result.case.f1, result.case.precision))
    assert 0.65 < result.specificity.low < 0.7575  # Wilson's bound for 12 independent people.


def test_fusion_is_reported_when_it_loses():
    evaluation = examples.evaluation((-2, 0, 4))
    assert evaluation.best_stream.other.title == "AOI grid: VNet"
    assert evaluation.best_stream.gain.high < 0
    assert any("Fusion is worse than" in finding for finding in evaluation.findings)


@pytest.mark.parametrize(("slower", "verdict"), [(0, "does better than viewing"), (4, "adds nothing")])
def test_the_user_is_told_whether_the_model_beats_viewing_time(slower, verdict):
    people = examples.profiles(slower=slower)
    evaluation = evaluated(examples.predictions(people), people)
    assert any(verdict in finding and "viewing time alone" in finding for finding in evaluation.findings)
    assert not evaluation.bar_to_activation


def test_chance_and_an_overridden_confound_bar_activation():
    assert "chance" in examples.evaluation((0, 0, 0)).bar_to_activation
    confounded = evaluated(examples.predictions(PEOPLE), audit=Audit(overridden=("Site alone separates.",)))
    assert "Site alone" in confounded.bar_to_activation


def test_the_cells_list_the_people_that_they_count():
    evaluation = examples.evaluation((1, 0, 0))
    cells = [[len(evaluation.cell("fused", true, called)) for called in (False, True)] for true in (False, True)]
    assert np.array_equal(cells, evaluation.fused.confusion)
    missed = evaluation.cell("fused", True, False)
    assert missed
    assert all(person.is_case and p <= 0.5 for person, p in missed)


def test_subgroups_show_a_site_where_the_model_fails():
    predictions = examples.predictions(PEOPLE, (20, 20, 20))
    south = np.array([person.details["site"] == "South" for person in PEOPLE])
    result = evaluated(replace(predictions, fused=np.where(south, 1 - predictions.fused, predictions.fused))).fused
    assert {each.level: each.auc.value for each in result.subgroups if each.factor == "site"} == {
        "north": 1,
        "south": 0,
    }
    assert sum(each.n_cases + each.n_controls for each in result.subgroups if each.factor == "age") == 40


def test_true_probabilities_lie_on_the_diagonal_whatever_the_mix():
    people = examples.profiles(900, 300)
    sign = np.array([person.is_case for person in people]) - 0.5
    true = 1 / (1 + np.exp(-(sign + np.random.default_rng(0).normal(size=(3, 1200))[[0, 0, 0]])))
    bins = evaluated(replace(examples.predictions(people), fused=true), people).fused.calibration
    assert np.mean([abs(each.predicted - each.observed.value) for each in bins]) < 0.06


def test_runs_that_test_a_fifth_count_only_the_people_tested():
    full = examples.predictions(PEOPLE)
    tested = np.arange(40) % 5 == np.array([[0], [1], [1]])
    streams = {stream: np.where(tested, each, np.nan) for stream, each in full.streams.items()}
    evaluation = evaluated(
        replace(full, folds=np.where(tested, 0, -1), streams=streams, fused=np.where(tested, full.fused, np.nan))
    )
    assert np.sum(evaluation.fused.confusion) == 16
    aucs = [metrics.roc_auc_score(IS_CASE[row], p[row]) for row, p in zip(tested, full.fused, strict=True)]
    assert evaluation.fused.auc.value == pytest.approx(np.mean(aucs))


def test_the_permutation_test_exposes_a_procedure_that_sees_the_labels():
    honest = permutation_test(lambda labels: IS_CASE[None] * 1.0, IS_CASE, 19)
    leaking = permutation_test(lambda labels: labels[None] * 1.0, IS_CASE, 19)
    assert (honest.p_value(1.0), leaking.p_value(1.0)) == (0.05, 1.0)


def test_an_evaluation_survives_saving_and_damage_is_named(tmp_path):
    evaluation = examples.evaluation()
    save_evaluation(evaluation, tmp_path)
    assert load_evaluation(tmp_path) == evaluation
    (tmp_path / "evaluation.json").write_text('{"groups": 1}')
    with pytest.raises(BundleError, match="damaged"):
        load_evaluation(tmp_path)


def test_ids_appear_only_where_renaming_reaches_them():
    evaluation = examples.evaluation(left_out={"P99": "P99.csv is empty"})
    renamed = evaluation.renamed({person.id: f"key{row}" for row, person in enumerate(PEOPLE)})
    text = renamed.model_dump_json() + model_card(evaluation, Protocol(), {})
    assert not any(name in text for name in ["P99", *(person.id for person in PEOPLE)])


def test_the_card_says_simulated_and_keeps_names_as_text():
    evaluation = examples.evaluation(simulated=True, groups=Groups("a|b", "![x](y)"))
    card = model_card(evaluation, Protocol(), {"seed": 7})
    assert "**Simulated** people" in card and "| seed | 7 |" in card and "Weak generalisation" in card
    assert "a|b" not in card and "![x]" not in card
