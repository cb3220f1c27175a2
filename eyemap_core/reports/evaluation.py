"""Every table and figure of an evaluation in one zip."""

import html
import io
import zipfile
from collections.abc import Iterator, Mapping, Sequence

import plotly.graph_objects as go

from ..figures import evaluation as figures
from ..scoring.evaluation import FUSED, Evaluation
from ..training.evaluation import tables
from .spreadsheet import csv_bytes


def table_csv(rows: Sequence[Mapping[str, object]]) -> bytes:
    return csv_bytes([list(rows[0]), *(list(row.values()) for row in rows)])


def evaluation_zip(evaluation: Evaluation, card: str, names: Mapping[str, str] = {}) -> bytes:
    """The model card, the tables as CSV, and the figures as one page that needs no network."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("model card.md", card)
        archive.writestr("figures.html", _page(evaluation))
        for name, rows in _tables(evaluation, names).items():
            if rows:
                archive.writestr(f"{'simulated ' * evaluation.simulated}{name}.csv", table_csv(rows))
    return content.getvalue()


def _tables(evaluation: Evaluation, names: Mapping[str, str]) -> dict[str, Sequence[Mapping[str, object]]]:
    groups, results = evaluation.groups, evaluation.results.values()
    return {
        "results": tables.overview(evaluation),
        "best per view": tables.best_per_view(evaluation),
        "pairings": tables.pairings(evaluation),
        "baselines": tables.baselines(evaluation),
        "per group": [{"Model": each.title} | row for each in results for row in tables.per_class(each, groups)],
        "subgroups": [{"Model": each.title} | row for each in results for row in tables.subgroups(each, groups)],
        "people": [
            {"Participant": names.get(person.id, person.id), "Group": groups.name(person.is_case)}
            | {each.title: round(each.probabilities[row], 4) for each in results}
            for row, person in enumerate(evaluation.people)
        ],
    }


def _figures(evaluation: Evaluation) -> Iterator[tuple[str, go.Figure]]:
    groups, results = evaluation.groups, evaluation.results
    yield "AUC beside the baselines", figures.auc_intervals(evaluation)
    yield "F1 by view", figures.f1_by_view(evaluation)
    yield "F1 of every classifier", figures.f1_by_classifier(evaluation)
    yield "Accuracy, precision, recall and F1", figures.radar(evaluation, evaluation.fused_keys)
    for key, result in results.items():
        yield f"{result.title}: confusion matrix", figures.confusion_matrix(result, groups)
        yield f"{result.title}: normalised confusion matrix", figures.confusion_matrix(result, groups, normalised=True)
        yield f"{result.title}: by group", figures.class_bars(result, groups)
        yield f"{result.title}: ROC curve", figures.roc_curves(evaluation, list(dict.fromkeys([key, FUSED])))
        yield f"{result.title}: calibration", figures.calibration_curve(evaluation, key)
    for key, curve in evaluation.curves.items():
        yield f"{results[key].title}: loss", figures.training_curves(curve, "loss")
        yield f"{results[key].title}: accuracy", figures.training_curves(curve, "accuracy")
    for key, search in evaluation.searches.items():
        yield f"{results[key].title}: importance of the parameters", figures.importance_bars(search)
        for parameter in search.parameters:
            yield f"{results[key].title}: tuning {parameter}", figures.slice_plot(search, parameter)


def _page(evaluation: Evaluation) -> str:
    sections = [
        f"<section><h2>{html.escape(title)}</h2>"
        + figure.update_layout(template="plotly_white").to_html(
            full_html=False, include_plotlyjs=place == 0, config={"displaylogo": False}
        )
        + "</section>"
        for place, (title, figure) in enumerate(_figures(evaluation))
    ]
    findings = "".join(f"<li>{html.escape(finding)}" for finding in evaluation.findings)
    style = "body{font:15px sans-serif;max-width:50em;margin:auto} h2{font-size:1.1em} section{break-inside:avoid}"
    head = f'<!doctype html><meta charset="utf-8"><title>EyeMap model evaluation</title><style>{style}</style>'
    return f"{head}<h1>Model evaluation</h1><ul>{findings}</ul>{''.join(sections)}"
