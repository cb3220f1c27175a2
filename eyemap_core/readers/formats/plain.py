"""Tables that people make themselves, and EyeMap's own tidy tables: columns are found by their names."""

import re

import numpy as np

from ...records import ColumnMapping
from ..cells import is_false, key
from ..layout import Flag, Layout, Point
from ..mapping import Doubt
from ..table import Table
from ..trials import NO_KIND, kind_of
from ..units import SAMPLE_STEP_MS, position_unit_in, unit_giving

FORMAT = "Plain table"
_UNIT = "(in)?(ms|msec|millis|milliseconds|s|sec|secs|seconds|us|usec|microseconds|ns)?"
_EVENT = "(fixation|fix|event)?"
_START = f"{_EVENT}(start|onset|begin)(time|timestamp)?{_UNIT} | (time|t)(start|onset){_UNIT}"
_CLOCKS = "(gaze|sample|recording|trial|device|system|tracker|eyetracker|elapsed|relative|rel)"
_TIME = f"(time|timestamps?|times|t|ts){_UNIT} | {_CLOCKS}(time|timestamp){_UNIT} | [a-z]+timestamp{_UNIT} | ms|seconds"
DURATION = f"{_EVENT}(duration|dur){_UNIT}"
_END = f"{_EVENT}(end|offset|stop)(time|timestamp)?{_UNIT} | (time|t)(end|offset){_UNIT}"
PARTICIPANT = "(participant|subject|subj|patient|person|observer|pp)(id|name|no|nr|number|code)? | (pid|sid|sub)"
STIMULUS = "(stimulus|stimuli|stim|image|img|picture|pic|media)(name|file|filename|id)? | task(name)?"
_TRIAL = "trial(id|index|no|nr|num|number)?"
_KIND = "(kind|event|eventtype|eventname|eyemovementtype|movementtype|gazeeventtype) | (type|category|label)"
_WORDS = (
    "gaze|position|pos|point|por|pog|eye|screen|display|on|area|coordinates?|coord|location|loc|avg|average|mean|"
    "centre|center|centroid|fixation|fix|binocular|left|right|px|pixels?|pix|normali[sz]ed|norm|fraction|rel|"
    "degrees|deg|dva|mm|2d|in|l|r|g|p"
)
_X = re.compile(f"((?:{_WORDS}){{0,6}})x((?:{_WORDS}){{0,6}})")


def _exact(table: Table, pattern: str) -> str:
    column = table.find(pattern)
    return "" if column is None else table.keys[column]


def _eye(name: str) -> str:
    words = set(re.findall(_WORDS, name))
    return "left" if words & {"left", "l"} else "right" if words & {"right", "r"} else ""


def _pairs(table: Table) -> list[Point]:
    """Every x column that has its y column, the likeliest gaze first."""
    found = [match for name in table.keys if len(name) < 50 and (match := _X.fullmatch(name))]
    pairs = [Point(each[0], f"{each[1]}y{each[2]}", _eye(each[0])) for each in found]
    return sorted((pair for pair in pairs if pair.y in table.keys), key=lambda pair: _rank(table, pair))


def _rank(table: Table, pair: Point) -> tuple[bool, bool, bool]:
    unit = position_unit_in(pair.x)
    return unit not in ("px", None), "fix" in pair.x, unit is None and not re.search("gaze|por|pog", pair.x)


def _loss_flag(table: Table, eye: str) -> Flag | None:
    side = f"({eye}|{eye[0]})(eye)?" if eye else ""
    column = table.find(f"{side}(is|gaze|gazepoint)?valid(ity)? | valid(ity)?{side} | (is)?valid(ity)?")
    if column is None:
        kind = _exact(table, _KIND)
        return Flag(kind, lambda cell: key(cell) in ("blink", "loss")) if kind else None
    # Tobii's codes run from 0, good, to 4, lost; elsewhere 1 is good.
    if table.keys[column].count("validity") and ("4" in table.cells(column) or "1" not in table.cells(column)):
        return Flag(table.keys[column], lambda cell: cell[:1] in ("2", "3", "4") or (is_false(cell) and cell[0] != "0"))
    return Flag(table.keys[column], is_false)


def _lists_events(table: Table, time: str, length: str) -> bool:
    """A duration beside each sample repeats for as long as its fixation lasts."""
    if not length or table.has(_START) or not time:
        return bool(length) and (bool(time) or "fix" in "".join(table.keys))
    steps, lengths = np.diff(table.glimpse(table.keys.index(time))), table.glimpse(table.keys.index(length))
    if len(steps) < 2 or len(lengths) < 3:
        return len(lengths) > len(steps) / 2
    repeats = np.mean(np.diff(lengths) == 0) > 0.5 or len(lengths) < len(steps) / 4
    step = float(np.median(steps))
    return not repeats or (step >= float(np.median(lengths)) / 2 and not unit_giving(step, SAMPLE_STEP_MS))


def by_names(table: Table) -> Layout:
    """What the header's names suggest, however little."""
    time, duration, end = _exact(table, f"{_START} | {_TIME}"), _exact(table, DURATION), _exact(table, _END)
    events = _lists_events(table, time, duration or end)
    pairs = _pairs(table)
    if events:
        pairs.sort(key=lambda pair: "fix" not in pair.x)
    best = [pair for pair in pairs if _rank(table, pair) == _rank(table, pairs[0])]
    points = [Point(each.x, each.y, each.eye, _loss_flag(table, each.eye)) for each in best]
    kind = table.find(_KIND)
    has_kinds = kind is not None and any(kind_of(cell) != NO_KIND for cell in set(table.cells(kind)))
    unit = position_unit_in(table.names[table.keys.index(best[0].x)]) if best else None
    return Layout(
        FORMAT,
        "",
        time if events else _exact(table, _TIME),
        tuple(points),
        duration=duration if events else "",
        end=end if events and not duration else "",
        position_unit=None if unit == "px" else unit,
        participant=_exact(table, PARTICIPANT),
        stimulus=_exact(table, STIMULUS),
        trial=_TRIAL,
        sections=("visit|session", "(block|run)(id|no|nr)?"),
        kind=_exact(table, _KIND) if has_kinds or (events and table.has("kind|eventtype")) else "",
        eye="eye" if events else "",
    )


def check_clear(table: Table, layout: Layout, mapping: ColumnMapping) -> None:
    if not layout.points:
        raise Doubt("has no header row" if not table.header else "has no columns that are clearly gaze x and y")
    if not (layout.time or layout.rate_hz or layout.duration):
        raise Doubt("has no time column, and no sampling rate was given")
    if len({point.eye for point in layout.points}) < len(layout.points):
        raise Doubt("has several pairs of columns that could be the gaze")
    if layout.position_unit in ("deg", "mm") and not mapping.origin:
        raise Doubt("gives positions in degrees or millimetres, and does not say where on the screen zero is")
    width = len(table.names)
    if table.dialect.delimiter == "," and sum(any(row[width:]) for row in table.rows) > len(table.rows) / 2:
        raise Doubt("has more cells in its rows than columns in its header, as when commas are also decimal marks")
