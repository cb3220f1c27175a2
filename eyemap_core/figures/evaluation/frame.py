"""What the evaluation's figures share."""

from collections.abc import Sequence
from typing import Any

from ...records import Estimate
from ...scoring.evaluation import FUSED, Evaluation
from ...training.evaluation.findings import with_interval
from ..chart import Trace
from ..style import NEUTRAL, VIEW_COLOURS

SHARE = {"range": [-0.02, 1.02], "dtick": 0.2}


def colour_of(evaluation: Evaluation, key: str) -> str:
    views = {stream.key: stream.view for stream in evaluation.streams}
    return VIEW_COLOURS[views.get(key, FUSED)]


def whiskers(estimates: Sequence[Estimate], colour: str = NEUTRAL) -> Trace:
    return {
        "array": [each.high - each.value for each in estimates],
        "arrayminus": [each.value - each.low for each in estimates],
        "color": colour,
        "thickness": 1.2,
        "width": 3,
    }


def bars(names: Sequence[Any], estimates: Sequence[Estimate], **trace: Any) -> Trace:
    """Upright bars with their intervals, and the value at the foot where no whisker crosses it."""
    return {
        "type": "bar",
        "x": names,
        "y": [each.value for each in estimates],
        "error_y": whiskers(estimates),
        "text": [f"{each.value:.2f}" for each in estimates],
        **{"textposition": "auto", "insidetextanchor": "start", "textangle": 0},
        "hovertext": [with_interval(each) for each in estimates],
        "hoverinfo": "text",
    } | trace
