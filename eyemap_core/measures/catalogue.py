"""Every measure, and their values for a trial."""

import math

from .definition import Measure, Need
from .gaze import Gaze
from .scanpath import AREAS, FIXATIONS, SCANPATH

TOPICS = (FIXATIONS, SCANPATH, AREAS)
MEASURES: dict[str, Measure] = {measure.key: measure for topic in TOPICS for measure in topic.measures}


def evaluate(gaze: Gaze) -> tuple[dict[str, float], dict[str, str]]:
    """Every measure's value, and the reason for each that is NaN."""
    values, unavailable = dict.fromkeys(MEASURES, math.nan), {}
    met: dict[Need, bool] = {}
    for key, measure in MEASURES.items():
        for need in measure.needs:
            if need not in met:
                met[need] = need.met(gaze)
            if not met[need]:
                unavailable[key] = f"Needs {need.words}."
                break
        else:
            value = float(measure.compute(gaze))
            if math.isfinite(value):
                values[key] = value
            else:
                unavailable[key] = "The trial holds too little gaze for it."
    return values, unavailable
