"""Figures of how training and tuning went."""

from collections.abc import Mapping, Sequence
from typing import Literal

import plotly.graph_objects as go

from ...scoring.evaluation import Curve, Search
from ..chart import figure
from ..style import CASE, CONTROL, SERIES, plain
from .frame import SHARE

LOG_SCALE_FROM = 30


def training_curves(curve: Curve, quantity: Literal["loss", "accuracy"]) -> go.Figure:
    lines = {
        "Training people": (getattr(curve, f"train_{quantity}"), {"color": CONTROL, "dash": "dot"}),
        "Held-out people": (getattr(curve, f"validation_{quantity}"), {"color": CASE}),
    }
    traces = [
        {"mode": "lines+markers", "name": name, "x": curve.steps, "y": values, "line": line, "marker": {"size": 5}}
        for name, (values, line) in lines.items()
    ]
    yaxis = {"title": quantity.capitalize()} | (SHARE if quantity == "accuracy" else {"rangemode": "tozero"})
    return figure(traces, 300, xaxis={"title": curve.axis.capitalize()}, yaxis=yaxis)


def loss_curves(losses: Mapping[str, Sequence[tuple[float, float]]]) -> go.Figure:
    """The latest fit of each network in a running training: (training, held-out) loss by epoch."""
    traces = [
        {
            "mode": "lines",
            "name": f"{plain(key)}, {people}",
            **{"x": list(range(1, len(epochs) + 1)), "y": [each[column] for each in epochs]},
            "line": {"color": SERIES[place % len(SERIES)], "dash": dash},
        }
        for place, (key, epochs) in enumerate(losses.items())
        for column, (people, dash) in enumerate([("training", "dot"), ("held out", "solid")])
    ]
    return figure(traces, 260, xaxis={"title": "Epoch"}, yaxis={"title": "Loss"}, legend={"x": 1.02, "y": 1})


def importance_bars(search: Search) -> go.Figure:
    names = sorted(search.importance, key=search.importance.__getitem__)
    bars = {
        **{"type": "bar", "orientation": "h", "marker_color": CONTROL, "texttemplate": "%{x:.2f}"},
        **{"x": [search.importance[name] for name in names], "y": [plain(name) for name in names]},
    }
    return figure([bars], 300, xaxis=SHARE | {"title": f"Share of the variation in {plain(search.metric)}"})


def slice_plot(search: Search, parameter: str) -> go.Figure:
    """Each trial's result against one parameter; later trials are darker."""
    numbers = [number for number, trial in enumerate(search.trials) if parameter in trial]
    tried = [search.trials[number][parameter] for number in numbers]
    amounts = [value for value in tried if not isinstance(value, str)]
    wide = len(amounts) == len(tried) and 0 < LOG_SCALE_FROM * min(amounts) <= max(amounts)
    points = {
        "mode": "markers",
        "x": [plain(value) if isinstance(value, str) else value for value in tried],
        "y": [search.values[number] for number in numbers],
        "marker": {
            **{"color": [number + 1 for number in numbers], "colorscale": [(0, "#9ccbe6"), (1, CONTROL)], "size": 9},
            "colorbar": {"title": "Trial", "thickness": 10},
        },
    }
    xaxis = {"title": plain(parameter)} | ({"type": "log", "dtick": 1, "exponentformat": "none"} if wide else {})
    return figure([points], 300, xaxis=xaxis, yaxis={"title": plain(search.metric)})
