"""The frame that the charts share."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from .style import NEUTRAL

Trace = dict[str, Any]
GUIDE = {"color": NEUTRAL, "width": 1, "dash": "dot"}


def figure(traces: Sequence[Trace], height_px: int = 340, **layout: Any) -> go.Figure:
    legend = {"orientation": "h", "yanchor": "bottom", "y": 1.02, "x": 0}
    usual = {"height": height_px, "margin": {"l": 10, "r": 10, "t": 10, "b": 10}, "legend": legend}
    return go.Figure(list(traces), usual | layout)
