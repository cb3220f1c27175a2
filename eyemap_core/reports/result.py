"""A visit's result as JSON and CSV."""

import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from .. import __version__
from ..measures import MEASURES
from ..records import VIEW_TITLES, Analysis, MeasuredTrial, MeasuredVisit, Score
from . import wording
from .spreadsheet import csv_bytes

if TYPE_CHECKING:
    from ..scoring.reference import Standing

RESULT_FORMAT = 1
WHOLE_VISIT = "(visit)"


def result_dict(analysis: Analysis, standings: Mapping[str, "Standing"] = {}) -> dict[str, Any]:
    """Everything that was found, and how. The person is named under "participant" only; missing numbers are None."""
    measured, visit = analysis.measured, analysis.measured.visit
    result = {
        "format": RESULT_FORMAT,
        "eyemap": __version__,
        "participant": visit.participant,
        "date": visit.date and visit.date.isoformat(),
        "simulated": visit.simulated,
        "notice": " ".join(filter(None, [wording.stamp(analysis), wording.RESEARCH_ONLY])),
        "score": _score(analysis.score),
        "model": analysis.model and asdict(analysis.model),
        "settings": asdict(measured.settings),
        "corrections": [asdict(correction) for correction in measured.corrections],
        **_findings(measured),
        "against_controls": {
            key: {"value": each.value, "median": each.median, "n": len(each.controls), "standing": each.words}
            for key, each in standings.items()
        },
        "trials": [_trial(trial) for trial in measured.trials],
    }
    return json.loads(json.dumps(result), parse_constant=lambda _: None)


def _score(score: Score) -> dict[str, Any]:
    status = "not scored" if score.fused is None else "scored"
    return {"status": status, "result": wording.headline(score), **asdict(score)}


def _findings(measured: MeasuredVisit | MeasuredTrial) -> dict[str, Any]:
    return {
        "quality": asdict(measured.quality),
        "measures": dict(measured.measures),
        "unavailable": dict(measured.unavailable),
    }


def _trial(trial: MeasuredTrial) -> dict[str, Any]:
    reached_ms = trial.trail.reached_ms.tolist() if trial.trail else None
    return {
        "stimulus": trial.stimulus.name,
        "screen": asdict(trial.screen),
        **_findings(trial),
        "reached_ms": reached_ms,
    }


def result_json(analysis: Analysis, standings: Mapping[str, "Standing"] = {}) -> bytes:
    return json.dumps(result_dict(analysis, standings), indent=2, ensure_ascii=False).encode()


def result_csv(analysis: Analysis) -> bytes:
    """One row per number: the probabilities, then each measure for the visit and for each trial."""
    header = ("participant", "trial", "stimulus", "key", "title", "value", "unit", "note")
    return csv_bytes([header, *((analysis.measured.visit.participant, *row) for row in _rows(analysis))])


def _rows(analysis: Analysis) -> Iterator[tuple[object, ...]]:
    score, measured, stamp = analysis.score, analysis.measured, wording.stamp(analysis)
    of_case = f"probability of {score.groups.case}"
    note = " ".join(filter(None, [stamp, f"{wording.headline(score)}.", score.reason, *wording.caveats(score)]))
    yield None, WHOLE_VISIT, "fused", "Fused", score.fused, of_case, note
    for each in score.streams:
        key = each.view if each.weight else f"{each.view}: {each.classifier}"
        yield None, WHOLE_VISIT, key, f"{VIEW_TITLES[each.view]} ({each.classifier})", each.probability, of_case, stamp
    parts: list[tuple[int | None, str, MeasuredVisit | MeasuredTrial]] = [(None, WHOLE_VISIT, measured)]
    parts += [(number, trial.stimulus.name, trial) for number, trial in enumerate(measured.trials, 1)]
    for number, stimulus, part in parts:
        yield number, stimulus, "quality", "Quality", str(part.quality.verdict), "", " ".join(part.quality.reasons)
        for key, measure in MEASURES.items():
            value = part.measures.get(key, math.nan)
            yield number, stimulus, key, measure.title, value, measure.unit, part.unavailable.get(key, "")
