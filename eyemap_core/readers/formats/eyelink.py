"""EyeLink ASC: recording blocks of samples, with events and messages between them."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...records import Events, Floats, ReadError, Samples, Trial
from ..columns import Columns, Request, load_columns
from ..dialect import Dialect
from ..naming import Hints
from ..table import CUT_SHORT
from ..text import Text
from ..trials import better_eye, named, samples_of, shifted
from ..units import mask_loss
from .eyelink_log import Block, Log

_SIGNS = re.compile(r"\*\* (CONVERTED FROM|TYPE: EDF|SOURCE: EYELINK)|(MSG|START|EFIX [LR]|SFIX [LR])[\t ]+\d")
_BARE_SAMPLE = re.compile(r"\d+(\.\d)?(\t +-?[\d.]+){3,7}\t[.ICR]{3}([.CR]{2})?\s*")
_LOGGED = np.frombuffer(b"*MES", np.uint8)


def is_asc(text: Text) -> bool:
    return any(map(_SIGNS.match, text.head[:200])) or bool(_BARE_SAMPLE.fullmatch(text.head[0]))


def read_asc(text: Text, hints: Hints) -> list[Trial]:
    log = Log(text.source.name, hints)
    if bare := _BARE_SAMPLE.fullmatch(text.head[0]):
        log.read(0, "START 0 LEFT RIGHT" if bare[3] else "START 0 LEFT")
    columns = load_columns(_sample_lines(text, log))
    log.close(columns.size)
    if not log.blocks:
        raise ReadError("has no START line, so nothing was recorded or it was cut short. Convert the EDF file again.")
    if not any(block.samples_in_pixels or block.events_in_pixels for block in log.blocks):
        raise ReadError("gives HREF or pupil positions, not pixels. Convert the EDF file again with gaze positions.")
    trials = [each for block in log.blocks for each in _trials(block, columns)]
    if any(trial.samples for trial, _ in trials):
        trials = [each for each in trials if each[0].samples]
    return named([trial for trial, _ in trials], [number for _, number in trials])


def _sample_lines(text: Text, log: Log) -> Iterator[tuple[bytes, Request]]:
    """The lines that begin with a digit. The few others go to the log, with the number of samples before them."""
    count = 0
    for block in text.blocks():
        characters = np.frombuffer(block, np.uint8)
        edges = np.append(0, np.flatnonzero(characters == ord("\n")) + 1)
        if edges[-1] < len(block):
            if block[:1].isdigit() and len(block.split()) < 4:
                raise ReadError(CUT_SHORT)
            edges = np.append(edges, len(block))
        initials = characters[edges[:-1]]
        others = np.flatnonzero(initials - ord("0") > 9)
        starts, ends = edges[others], edges[others + 1]
        before = count + others - np.arange(len(others))
        wanted = np.isin(initials[others], _LOGGED)
        two_eyes = log.two_eyes
        for row, start, end in zip(*(each[wanted].tolist() for each in (before, starts, ends)), strict=True):
            log.read(row, block[start:end].decode(errors="replace"))
            two_eyes |= log.two_eyes
        count += len(initials) - len(others)
        view = memoryview(block)
        runs = zip([0, *ends.tolist()], [*starts.tolist(), len(block)], strict=True)
        lines = b"".join([view[start:end] for start, end in runs if start < end])
        dialect = Dialect() if b"\t" in lines[-200:] else Dialect(gap=r"\s+")
        yield lines, Request(dialect, (0, 1, 2, 4, 5) if two_eyes else (0, 1, 2))


def _trials(block: Block, columns: Columns) -> Iterator[tuple[Trial, str]]:
    """Each trial in the block, with its number."""
    time, eyes = _gaze(block, columns)
    events = _events(block)
    recording = replace(block.recording, format="EyeLink ASC" if len(time) else "EyeLink ASC, events only")
    parts = block.parts(float(time[-1]) if len(time) else np.inf)
    onsets = np.array([part.onset_ms for part in parts[1:]])
    rows = [0, *np.searchsorted(time, onsets).tolist(), len(time)]
    for index, part in enumerate(parts):
        own = events[np.searchsorted(onsets, events.start_ms + events.duration_ms / 2) == index] if events else None
        samples: Samples | None = None
        origin = part.onset_ms
        if rows[index] < rows[index + 1]:
            samples, origin = samples_of(time, eyes, slice(rows[index], rows[index + 1]))[0], time[rows[index]]
        if (own := _from(own, origin)) or samples:
            yield Trial("", part.stimulus, samples, own, recording), part.number


def _from(events: Events | None, origin_ms: float) -> Events | None:
    """On the trial's clock. An event that began before the trial is cut at its start, or dropped if it also ended."""
    if not (events := events and shifted(events[events.end_ms > origin_ms], origin_ms)):
        return None
    early = np.minimum(events.start_ms, 0)
    return replace(events, start_ms=events.start_ms - early, duration_ms=events.duration_ms + early)


def _gaze(block: Block, columns: Columns) -> tuple[Floats, dict[str, tuple[Floats, Floats]]]:
    if not (block.samples_in_pixels and block.first_row < block.end_row):
        return np.empty(0), {}
    numbers = {place: values[block.first_row : block.end_row] for place, values in columns.numbers.items()}
    if not (timed := np.isfinite(numbers[0])).all():
        numbers = {place: values[timed] for place, values in numbers.items()}
    places = zip(block.eyes, (1, 4), strict=False)
    eyes = {eye: _on_screen(numbers[place], numbers[place + 1], block) for eye, place in places if place in numbers}
    time = numbers[0]
    if block.recording.nominal_rate_hz == 2000:
        time[1:][time[1:] == time[:-1]] += 0.5
    return time, eyes


def _on_screen(x: Floats, y: Floats, block: Block) -> tuple[Floats, Floats]:
    """Experiments may put zero at the centre, and let y grow upwards."""
    mask_loss(x, y)
    left, top, _, bottom = block.corners
    if (left, top) == (0, 0):
        return x, y
    return x - left, y - top if top <= bottom else top - y


def _events(block: Block) -> Events | None:
    if not (block.events_in_pixels and block.events):
        return None
    eyes = (np.array(rows).T for rows in block.events.values())
    return better_eye(
        [Events.listed(start, length, *_on_screen(x, y, block), kind) for start, length, x, y, kind in eyes]
    )
