"""Colours that colour-blind readers can tell apart (Okabe and Ito), and users' text for Plotly."""

import html

from ..records import Score

CONTROL = "#0072B2"
CASE = "#D55E00"
NEUTRAL = "#808080"
GRID = "rgba(128,128,128,0.25)"
VIEW_COLOURS = {"heatmap": "#E69F00", "scanpath": "#56B4E9", "aoi": "#009E73", "fused": "#CC79A7"}
SERIES = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#808080", "#B8A900")


def leaning(probability: float) -> str:
    """The colour of the group that a probability points to, or grey when it is too close to call."""
    return NEUTRAL if Score(probability).too_close else CASE if probability > 0.5 else CONTROL


def plain(text: object) -> str:
    """Text that Plotly shows as typed, not as HTML, a template or LaTeX."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")
