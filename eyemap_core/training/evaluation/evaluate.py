"""Putting a training's out-of-fold predictions, its baselines and its audit together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...records import VIEW_TITLES, Floats, Groups, Ints
from ...scoring.evaluation import FUSED, Comparison, Curve, Evaluation, Permutation, Search, StreamName
from ..audit import Audit, Profile
from .auc import Ranking
from .baselines import baseline_probabilities, baseline_title
from .findings import findings
from .results import result_of


@dataclass(frozen=True, eq=False)
class OutOfFold:
    """Every array is (repeats, people). A person whom a repeat did not test has fold -1 and probability NaN."""

    folds: Ints
    streams: Mapping[StreamName, Floats]
    fused: Floats
    scheme: str


def evaluate(
    profiles: Sequence[Profile],
    predictions: OutOfFold,
    audit: Audit,
    groups: Groups,
    *,
    seed: int = 0,
    simulated: bool = False,
    curves: Mapping[str, Curve] = {},
    searches: Mapping[str, Search] = {},
    permutation: Permutation | None = None,
    left_out: Mapping[str, str] = {},
) -> Evaluation:
    tested = np.flatnonzero(predictions.folds.max(axis=0) >= 0)
    people = tuple(profiles[row].person for row in tested.tolist())
    is_case = np.array([person.is_case for person in people])
    fused = predictions.fused[:, tested]
    ranking = Ranking.of(fused, is_case)

    def compared(title: str, probabilities: Floats) -> Comparison:
        own = probabilities[:, tested]
        return Comparison(other=result_of(title, own, people, seed), gain=ranking.gain_over(Ranking.of(own, is_case)))

    streams = {stream.key: compared(stream.title, each) for stream, each in predictions.streams.items()}
    baselines = baseline_probabilities(profiles, predictions.folds)
    evaluation = Evaluation(
        groups=groups,
        simulated=simulated,
        scheme=predictions.scheme,
        people=people,
        streams=tuple(predictions.streams),
        results={FUSED: result_of(VIEW_TITLES[FUSED], fused, people, seed)}
        | {key: each.other for key, each in streams.items()},
        best_stream=max(streams.values(), key=lambda each: each.other.auc.value),
        baselines={key: compared(baseline_title(key, groups), each) for key, each in baselines.items()},
        overridden=audit.overridden,
        n_left_out=len(left_out),
        curves=dict(curves),
        searches=dict(searches),
        permutation=permutation,
    )
    return evaluation.model_copy(update={"findings": (*findings(evaluation), *audit.notes)})
