"""A simulated person's search along a trail: where the eyes truly were."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from ...measures.alignment import TIME_LIMIT_MS
from ...records import Events, Floats, Kind, Screen, Stimulus
from .people import Person

_ON_ITEM_DEG = 0.9
_NOTICE_DEG = 14.0
_REACH_DEG = 4.0
_MAIN_SEQUENCE_DEG = 7.0
_MINIMUM_JERK_PEAK = 1.875


@dataclass(frozen=True, eq=False)
class Truth:
    """`reached_ms` is when the first fixation on each due target began; it is short if time ran out."""

    events: Events
    reached_ms: Floats

    @property
    def completion_ms(self) -> float:
        return float(self.reached_ms[-1])


class _Eye:
    """Keeps the eye's place, in degrees from the screen's corner, and the list of what it has done."""

    def __init__(self, person: Person, place: Floats, rng: np.random.Generator) -> None:
        self.person, self.place, self.rng = person, place, rng
        self.now_ms = 0.0
        self.rows: list[tuple[float, ...]] = []

    def _do(self, kind: Kind, duration_ms: float, amplitude: float = np.nan, velocity: float = np.nan) -> None:
        self.rows.append((kind, self.now_ms, duration_ms, *self.place, amplitude, velocity))
        self.now_ms += duration_ms

    def _happens(self, per_min: float) -> bool:
        return self.rng.random() < per_min * (self.person.fixation_ms + 50) / 60_000

    def fixate(self, share: float = 1.0) -> None:
        self._do(Kind.FIXATION, max(110, share * self.person.fixation_ms * self.rng.lognormal(0, 0.3)))

    def jump(self, place: Floats) -> None:
        amplitude, self.place = float(np.hypot(*(place - self.place))), place
        if amplitude > 2 and self._happens(self.person.blinks_per_min):
            self._do(Kind.BLINK, self.rng.uniform(110, 260))
        else:
            velocity = self.person.max_velocity_deg_s * (1 - np.exp(-amplitude / _MAIN_SEQUENCE_DEG))
            self._do(Kind.SACCADE, 1000 * _MINIMUM_JERK_PEAK * amplitude / velocity, amplitude, velocity)

    def go_to(self, item: Floats) -> None:
        """A saccade that falls short is followed by a brief fixation and a correction."""
        while True:
            step = item - self.place
            gain = self.rng.normal(self.person.gain, 0.04)
            self.jump(self.place + gain * step + self.rng.normal(0, 0.12 + 0.012 * np.hypot(*step), 2))
            if np.hypot(*(item - self.place)) < _ON_ITEM_DEG:
                return
            self.fixate(0.65)

    def look(self, share: float) -> None:
        """A fixation, now and then broken by a square-wave jerk."""
        self.fixate(share)
        if self._happens(self.person.jerks_per_min):
            away = np.array([self.rng.choice([-1, 1]) * self.rng.uniform(0.7, 1.2), 0])
            for place in (self.place + away, self.place):
                self.jump(place)
                self.fixate(0.8)


def search_trail(person: Person, stimulus: Stimulus, screen: Screen, rng: np.random.Generator) -> Truth:
    """Starting at the screen's centre, inspect items until the due one is found, and so on to the last."""
    px_per_deg = np.array(screen.px_per_deg)
    items = np.array([(target.x_px, target.y_px) for target in stimulus.targets]) / px_per_deg
    eye = _Eye(person, np.array(screen.size_px) / 2 / px_per_deg, rng)
    recent: deque[int] = deque(maxlen=min(6, len(items) - 1))
    reached_ms: list[float] = []
    eye.fixate()
    while len(reached_ms) < len(items) and eye.now_ms < TIME_LIMIT_MS:
        due = len(reached_ms)
        item = _choose(person, items - eye.place, due, recent, rng)
        recent.append(item)
        eye.go_to(items[item])
        if item == due:
            reached_ms.append(eye.now_ms)
            recent.clear()
            recent.append(item)
        eye.look(1.4 if item == due else 0.9)
    kind, start, duration, x, y, amplitude, velocity = np.array(eye.rows).T
    events = Events(kind.astype(np.uint8), start, duration, x * px_per_deg[0], y * px_per_deg[1], amplitude, velocity)
    return Truth(events, np.array(reached_ms))


def _choose(person: Person, steps: Floats, due: int, recent: deque[int], rng: np.random.Generator) -> int:
    """The due item if it is noticed; else a near one, not just seen, more likely unfinished and ahead."""
    distances = np.hypot(*steps.T)
    if rng.random() < person.guidance * np.exp(-distances[due] / _NOTICE_DEG):
        return due
    weights = np.exp(-distances / _REACH_DEG + 0.4 * np.cos(np.arctan2(steps[:, 1], steps[:, 0]) - person.heading_rad))
    weights[:due] *= person.return_weight
    weights[list(recent)] = 0
    return int(rng.choice(len(weights), p=weights / weights.sum()))
