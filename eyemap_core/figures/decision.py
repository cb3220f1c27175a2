"""How a visit's score came about."""

from collections.abc import Sequence

import plotly.graph_objects as go

from ..records import VIEW_TITLES, Groups, Score
from ..scoring.explain import Contribution
from ..stimuli import stimulus_title
from .chart import GUIDE, figure
from .style import CASE, CONTROL, VIEW_COLOURS, plain

_MOST_MEASURES = 8
_SYMBOLS = {"heatmap": "circle", "scanpath": "diamond", "aoi": "square"}


def fusion_plot(score: Score) -> go.Figure:
    """The paper's figure 16: each stream's probability of each group, and a line through the means."""
    names, fused = [plain(score.groups.control), plain(score.groups.case)], score.fused or 0
    bars = [
        {"type": "bar", "name": VIEW_TITLES[each.view], "x": names, "y": [1 - each.probability, each.probability]}
        | {"marker_color": VIEW_COLOURS[each.view], "texttemplate": "%{y:.2f}", "insidetextanchor": "start"}
        for each in score.streams
        if each.weight
    ]
    mean = {"name": "Fused", "x": names, "y": [1 - fused, fused], "mode": "lines+markers", "marker_size": 12}
    mean["line"] = {"color": VIEW_COLOURS["fused"], "dash": "dot", "width": 3}
    axis = {"title": "Probability", "range": [0, 1.05], "hoverformat": ".2f"}
    return figure([*bars, mean], 320, yaxis=axis, xaxis_type="category")


def stimulus_parts(score: Score) -> go.Figure:
    """What each stream would say from each stimulus alone."""
    streams = [each for each in score.streams if each.weight]
    dots = [
        {"name": VIEW_TITLES[each.view], "mode": "markers", "x": list(each.by_stimulus.values())}
        | {"y": [plain(stimulus_title(name)) for name in each.by_stimulus]}
        | {"marker": {"color": VIEW_COLOURS[each.view], "symbol": _SYMBOLS[each.view], "size": 12}}
        for each in streams
    ]
    axis = {"title": f"Probability of {plain(score.groups.case)}", "range": [-0.03, 1.03], "hoverformat": ".2f"}
    height_px = max(320, 80 + 18 * len(streams[0].by_stimulus))
    chart = figure(dots, height_px, xaxis=axis, yaxis={"autorange": "reversed", "type": "category"})
    return chart.add_vline(0.5, line=GUIDE)


def measure_weights(contributions: Sequence[Contribution], groups: Groups) -> go.Figure:
    """The measures that moved the scanpath stream most."""
    shown = contributions[:_MOST_MEASURES]
    bars = {"type": "bar", "orientation": "h", "x": [each.log_odds for each in shown], "hovertemplate": "%{x:+.2f}"}
    bars |= {"y": [each.measure.title for each in shown], "name": ""}
    bars["marker_color"] = [CASE if each.log_odds > 0 else CONTROL for each in shown]
    most = 1.1 * max(abs(each.log_odds) for each in shown)
    axis = {"title": f"← towards {plain(groups.control)} · towards {plain(groups.case)} →", "range": [-most, most]}
    return figure([bars], 300, xaxis=axis | {"showticklabels": False}, yaxis_autorange="reversed")
