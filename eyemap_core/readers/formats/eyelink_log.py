"""The lines of an ASC file that are not samples, followed in order to learn each recording block's setting."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from statistics import fmean

import numpy as np

from ...records import Kind, ReadError, Recording
from ..cells import key
from ..facts import geometry_from, parse_date
from ..joined import JOINED
from ..naming import Hints, stimulus_name
from ..units import LARGEST_TIME
from .plain import STIMULUS

_EVENT_PLACES = {"EFIX": (Kind.FIXATION, 5), "ESACC": (Kind.SACCADE, 7), "EBLINK": (Kind.BLINK, 0)}
_MESSAGE = re.compile(r"MSG\s+(\d{1,15}(?:\.\d+)?)\s+(?:(-?\d{1,9})\s+(?=\S))?(.*)")
_VALIDATION = re.compile(r"!CAL VALIDATION \S+ \S+ (LEFT|RIGHT)\s+\w+ ERROR (\d+\.\d+) avg")
_IMAGE = re.compile(r"!V IMGLOAD \w+ (.+?\.\w{3,4})(\s+-?\d[\d\s.-]*)?$")
_SAME_MOMENT_MS = 250


@dataclass(frozen=True)
class Part:
    onset_ms: float
    stimulus: str = ""
    number: str = ""


@dataclass
class Block:
    """From START to END. `marks` are the messages within it that announce a trial or a stimulus."""

    opening: Part
    first_row: int
    eyes: tuple[str, ...]
    recording: Recording
    corners: tuple[float, ...]
    end_row: int = 0
    samples_in_pixels: bool = True
    events_in_pixels: bool = True
    events: dict[str, list[tuple[float, ...]]] = field(default_factory=lambda: defaultdict(list))
    marks: list[Part] = field(default_factory=list)

    def parts(self, end_ms: float) -> list[Part]:
        """Marks that come together are one. Those sent as the block closes only name what went before."""
        parts = [self.opening]
        for mark in self.marks:
            last = parts[-1]
            if last.onset_ms + _SAME_MOMENT_MS < mark.onset_ms < end_ms - _SAME_MOMENT_MS:
                parts.append(replace(mark, number=mark.number or last.number))
            else:
                parts[-1] = Part(last.onset_ms, last.stimulus or mark.stimulus, last.number or mark.number)
        return parts


class Log:
    def __init__(self, name: str, hints: Hints) -> None:
        self.blocks: list[Block] = []
        self._hints = hints
        self._open: Block | None = None
        self._coming = Part(0)
        self._marked_row = 0
        self._recording = Recording(name, tracker="EyeLink")
        self._corners: tuple[float, ...] = (0, 0, 0, 0)
        self._errors_deg: dict[str, float] = {}
        self._headings: set[str] = set()

    @property
    def two_eyes(self) -> bool:
        return bool(self._open and len(self._open.eyes) == 2)

    def read(self, row: int, line: str) -> None:
        """`row` is the number of samples before the line. A damaged line is passed over."""
        if line.startswith(("SFIX", "SSACC", "SBLINK")):
            return
        words = line.split()
        with suppress(ValueError, IndexError):
            if words[0] in _EVENT_PLACES:
                self._event(words)
            elif found := _MESSAGE.match(line):
                self._marked_row = row if found[3].startswith("TRIALID") else self._marked_row
                self._message(float(found[1]) - int(found[2] or 0), found[3].strip())
            elif words[0] == "START":
                self._start(row, words)
            elif words[0] == "END":
                self.close(row)
            elif words[0] in ("SAMPLES", "EVENTS") and self._open:
                self._announce(self._open, words)
            elif line.startswith(("** CONVERTED FROM", "** DATE:")):
                self._heading(" ".join(words))

    def close(self, row: int) -> None:
        if self._open:
            self._open.end_row, self._open = row, None

    def _heading(self, line: str) -> None:
        if self.blocks and line not in self._headings:
            raise ReadError(f"has the header of another EDF file after its first trial, {JOINED}")
        self._headings.add(line)
        if line.startswith("** DATE:"):
            self._recording = replace(self._recording, date=parse_date(line))

    def _start(self, row: int, words: list[str]) -> None:
        if self._open and self._open.marks and self._open.marks[-1].number and self._marked_row == row:
            self._coming = self._open.marks.pop()  # The last block had no END, and this announced the new one.
        self.close(row)
        error_deg = fmean(self._errors_deg.values()) if self._errors_deg else None
        recording = replace(self._recording, calibration_error_deg=error_deg)
        opening = replace(self._coming, onset_ms=max(0.0, float(words[1])))
        self._open, self._coming = Block(opening, row, _eyes(words), recording, self._corners), Part(0)
        self.blocks.append(self._open)

    def _announce(self, block: Block, words: list[str]) -> None:
        if words[0] == "SAMPLES":
            block.eyes, block.samples_in_pixels = _eyes(words), words[1] == "GAZE"
        else:
            block.events_in_pixels = words[1] == "GAZE"
        if 0 < (rate_hz := float(words[words.index("RATE") + 1])) < np.inf:
            block.recording = replace(block.recording, nominal_rate_hz=rate_hz)

    def _event(self, words: list[str]) -> None:
        kind, place = _EVENT_PLACES[words[0]]
        x, y = (float(words[at]) if place and words[at] != "." else np.nan for at in (place, place + 1))
        start, duration = float(words[2]), float(words[4])
        if self.blocks and 0 <= duration <= start < LARGEST_TIME:
            self.blocks[-1].events[words[1]].append((start, duration, x, y, kind))

    def _message(self, time_ms: float, text: str) -> None:
        name, _, rest = text.partition(" ")
        if name in ("GAZE_COORDS", "DISPLAY_COORDS"):
            self._screen(rest)
        elif name == "TRIALID":
            self._mark(Part(time_ms, self._hints.stimulus_in(rest), rest.strip() or str(len(self.blocks))))
        elif found := _VALIDATION.match(text):
            self._errors_deg[found[1]] = float(found[2])
        elif found := _IMAGE.match(text):
            self._mark(Part(time_ms, stimulus_name(found[1])))
        elif text.startswith("!V TRIAL_VAR "):
            _, _, variable, value = text.split(None, 3)
            if self.blocks and re.fullmatch(STIMULUS.replace(" ", ""), key(variable)):
                self._name_last(stimulus_name(value))
        elif not text.startswith("!") and (stimulus := self._hints.stimulus_in(text)):
            self._mark(Part(time_ms, stimulus))

    def _screen(self, figures: str) -> None:
        left, top, right, bottom = map(float, figures.replace("=", " ").replace(",", " ").split())
        geometry = geometry_from(width_px=right - left, height_px=abs(bottom - top))
        self._corners, self._recording = (left, top, right, bottom), replace(self._recording, geometry=geometry)
        if self._open:
            self._open.corners, self._open.recording = self._corners, replace(self._open.recording, geometry=geometry)

    def _mark(self, mark: Part) -> None:
        """Between blocks, a picture belongs to the last numbered trial until the next one is announced."""
        if self._open:
            self._open.marks.append(mark)
        elif mark.number:
            self._coming = mark
        elif self.blocks and self.blocks[-1].opening.number and not self._coming.number:
            self._name_last(mark.stimulus)
        else:
            self._coming = replace(self._coming, stimulus=mark.stimulus)

    def _name_last(self, stimulus: str) -> None:
        if self._coming.number:
            self._coming = replace(self._coming, stimulus=self._coming.stimulus or stimulus)
        elif not any(part.stimulus for part in (self.blocks[-1].opening, *self.blocks[-1].marks)):
            self.blocks[-1].opening = replace(self.blocks[-1].opening, stimulus=stimulus)


def _eyes(words: list[str]) -> tuple[str, ...]:
    return tuple(eye for eye in ("left", "right") if eye.upper() in words) or ("left",)
