"""Gaze over the stimulus, as Plotly figures in screen pixels and at the stimulus's true shape."""

import numpy as np
import plotly.graph_objects as go

from ..measures import aoi
from ..records import Box, Events, Floats, MeasuredTrial, Stimulus
from .backdrop import backdrop_uri
from .chart import Trace
from .layers import (
    CELLS,
    HEAT,
    MOST_ARROWS,
    MOST_NUMBERS,
    TIME,
    Display,
    Ramp,
    cell_values,
    marker_shares,
    seconds_near,
)
from .style import plain

DIVERGING: Ramp = ((0, 114, 178, 0.9), (0, 114, 178, 0.45), (200, 200, 200, 0.0), (213, 94, 0, 0.45), (213, 94, 0, 0.9))
_LINE = "rgba(70,95,120,0.6)"


def overlay(trial: MeasuredTrial, display: Display = Display(), height_px: int = 470) -> go.Figure:
    box, traces = trial.box, []
    if "aoi" in display.layers:
        traces += _grid(trial, display)
    if "heatmap" in display.layers:
        seconds = seconds_near(trial, display.kernel_deg)
        traces.append(_map(box, seconds, HEAT, (0, display.most_seconds or max(seconds.max(), 0.1)), "s", "Time"))
        traces[-1] |= {"opacity": display.opacity, "hoverinfo": "skip" if len(display.layers) > 1 else None}
    if display.ideal_trail and trial.stimulus.targets:
        traces.append(_ideal_trail(trial.stimulus))
    if "scanpath" in display.layers:
        traces += _scanpath(trial, display, height_px)
    _stack_keys(traces)
    return _figure(trial.stimulus, box, traces, height_px)


def map_over_stimulus(
    stimulus: Stimulus,
    box: Box,
    values: Floats,
    *,
    most: float | None = None,
    diverging: bool = False,
    unit: str = "s",
    title: str = "",
    height_px: int = 360,
) -> go.Figure:
    """Any map of (rows, columns) over the box: from 0 to `most`, or diverging from blue below 0 to orange above."""
    most = most or float(np.abs(values).max()) or 1
    ramp, least = (DIVERGING, -most) if diverging else (HEAT, 0)
    return _figure(stimulus, box, [_map(box, values, ramp, (least, most), unit, title) | {"opacity": 0.8}], height_px)


def _figure(stimulus: Stimulus, box: Box, traces: list[Trace], height_px: int) -> go.Figure:
    axis = {"visible": False, "constrain": "domain"}
    ground = {"source": backdrop_uri(stimulus, box), "xref": "x", "yref": "y", "sizing": "stretch", "layer": "below"}
    layout = {
        "images": [ground | {"x": box.left_px, "y": box.top_px, "sizex": box.width_px, "sizey": box.height_px}],
        "xaxis": axis | {"range": [box.left_px, box.left_px + box.width_px]},
        "yaxis": axis | {"range": [box.top_px + box.height_px, box.top_px], "scaleanchor": "x"},
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
        "height": height_px,
        "showlegend": False,
    }
    return go.Figure(traces, layout)


def _scale(ramp: Ramp) -> list[tuple[float, str]]:
    return [(place / (len(ramp) - 1), "rgba({},{},{},{})".format(*colour)) for place, colour in enumerate(ramp)]


def _key(title: str, unit: str) -> Trace:
    return {"title": {"text": title, "side": "right"}, "ticksuffix": f" {unit}", "thickness": 10, "len": 0.8, "xpad": 4}


def _stack_keys(traces: list[Trace]) -> None:
    keys = [holder["colorbar"] for trace in traces if "colorbar" in (holder := trace.get("marker", trace))]
    for place, key in enumerate(keys):
        key.update(len=0.9 / len(keys), y=1 - (place + 0.5) / len(keys), nticks=4)


def _map(box: Box, values: Floats, ramp: Ramp, span: tuple[float, float], unit: str, title: str) -> Trace:
    dy, dx = box.height_px / values.shape[0], box.width_px / values.shape[1]
    return {
        "type": "heatmap",
        "z": values.astype(np.float32),
        **{"x0": box.left_px + dx / 2, "dx": dx, "y0": box.top_px + dy / 2, "dy": dy},
        **{"zmin": span[0], "zmax": span[1], "zsmooth": "fast", "colorscale": _scale(ramp)},
        "colorbar": _key(title, unit),
        "hovertemplate": f"%{{z:.2f}} {unit}<extra></extra>",
    }


def _grid(trial: MeasuredTrial, display: Display) -> list[Trace]:
    box, n, areas = trial.box, display.grid, aoi.grid(trial, display.grid)
    values, words = cell_values(areas, display)
    across, down = box.left_px + box.width_px * np.arange(n + 1) / n, box.top_px + box.height_px * np.arange(n + 1) / n
    unit, title = ("s", "Time in cell") if display.cell_value == "dwell" else ("", "Fixations in cell")
    cells = _map(box, values, CELLS, (0, values.max() or 1), unit, title) | {
        "zsmooth": False,
        "opacity": display.opacity,
        "customdata": np.dstack([areas.dwell_ms / 1000, areas.count, areas.revisits]),
        "hovertemplate": "%{customdata[0]:.1f} s, %{customdata[1]} fixations, %{customdata[2]} revisits<extra></extra>",
    }
    edges = [((x, down[0]), (x, down[-1])) for x in across] + [((across[0], y), (across[-1], y)) for y in down]
    x, y = np.meshgrid(across[:-1], down[:-1])
    labels = {"mode": "text", "x": x.ravel(), "y": y.ravel(), "text": [f" {word}" for row in words for word in row]}
    labels |= {"textposition": "bottom right", "textfont": {"color": "#111", "size": 12 if n < 7 else 9}}
    centres = np.column_stack([x.ravel() + box.width_px / n / 2, y.ravel() + box.height_px / n / 2])
    moves = _transitions(areas, centres) if display.transitions else []
    return [cells, _segments(np.array(edges), "rgba(90,90,90,0.6)", 1), *moves, labels | {"hoverinfo": "skip"}]


def _transitions(areas: aoi.Areas, centres: Floats) -> list[Trace]:
    """An arrow for each move between cells, wider for the common ones; opposite moves run side by side."""
    source, target = np.nonzero(areas.transitions)
    steps = np.stack([centres[source], centres[target]], axis=1)
    steps += 0.03 * (steps[:, 1:] - steps[:, :1])[..., ::-1] * (1, -1)
    widths = np.ceil(4 * areas.transitions[source, target] / max(areas.transitions.max(), 1))
    lines = [_segments(steps[widths == width], "rgba(40,40,40,0.6)", 1.5 * width) for width in np.unique(widths)]
    return [*lines, _arrowheads(steps, "#282828", 11)]


def _segments(steps: Floats, colour: str, width: float) -> Trace:
    """Separate lines, from an array of (line, end, axis)."""
    x, y = np.pad(steps.astype(float), ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2).T
    return {"mode": "lines", "x": x, "y": y, "line": {"color": colour, "width": width}, "hoverinfo": "skip"}


def _arrowheads(steps: Floats, colour: str, size: float) -> Trace:
    (x, y), (dx, dy) = (0.4 * steps[:, 0] + 0.6 * steps[:, 1]).T, (steps[:, 1] - steps[:, 0]).T
    marker = {"symbol": "arrow", "angle": np.degrees(np.arctan2(dx, -dy)), "size": size, "color": colour}
    return {"mode": "markers", "x": x, "y": y, "marker": marker, "hoverinfo": "skip"}


def _ideal_trail(stimulus: Stimulus) -> Trace:
    return {
        "mode": "lines",
        "x": [target.x_px for target in stimulus.targets],
        "y": [target.y_px for target in stimulus.targets],
        "line": {"color": "#009E73", "width": 3, "dash": "dot"},
        "text": [plain(target.label) for target in stimulus.targets],
        "hovertemplate": "Target %{text}<extra></extra>",
    }


def _scanpath(trial: MeasuredTrial, display: Display, height_px: int) -> list[Trace]:
    every: Events = trial.events.fixations
    begin_s, end_s = display.window_s or (-np.inf, np.inf)
    shown = np.flatnonzero((every.end_ms > 1000 * begin_s) & (every.start_ms <= 1000 * end_s))
    fixations = every[shown]
    points = np.column_stack([fixations.x_px, fixations.y_px]).astype(np.float32)
    sparse, place = len(shown) <= MOST_ARROWS, {"x": points[:, 0], "y": points[:, 1]}
    path = {"color": _LINE, "width": 1 if sparse else 0.5}
    steps = np.stack([points[:-1], points[1:]], axis=1)
    long_steps = steps[np.hypot(*np.diff(points, axis=0).T) > trial.box.height_px / 16]
    dots = {
        "mode": "markers+text" if len(shown) <= MOST_NUMBERS and height_px > 400 else "markers",
        "text": shown + 1,
        "textfont": {"color": "white", "size": 9},
        "marker": {
            "size": (marker_shares(fixations) * height_px).astype(np.float32),
            "color": (fixations.start_ms / 1000).astype(np.float32),
            **{"cmin": 0, "cmax": max(trial.duration_ms / 1000, 0.1), "colorscale": _scale(TIME), "opacity": 0.85},
            "line": {"color": "white", "width": 0.5 if sparse else 0},
            "colorbar": _key("When", "s"),
        },
        "customdata": fixations.duration_ms.astype(np.float32),
        "hovertemplate": "Fixation %{text} at %{marker.color:.1f} s, for %{customdata:.0f} ms<extra></extra>",
    }
    arrows = [_arrowheads(long_steps, "rgb(70,95,120)", 7)] if sparse else []
    return [place | {"mode": "lines", "line": path, "hoverinfo": "skip"}, *arrows, place | dots]
