"""What a measure is, and what it may need."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from .gaze import Gaze


@dataclass(frozen=True, eq=False)
class Need:
    """Something that a trial must have. `words` completes "Needs ..."."""

    words: str
    met: Callable[[Gaze], bool] = field(repr=False)


@dataclass(frozen=True)
class Measure:
    """`more` and `less` complete "... than controls". Only `behaviour` may be a predictor: the rest is data quality."""

    key: str
    title: str
    unit: str
    definition: str
    needs: tuple[Need, ...]
    topic: str
    behaviour: bool
    more: str
    less: str
    headline: bool
    compute: Callable[[Gaze], float] = field(repr=False)

    def format(self, value: float) -> str:
        """About three significant figures, with the unit."""
        if not math.isfinite(value):
            return "unavailable"
        size = abs(value)
        decimals = 0 if size >= 100 or value == round(value) else 1 if size >= 10 or self.unit == "%" else 2
        space = "" if self.unit in ("", "%") or self.unit.startswith("°") else " "
        return f"{value:.{decimals}f}{space}{self.unit}"


@dataclass
class Topic:
    """Measures that are shown together. The decorated function's name is the key, and its docstring the definition."""

    title: str
    behaviour: bool = True
    measures: list[Measure] = field(default_factory=list)

    def measure(
        self, title: str, unit: str, words: str, *needs: Need, headline: bool = False
    ) -> Callable[[Callable[[Gaze], float]], Callable[[Gaze], float]]:
        """`words` is for more, then less: "longer/shorter"."""

        def define(compute: Callable[[Gaze], float]) -> Callable[[Gaze], float]:
            key, definition = compute.__name__, " ".join((compute.__doc__ or "").split())
            more, less = words.split("/")
            self.measures.append(
                Measure(key, title, unit, definition, needs, self.title, self.behaviour, more, less, headline, compute)
            )
            return compute

        return define


ONE_FIXATION = Need("a fixation", lambda gaze: len(gaze.fixations) > 0)
TWO_FIXATIONS = Need("two fixations", lambda gaze: len(gaze.fixations) > 1)
THREE_FIXATIONS = Need("three fixations", lambda gaze: len(gaze.fixations) > 2)
SAMPLES = Need("raw samples", lambda gaze: gaze.samples.interval_ms > 0)
TIMED = Need("the fixations' start times", lambda gaze: gaze.trial.recording.timed)
TARGETS = Need("a stimulus with known targets", lambda gaze: len(gaze.stimulus.targets) > 1)
