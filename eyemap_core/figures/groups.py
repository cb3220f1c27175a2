"""Controls beside cases: their gaze on one colour scale, the size of each difference, and measures against scores."""

import math
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from ..cohorts.differences import Difference
from ..cohorts.study import Study
from ..measures import Measure, aoi
from ..records import Floats, Groups, MeasuredTrial, View
from ..views import heatmap
from .chart import GUIDE, figure
from .layers import Display, as_seconds_near
from .overlay import map_over_stimulus, overlay
from .style import CASE, CONTROL, NEUTRAL, plain

People = Sequence[Sequence[MeasuredTrial]]
"""Each person's trials of one stimulus."""
HEIGHT_PX = 330
_COLUMNS = 80
_ROW_PX = 24


def mean_map(people: People, view: View, shape: tuple[int, int]) -> Floats:
    """Seconds per person, near each point or in each cell. Everyone counts once, however many trials they have."""

    def seconds(trial: MeasuredTrial) -> Floats:
        if view == "aoi":
            return aoi.grid(trial, shape[0]).dwell_ms / 1000
        return as_seconds_near(heatmap(trial, shape), trial)

    return np.mean([np.mean([seconds(trial) for trial in trials], axis=0) for trials in people], axis=0)


def side_by_side(controls: People, cases: People, view: View, grid: int) -> list[go.Figure]:
    """Controls, cases, and cases minus controls. Scanpaths have no mean, so each group shows its median person's."""
    first = controls[0][0]
    rows = max(1, min(4 * _COLUMNS, round(_COLUMNS * first.box.height_px / first.box.width_px)))
    shape = (grid, grid) if view == "aoi" else (rows, _COLUMNS)
    maps = [mean_map(people, view, shape) for people in (controls, cases)]
    most = float(np.max(maps))
    figures = [map_over_stimulus(first.stimulus, first.box, each, most=most, height_px=HEIGHT_PX) for each in maps]
    figures.append(map_over_stimulus(first.stimulus, first.box, maps[1] - maps[0], diverging=True, height_px=HEIGHT_PX))
    if view == "aoi":
        for each, sign in zip(figures, ("", "", "+"), strict=True):
            each.update_traces(
                zsmooth=False, xgap=2, ygap=2, texttemplate=f"%{{z:{sign}.1f}}", textfont_color="#111", opacity=0.55
            )
    if view == "scanpath":
        typical = [median_trial(people) for people in (controls, cases)]
        figures[:2] = [overlay(trial, Display(layers=("scanpath",)), HEIGHT_PX) for trial in typical]
        for each in figures[:2]:
            longest_s = max(trial.duration_ms for trial in typical) / 1000
            each.update_traces(marker_cmax=longest_s, selector=lambda trace: trace.marker.cmax is not None)
    return figures


def median_trial(people: People) -> MeasuredTrial:
    """The first trial of the person with the median number of fixations."""
    return sorted((trials[0] for trials in people), key=lambda trial: len(trial.events.fixations))[len(people) // 2]


def effect_sizes(rows: Sequence[Difference], groups: Groups) -> go.Figure:
    """The largest first. A filled mark is a difference that survives the correction for many comparisons."""
    rows = sorted(rows, key=lambda row: abs(row.effect.value))
    traces = []
    for name, symbol, clear in (("Corrected p below 0.05", "circle", True), ("Could be chance", "circle-open", False)):
        own = {place: row.effect for place, row in enumerate(rows) if (row.p_corrected < 0.05) == clear}
        traces.append(
            {
                "name": name,
                "mode": "markers",
                "x": [effect.value for effect in own.values()],
                "y": list(own),
                "error_x": {"array": [each.high - each.value for each in own.values()], "color": NEUTRAL, "width": 0},
                "marker": {
                    "symbol": symbol,
                    "size": 11,
                    "color": CASE if clear else NEUTRAL,
                    "line_width": 2 - 2 * clear,
                },
                "text": [f"{each.value:+.2f} ({each.low:+.2f} to {each.high:+.2f})" for each in own.values()],
                "hoverinfo": "text",
            }
        )
    case = plain(groups.case)
    return figure(
        traces,
        110 + _ROW_PX * len(rows),
        showlegend=True,
        xaxis_title=f"← less in {case}  ·  standard deviations  ·  more in {case} →",
        yaxis={
            "tickvals": list(range(len(rows))),
            "ticktext": [row.measure.title for row in rows],
            "range": [-0.7, len(rows) - 0.3],
            "zeroline": False,
        },
        shapes=[{"type": "line", "x0": 0, "x1": 0, "y0": 0, "y1": 1, "yref": "paper", "line": GUIDE}],
    )


def against_column(study: Study, measure: Measure, column: str | None, stimulus: str | None) -> go.Figure:
    """One mark per person: against a number as a scatter, and against a word or the group as boxes."""
    people = study.cohort.participants
    numeric = column is not None and any(isinstance(person.details.get(column), int | float) for person in people)
    traces = []
    for is_case, colour, symbol in ((False, CONTROL, "circle"), (True, CASE, "diamond"), (None, NEUTRAL, "x")):
        group = study.summary(is_case).name
        marks = [
            (x if numeric else plain(x), y, plain(study.name(person)))
            for person in study.members(is_case)
            if (x := group if column is None else person.details.get(column)) is not None
            and math.isfinite(y := study.value(person, measure.key, stimulus))
        ]
        if marks:
            trace = dict(zip(("x", "y", "text"), zip(*marks, strict=True), strict=True))
            shape = (
                {"mode": "markers"} if numeric else {"type": "box", "boxpoints": "all", "pointpos": 0, "jitter": 0.5}
            )
            marker = {"color": colour, "symbol": symbol, "size": 8}
            traces.append(trace | shape | {"name": plain(group), "marker": marker, "hoverinfo": "text+x+y"})
    return figure(
        traces,
        380,
        showlegend=True,
        boxmode="overlay" if column is None else "group",
        xaxis={"title": plain(column or ""), "type": "linear" if numeric else "category", "zeroline": False},
        yaxis={"title": measure.title + (f" ({measure.unit})" if measure.unit else ""), "hoverformat": ".3~r"},
    )
