"""An evaluation as tables of text, the same in the model card, on the page and in downloads."""

from ...records import VIEW_TITLES, VIEWS, Estimate, Groups
from ...scoring.evaluation import ALWAYS_CASE, FUSED, Evaluation, Result
from .findings import with_interval

Row = dict[str, str]


def scores(result: Result) -> Row:
    return {name: with_interval(estimate) for name, estimate in _figures(result).items()}


def overview(evaluation: Evaluation) -> list[Row]:
    """The fusion, every stream and every baseline."""
    results = [*evaluation.results.values(), *(each.other for each in evaluation.fitted_baselines)]
    always = evaluation.baselines[ALWAYS_CASE].other
    certain = {"Model": always.title} | {name: f"{each.value:.2f}" for name, each in _figures(always).items()}
    return [*({"Model": result.title} | scores(result) for result in results), certain]


def _figures(result: Result) -> dict[str, Estimate]:
    return {
        "AUC": result.auc,
        "Sensitivity": result.sensitivity,
        "Specificity": result.specificity,
        "Accuracy": result.accuracy,
        "F1, cases": result.case.f1,
        "Brier score": result.brier,
    }


def per_class(result: Result, groups: Groups) -> list[Row]:
    return [
        {"Group": name, "Precision": with_interval(each.precision)}
        | {"Recall": with_interval(each.recall), "F1": with_interval(each.f1)}
        for name, each in ((groups.control, result.control), (groups.case, result.case))
    ]


def subgroups(result: Result, groups: Groups) -> list[Row]:
    return [
        {
            "Subgroup": f"{each.factor.capitalize()}: {each.level}",
            "People": f"{each.n_controls} {groups.control}, {each.n_cases} {groups.case}",
            "AUC": with_interval(each.auc),
            "Sensitivity": with_interval(each.sensitivity),
            "Specificity": with_interval(each.specificity),
        }
        for each in result.subgroups
    ]


def pairings(evaluation: Evaluation) -> list[Row]:
    """The paper's table 2: F1 of every classifier on every view, and of the fusion."""
    streams = sorted(evaluation.streams, key=lambda stream: VIEWS.index(stream.view))
    named = [(stream.view, stream.classifier, stream.key) for stream in streams] + [(FUSED, "", FUSED)]
    return [
        {
            "View": VIEW_TITLES[view],
            "Classifier": classifier,
            "F1, cases": with_interval(evaluation.results[key].case.f1),
            "F1, controls": with_interval(evaluation.results[key].control.f1),
            "AUC": with_interval(evaluation.results[key].auc),
        }
        for view, classifier, key in named
    ]


def best_per_view(evaluation: Evaluation) -> list[Row]:
    """The paper's table 1. The best of several, picked after the fact, looks better than it is."""
    best = {(VIEW_TITLES[stream.view], stream.classifier) for stream in evaluation.best_by_view}
    return [row for row in pairings(evaluation) if (row["View"], row["Classifier"]) in best]


def baselines(evaluation: Evaluation) -> list[Row]:
    return [
        {"Compared with": each.other.title, "Its AUC": with_interval(each.other.auc)}
        | {
            "Fused minus it": with_interval(each.gain, "+"),
            "Fused is better": "yes" if each.gain.low > 0 else "not shown",
        }
        for each in (*evaluation.fitted_baselines, evaluation.best_stream)
    ]
