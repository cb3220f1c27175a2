"""SMI event text, from the Event Detector or BeGaze: several tables that share one body."""

import re
from collections import defaultdict

import numpy as np

from ...records import Events, Floats, Kind, ReadError, Trial
from ..cells import key, number
from ..dialect import Dialect
from ..facts import describe, fact, preamble_facts
from ..joined import check_one_subject
from ..naming import Hints, stimulus_name
from ..table import CUT_SHORT
from ..text import Text
from ..trials import better_eye, kind_of, named, shifted
from ..units import LARGEST_TIME, mask_loss

_ROW = re.compile(r"(Fixation|Saccade|Blink) ([LRB])\b|User ?Event\b", re.IGNORECASE)
_SIGNS = re.compile(r'"?Table Header for|Fixation [LRB](\W+\d+){5}')
_SEPARATOR = re.compile(r"\t|;|,| {2,}")
_USUAL_PLACES = {Kind.FIXATION: (6, 7), Kind.SACCADE: (8, 9)}
_POSITION_NAMES = {Kind.FIXATION: ("locationx", "locationy"), Kind.SACCADE: ("endlocx", "endlocy")}


def is_smi_events(text: Text) -> bool:
    return any(map(_SIGNS.match, text.head[:80]))


def _cells(line: str) -> list[str]:
    """Tabs may have become runs of spaces; the row's type has a single one."""
    first = _SEPARATOR.search(line[:20])
    separator = " (?![LRB] )" if not first else " {2,}" if first[0].startswith(" ") else first[0]
    return [cell.strip(' "') for cell in re.split(separator, line.strip())]


def read_smi_events(text: Text, hints: Hints) -> list[Trial]:
    check_one_subject(text)
    lines = text.whole().split("\n")
    header_end = next((at for at, line in enumerate(lines) if _SIGNS.match(line)), 0)
    facts = preamble_facts(lines[:header_end], Dialect())
    facts = {name: value.strip(",; ") for name, value in facts.items()}
    recording = describe(facts, text.source.name, "SMI event text", "SMI")
    rows, messages = _rows(lines)
    trials, numbers = [], []
    for trial, eyes in rows.items():
        shown = sorted((time, name) for time, message in messages[trial] if (name := hints.stimulus_in(message)))
        events = better_eye([_events(np.array(each)) for each in eyes.values()])
        first = min(row[0] for each in eyes.values() for row in each)
        onsets = [(first, stimulus_name(fact(facts, "stimulus"))), *shown]
        places = np.searchsorted([time for time, _ in shown], events.start_ms + events.duration_ms / 2)
        for place, (onset, name) in enumerate(onsets):
            if len(own := events[places == place]):
                own = shifted(own, min(onset, own.start_ms[0]))
                trials.append(Trial(fact(facts, "subject"), name, events=own, recording=recording))
                numbers.append(trial)
    return named(trials, numbers)


def _rows(lines: list[str]) -> tuple[dict[str, dict[str, list[list[float]]]], dict[str, list[tuple[float, str]]]]:
    """Events by trial and eye, and messages by trial."""
    places = dict(_USUAL_PLACES)
    rows: dict[str, dict[str, list[list[float]]]] = defaultdict(lambda: defaultdict(list))
    messages = defaultdict(list)
    for count, line in enumerate(lines, 1):
        found = _ROW.match(line.lstrip('"'))
        cells = _cells(line) if found or "Event Type" in line[:12] else []
        if not found:
            keys = list(map(key, cells))
            places |= {
                kind: (keys.index(x), keys.index(y)) for kind, (x, y) in _POSITION_NAMES.items() if {x, y} <= {*keys}
            }
        elif not found[1]:
            if len(cells) > 4 and (time := number(cells[3], ".")):
                messages[cells[1]].append((time / 1000, " ".join(cells[4:]).strip()))
        else:
            kind = Kind(kind_of(found[1]))
            wanted = (3, 5, *places.get(kind, ()))
            values = [number(cells[place], ".") if place < len(cells) else None for place in wanted]
            if None in values or not all(0 <= each < LARGEST_TIME for each in values[:2]):  # type: ignore[operator]
                raise ReadError(
                    CUT_SHORT if count == len(lines) else f"has a damaged event in line {count}. Export it again."
                )
            start, duration, x, y = [*values, np.nan, np.nan][:4]
            rows[cells[1]][found[2]].append([start / 1000, duration / 1000, x, y, kind])  # type: ignore[operator,list-item]
    if not rows:
        raise ReadError("lists no events, so it is empty or cut short. Export it again.")
    return rows, messages


def _events(rows: Floats) -> Events:
    start, duration, x, y, kind = rows.T
    mask_loss(x, y)
    return Events.listed(start, duration, x, y, kind)
