"""A visit beside the controls, and beside the patient's other visits."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
import plotly.graph_objects as go

from ..records import MeasuredTrial
from ..scoring.reference import Standing
from .chart import Trace, figure
from .style import CASE, CONTROL, NEUTRAL, SERIES, plain

_ROW_PX = 44
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star")


def among_controls(standings: Sequence[Standing]) -> go.Figure:
    """One row per measure, each on its own scale from its lowest to its highest value."""
    dots: Trace = defaultdict(list)
    own: Trace = defaultdict(list)
    for row, each in enumerate(standings):
        low, span = min(each.controls[0], each.value), np.ptp([*each.controls, each.value])
        for trace, values in ((dots, each.controls), (own, [each.value])):
            trace["x"] += [0.5 if np.isclose(span, 0) else (value - low) / span for value in values]
            trace["y"] += [row] * len(values)
            trace["text"] += [each.measure.format(value) for value in values]
    marks: Trace = {"mode": "markers", "hoverinfo": "text"}
    traces: list[Trace] = [
        dots | marks | {"name": "Controls", "marker": {"color": CONTROL, "size": 9, "opacity": 0.5}},
        own | marks | {"name": "This visit", "marker": {"color": CASE, "size": 14, "symbol": "diamond"}},
        {"x": [0], "y": [0], "yaxis": "y2", "opacity": 0, "showlegend": False, "hoverinfo": "skip"},
    ]
    rows = {"tickvals": list(range(len(standings))), "range": [len(standings) - 0.5, -0.5], "zeroline": False}
    titles = [f"{each.measure.title}: <b>{each.measure.format(each.value)}</b>" for each in standings]
    words = [f"<b>{each.words}</b>" if each.unusual else each.words for each in standings]
    return figure(
        traces,
        50 + _ROW_PX * len(standings),
        xaxis={"tickvals": [0, 1], "ticktext": ["less", "more"], "range": [-0.05, 1.05], "zeroline": False},
        yaxis=rows | {"ticktext": titles},
        yaxis2=rows | {"ticktext": words, "overlaying": "y", "side": "right", "showgrid": False},
    )


def time_per_target(trial: MeasuredTrial) -> go.Figure:
    """Seconds from the last target that was reached to each one. The trial must have a trail."""
    reached_s = trial.trail.reached_ms / 1000 if trial.trail else np.array([])
    seconds, found = np.full(len(reached_s), np.nan), np.isfinite(reached_s)
    seconds[found] = np.diff(reached_s[found], prepend=0)
    labels = [plain(target.label) for target in trial.stimulus.targets]
    bars = {"type": "bar", "y": seconds, "marker_color": CONTROL, "name": "", "hovertemplate": "%{y:.1f} s"}
    missed = {"x": np.flatnonzero(~found), "y": np.zeros((~found).sum()), "mode": "markers", "name": "Not reached"}
    missed["marker"] = {"symbol": "x", "color": NEUTRAL, "size": 10}
    axis = {"title": "Target", "tickvals": list(range(len(labels))), "ticktext": labels}
    return figure([bars | {"showlegend": False}, missed], 260, xaxis=axis, yaxis_title="Seconds")


@dataclass(frozen=True)
class Point:
    """One visit's value. Only points of one `series` may be joined."""

    day: date
    value: float
    series: str
    medication: str


def trend(points: Sequence[Point], title: str, span: tuple[float, float] | None = None) -> go.Figure:
    """A line for each series and medication state, with the state written at each point."""
    lines: dict[tuple[str, str], list[Point]] = defaultdict(list)
    for point in points:
        lines[point.series, point.medication].append(point)
    states = list(dict.fromkeys(point.medication for point in points))
    traces = [
        {
            "name": plain(", ".join(filter(None, (series, state and f"medication {state}")))),
            "x": [point.day for point in line],
            "y": [point.value for point in line],
            "text": [plain(state)] * len(line),
            "mode": "lines+markers+text",
            "textposition": "top center",
            "cliponaxis": False,
            "marker": {"size": 11, "symbol": _SYMBOLS[states.index(state) % len(_SYMBOLS)]},
            "line_color": SERIES[number % len(SERIES)],
        }
        for number, ((series, state), line) in enumerate(lines.items())
    ]
    days = {"type": "date", "tickformat": "%-d %b %Y", "nticks": 5}
    return figure(traces, 300, xaxis=days, yaxis={"title": title, "range": span, "hoverformat": ".2f"}, showlegend=True)
