"""Figures of the decisions: who was called what."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from ...records import Groups
from ...scoring.evaluation import CHANCE, FUSED, Evaluation, Result
from ..chart import GUIDE, Trace, figure
from ..style import CASE, CONTROL, GRID, plain
from .frame import SHARE, bars, colour_of

_DASHES = ("solid", "dash", "dot", "dashdot", "longdash")


def confusion_matrix(result: Result, groups: Groups, normalised: bool = False, height_px: int = 320) -> go.Figure:
    """Shaded by each true group's share either way, so that the smaller group's errors are not washed out."""
    counts = np.array(result.confusion)
    shares = counts / counts.sum(axis=1, keepdims=True)
    names = {"tickvals": [0, 1], "ticktext": [plain(groups.control), plain(groups.case)], "fixedrange": True}
    names |= {"showgrid": False, "zeroline": False}
    cells = {
        "type": "heatmap",
        **{"z": shares, "zmin": 0, "zmax": 1, "colorscale": [(0, "#eef4f8"), (1, "#5aa9d6")], "showscale": False},
        "text": [[f"{each:.0%}" for each in row] for row in shares] if normalised else counts.astype(str).tolist(),
        **{"texttemplate": "%{text}", "textfont": {"size": height_px // 13, "color": "#111"}, "xgap": 3, "ygap": 3},
        "hoverinfo": "skip",
    }
    return figure(
        [cells],
        height_px,
        xaxis=names | {"title": "The model's decision"},
        yaxis=names | {"title": "True group", "autorange": "reversed"},
    )


def radar(evaluation: Evaluation, keys: Sequence[str]) -> go.Figure:
    """Precision, recall and F1 are those of the case group."""
    traces: list[Trace] = []
    for key in keys:
        result, colour = evaluation.results[key], colour_of(evaluation, key)
        values = [each.value for each in (result.accuracy, result.case.precision, result.case.recall, result.case.f1)]
        alike = sum(trace["line"]["color"] == colour for trace in traces)
        traces.append(
            {
                "type": "scatterpolar",
                "name": plain(result.title),
                "r": [*values, values[0]],
                "theta": ["Accuracy", "Precision", "Recall", "F1", "Accuracy"],
                "line": {"color": colour, "width": 4 if key == FUSED else 2, "dash": _DASHES[alike % len(_DASHES)]},
                "hovertemplate": "%{theta} %{r:.2f}",
            }
        )
    lines = {"gridcolor": GRID, "linecolor": GRID}
    return figure(
        traces,
        polar={
            "bgcolor": "rgba(0,0,0,0)",
            "radialaxis": lines | {"range": [0, 1], "tickvals": [0.25, 0.5, 0.75, 1], "angle": 45, "tickangle": 45},
            "angularaxis": lines | {"rotation": 90, "direction": "clockwise"},
        },
        margin={"l": 50, "r": 50, "t": 30, "b": 30},
        legend={"orientation": "h", "x": 0.5, "xanchor": "center", "y": -0.12, "yanchor": "top"},
        showlegend=True,
    )


def class_bars(result: Result, groups: Groups) -> go.Figure:
    classes = ((groups.control, result.control, CONTROL), (groups.case, result.case, CASE))
    traces = [
        bars(["Precision", "Recall", "F1"], [each.precision, each.recall, each.f1], name=plain(name), marker_color=ink)
        for name, each, ink in classes
    ]
    return figure(traces, yaxis=SHARE)


def people_by_probability(
    evaluation: Evaluation, key: str, threshold: float = CHANCE, names: Mapping[str, str] = {}
) -> go.Figure:
    """One mark for each person. `names` gives what to call an id."""
    rng, traces = np.random.default_rng(0), []
    for is_case, colour, symbol in ((False, CONTROL, "circle"), (True, CASE, "diamond")):
        pairs = zip(evaluation.people, evaluation.results[key].probabilities, strict=True)
        members = {person.id: p for person, p in pairs if person.is_case == is_case}
        traces.append(
            {
                "mode": "markers",
                "x": list(members.values()),
                "y": is_case + rng.uniform(-0.3, 0.3, len(members)),
                "text": [plain(names.get(each, each)) for each in members],
                "marker": {"color": colour, "symbol": symbol, "size": 9, "opacity": 0.8},
                "hovertemplate": "%{text}: %{x:.2f}<extra></extra>",
            }
        )
    groups = [plain(evaluation.groups.control), plain(evaluation.groups.case)]
    return figure(
        traces,
        220,
        xaxis=SHARE | {"title": f"Resemblance to the {groups[1]} group", "zeroline": False},
        yaxis={"tickvals": [0, 1], "ticktext": groups, "range": [1.5, -0.5], "showgrid": False, "zeroline": False},
        shapes=[{"type": "line", "x0": threshold, "x1": threshold, "y0": -0.5, "y1": 1.5, "line": GUIDE}],
        showlegend=False,
    )
