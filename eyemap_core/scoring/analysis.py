"""From a visit to its measures and its score."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..measures import measure_visit
from ..records import Analysis, Geometry, Protocol, Score, Visit


def analyze(
    visit: Visit,
    model: None,
    *,
    protocol: Protocol | None = None,
    geometry: Geometry = Geometry(),
    corrections: Sequence[Any] = (),
    demonstrate: bool = False,
    details: Mapping[str, str | float] = {},
) -> Analysis:
    measured = measure_visit(visit, protocol or Protocol(), geometry=geometry, corrections=corrections)
    return Analysis(measured, Score(reason="No model was chosen."))
