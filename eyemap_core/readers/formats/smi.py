"""SMI tables: sample text from the IDF Converter or the older iView, and BeGaze's raw data and event statistics."""

from dataclasses import replace

from ..cells import key
from ..layout import Flag, Layout, Point
from ..table import Table


def _messages_follow_trial(layout: Layout, table: Table) -> Layout:
    """A message row has its text in the cell after the trial number, whatever that column is called."""
    column = (table.find("trial | type") or 0) + 1
    return replace(layout, message=table.keys[column] if column < len(table.keys) else "")


def _begaze_point(side: str, eye: str) -> Point:
    blink = Flag(f"category{side}", lambda cell: key(cell) == "blink")
    return Point(f"pointofregard{side}x(px)?", f"pointofregard{side}y(px)?", eye, blink)


_NOT_SAMPLES = ("userevent", "separator", "annotation", "message", "leftclick", "rightclick")
_EYES = (("l", "left"), ("r", "right"), ("b", ""))
_POINTS = tuple(Point(f"{side}porx(px)?", f"{side}pory(px)?", eye) for side, eye in _EYES)

LAYOUTS = (
    Layout(
        "SMI sample text",
        "SMI",
        "time",
        _POINTS,
        needs=("type",),
        skip=(Flag("type", lambda cell: cell.upper() != "SMP"),),
        participant="subject|participant",
        stimulus="stimulus",
        trial="trial",
        kind="beventinfo | leventinfo | reventinfo",
        adapt=_messages_follow_trial,
    ),
    Layout("SMI iView text", "SMI", "time", (Point("screenh", "screenv"),), trial="set"),
    Layout(
        "SMI BeGaze raw data",
        "SMI",
        "recordingtime(ms)?",
        (_begaze_point("left", "left"), _begaze_point("right", "right"), _begaze_point("(binocular|mono)?", "")),
        skip=(Flag("category(binocular|right|left|mono)?", lambda cell: key(cell) in _NOT_SAMPLES),),
        participant="participant",
        stimulus="stimulus",
        trial="trial",
        kind="category(binocular|right|left|mono)?",
        index="index(binocular|right|left|mono)?",
    ),
    Layout(
        "SMI BeGaze event statistics",
        "SMI",
        "eventstarttrialtimems | eventstartrawtimems",
        (Point("(fixation|visualintake)positionxpx", "(fixation|visualintake)positionypx"),),
        duration="eventdurationms",
        participant="participant",
        stimulus="stimulus",
        trial="trial",
        kind="category",
        eye="eyelr|eye",
    ),
)
