"""Fixation and sample reports from EyeLink Data Viewer."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..cells import number
from ..layout import Layout, Point
from ..naming import is_picture
from ..table import Table
from .plain import STIMULUS

_OWN_COLUMNS = re.compile("(current|next|previous|last|first)(fix|sac).*|.*(gaze|pupil|timestamp|interestarea).*")
_SESSION = "recordingsessionlabel | datafile"
_TRIAL = "trialindex | triallabel"


def _with_task_variables(layout: Layout, table: Table) -> Layout:
    """The experimenter names the other columns. One may hold the picture; lacking a trial column, they part trials."""
    task = {name: table.cells(at) for at, name in enumerate(table.keys) if not _OWN_COLUMNS.fullmatch(name)}
    pictures = [name for name, cells in task.items() if cells and all(map(is_picture, cells))]
    start = table.find(layout.time)
    if not table.has(layout.stimulus) and len(pictures) == 1:
        layout = replace(layout, stimulus=pictures[0])
    if table.has(_TRIAL) or not layout.lists_events:
        return layout if start is not None else replace(layout, time="")
    changed = {name: np.array([one != other for one, other in pairwise(cells)], bool) for name, cells in task.items()}
    if start is None:
        return replace(layout, time="", sections=tuple(name for name, at in changed.items() if at.sum() < len(at) / 4))
    times = np.array([number(cell) for cell in table.cells(start)], float)
    restarts = times[1:] < times[:-1]
    return replace(layout, sections=tuple(name for name, at in changed.items() if at.any() and restarts[at].all()))


_FIXATIONS = Layout(
    "EyeLink fixation report",
    "EyeLink",
    "currentfixstart | currentfixduration",
    (Point("currentfixx", "currentfixy"),),
    time_unit="ms",
    duration="currentfixduration",
    participant=_SESSION,
    stimulus=STIMULUS,
    trial=_TRIAL,
    adapt=lambda layout, table: _with_task_variables(replace(layout, time="currentfixstart"), table),
)

LAYOUTS = (
    _FIXATIONS,
    replace(
        _FIXATIONS,
        format="EyeLink sample report",
        time="timestamp",
        points=tuple(
            Point(f"{eye or 'average'}gazex", f"{eye or 'average'}gazey", eye) for eye in ("left", "right", "")
        ),
        needs=(_SESSION,),
        duration="",
        adapt=_with_task_variables,
    ),
)
