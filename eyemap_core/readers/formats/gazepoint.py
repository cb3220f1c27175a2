"""Gazepoint Analysis exports and API logs. Sample and fixation files share one header."""

from dataclasses import replace

import numpy as np

from ..cells import is_false
from ..layout import Flag, Layout, Point
from ..table import Table
from ..trials import fixation_if_numbered

_BEST = Point("bpogx", "bpogy", lost=Flag("bpogv", is_false))
_FIXATION = Point("fpogx", "fpogy", lost=Flag("fpogv", is_false))
_LISTED = ("fpogx", "fpogy", "fpogd")


def _samples_or_fixations(layout: Layout, table: Table) -> Layout:
    """A fixation file has a new fixation on nearly every row, stamped at its end."""
    numbers = table.glimpse(table.keys.index("fpogid")) if table.has("fpogid") else np.empty(0)
    if len(numbers) and np.count_nonzero(np.diff(numbers)) >= (len(numbers) - 1) / 2 and all(map(table.has, _LISTED)):
        return replace(layout, time="fpogs", duration="fpogd", points=(_FIXATION,), kind="")
    return layout


LAYOUTS = (
    Layout(
        "Gazepoint",
        "Gazepoint",
        r"time\d* | fpogs",
        (_BEST, _FIXATION),
        time_unit="s",
        position_unit="fraction",
        stimulus="medianame",
        sections=("mediaid",),
        message="user",
        kind="fpogv",
        kind_of=lambda valid: fixation_if_numbered("" if is_false(valid) else valid),
        index="fpogid",
        adapt=_samples_or_fixations,
    ),
)
