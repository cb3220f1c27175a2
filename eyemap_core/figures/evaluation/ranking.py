"""Figures that set models beside one another, and those that need no threshold."""

from collections.abc import Mapping, Sequence

import plotly.graph_objects as go

from ...records import VIEW_TITLES, VIEWS, Estimate
from ...scoring.evaluation import ALWAYS_CASE, CHANCE, FUSED, VIEWING_TIME, Evaluation
from ...training.evaluation.findings import with_interval
from ..chart import GUIDE, Trace, figure
from ..style import NEUTRAL, VIEW_COLOURS, plain
from .frame import SHARE, bars, colour_of, whiskers

_DIAGONAL = {"mode": "lines", "x": [0, 1], "y": [0, 1], "line": GUIDE, "showlegend": False, "hoverinfo": "skip"}


def auc_intervals(evaluation: Evaluation) -> go.Figure:
    """The fusion and its streams, above the baselines."""
    fused = evaluation.fused_keys
    rows = {evaluation.results[key].title: (evaluation.results[key].auc, colour_of(evaluation, key)) for key in fused}
    rows |= {each.other.title: (each.other.auc, NEUTRAL) for each in evaluation.fitted_baselines}
    return _forest(rows, "AUC with its 95% interval; the dotted line is chance", CHANCE)


def f1_by_classifier(evaluation: Evaluation) -> go.Figure:
    """Every pairing from best to worst, in grey, with the fusion in colour."""
    ranked = sorted(evaluation.results.items(), key=lambda item: -item[1].case.f1.value)
    rows = {each.title: (each.case.f1, VIEW_COLOURS[FUSED] if key == FUSED else NEUTRAL) for key, each in ranked}
    always = evaluation.baselines[ALWAYS_CASE].other
    return _forest(rows, f"F1 with its 95% interval; the dotted line is “{plain(always.title)}”", always.case.f1.value)


def _forest(rows: Mapping[str, tuple[Estimate, str]], title: str, guide: float) -> go.Figure:
    traces: list[Trace] = [
        {
            "mode": "markers+text",
            **{"x": [estimate.value], "y": [plain(name)], "error_x": whiskers([estimate], colour)},
            **{"text": f"{estimate.value:.2f}", "textposition": "top center", "cliponaxis": False},
            "marker": {"color": colour, "size": 13 if name == VIEW_TITLES[FUSED] else 8},
            "hovertemplate": f"{with_interval(estimate)}<extra></extra>",
        }
        for name, (estimate, colour) in rows.items()
    ]
    lowest = min(guide, *(estimate.low for estimate, _ in rows.values()))
    return figure(
        traces,
        80 + 36 * len(rows),
        xaxis={"title": title, "range": [lowest - 0.04, 1.02]},
        yaxis={"type": "category", "range": [len(rows) - 0.5, -0.8], "showgrid": False},
        shapes=[{"type": "line", "x0": guide, "x1": guide, "yref": "paper", "y0": 0, "y1": 1, "line": GUIDE}],
        showlegend=False,
    )


def f1_by_view(evaluation: Evaluation) -> go.Figure:
    streams = sorted(evaluation.streams, key=lambda stream: VIEWS.index(stream.view))
    keys = [*(stream.key for stream in streams), FUSED]
    views = [*(VIEW_TITLES[stream.view] for stream in streams), VIEW_TITLES[FUSED]]
    classifiers = [*(plain(stream.classifier) for stream in streams), " "]
    scores, colours = [evaluation.results[key].case.f1 for key in keys], [colour_of(evaluation, key) for key in keys]
    return figure([bars([views, classifiers], scores, marker_color=colours)], yaxis=SHARE | {"title": "F1"})


def roc_curves(evaluation: Evaluation, keys: Sequence[str]) -> go.Figure:
    lines = [(evaluation.results[key], {"color": colour_of(evaluation, key), "width": 2.5}) for key in keys]
    if VIEWING_TIME in evaluation.baselines:
        lines.append((evaluation.baselines[VIEWING_TIME].other, {"color": NEUTRAL, "width": 1.5, "dash": "dash"}))
    traces = [
        {
            "mode": "lines",
            "name": plain(result.title),
            **{"x": [x for x, _ in result.roc], "y": [y for _, y in result.roc], "line": line},
            "hovertemplate": "Sensitivity %{y:.2f}, false alarms %{x:.2f}",
        }
        for result, line in lines
    ]
    titles = {"xaxis": SHARE | {"title": "False alarms (1 − specificity)"}, "yaxis": SHARE | {"title": "Sensitivity"}}
    return figure([_DIAGONAL, *traces], 360, **titles)


def calibration_curve(evaluation: Evaluation, key: str) -> go.Figure:
    bins, colour = evaluation.results[key].calibration, colour_of(evaluation, key)
    points = {
        "mode": "lines+markers",
        **{"x": [each.predicted for each in bins], "y": [each.observed.value for each in bins]},
        **{"error_y": whiskers([each.observed for each in bins], colour), "line": {"color": colour}},
        "text": [each.n for each in bins],
        "hovertemplate": "%{text} people: said %{x:.2f}, found %{y:.2f}<extra></extra>",
    }
    return figure(
        [_DIAGONAL, points],
        360,
        xaxis=SHARE | {"title": "Probability given"},
        yaxis=SHARE | {"title": f"Share who were {plain(evaluation.groups.case)}"},
        showlegend=False,
    )
