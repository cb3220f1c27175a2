"""Every measure, and their values for a trial."""

import math

from .definition import Measure, Need
from .gaze import Gaze
from .oculomotor import OCULOMOTOR
from .quality import QUALITY
from .scanpath import AREAS, FIXATIONS, SCANPATH
from .trail import TRAIL

TOPICS = (TRAIL, FIXATIONS, SCANPATH, OCULOMOTOR, AREAS, QUALITY)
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
                unavailable[key] = "The gaze in this trial does not determine it."
    return values, unavailable
