"""A new model against the one in use."""

import numpy as np

from ...scoring.evaluation import Evaluation
from .auc import Ranking
from .findings import in_words, with_interval
from .tables import Row, scores

FEWEST_SHARED = 10


def side_by_side(evaluations: dict[str, Evaluation]) -> list[Row]:
    return [
        {"Model": name, "People": f"{each.n_controls} {each.groups.control}, {each.n_cases} {each.groups.case}"}
        | scores(each.fused)
        for name, each in evaluations.items()
    ]


def verdict(new: Evaluation, active: Evaluation) -> str:
    """Only people whom both models were tested on, with the same label, can say which is better."""
    own, theirs = (dict(zip(_labelled(each), each.fused.probabilities, strict=True)) for each in (new, active))
    shared = [person for person in own if person in theirs]
    is_case = np.array([label for _, label in shared], bool)
    if min(is_case.sum(), (~is_case).sum()) < FEWEST_SHARED:
        return "Too few filed patients were in both cohorts, so a difference may be due to the people, not the models."
    first, second = (Ranking.of(np.array([[each[person] for person in shared]]), is_case) for each in (own, theirs))
    gain = first.gain_over(second)
    return (
        f"On the {len(shared)} people in both cohorts, this model is {in_words(gain)} the active one: "
        f"the difference in AUC is {with_interval(gain, '+')}."
    )


def _labelled(evaluation: Evaluation) -> list[tuple[str, bool]]:
    return [(person.id, person.is_case) for person in evaluation.people]
