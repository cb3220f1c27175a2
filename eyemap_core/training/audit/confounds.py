"""How well one circumstance of recording, alone, tells the groups apart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...records import Bools, Groups, first_few
from .profile import MOST_NAMED, Profile

MOST_LEVELS_NAMED = 6


@dataclass(frozen=True)
class Confound:
    """`breakdown` says who had which value."""

    name: str
    auc: float
    breakdown: str


def confounds(profiles: Sequence[Profile], groups: Groups) -> tuple[Confound, ...]:
    is_case = np.array([profile.is_case for profile in profiles])
    if is_case.all() or not is_case.any():
        return ()
    sources = [{"site": profile.person.site, **profile.sources} for profile in profiles]
    found = []
    for name in dict.fromkeys(name for each in sources for name in each):
        values = np.array([each.get(name) or "not stated" for each in sources])
        if len(np.unique(values)) > 1:
            found.append(Confound(name, _auc(values, is_case), _breakdown(values, profiles, groups)))
    return tuple(found)


def _auc(values: NDArray[np.generic], is_case: Bools) -> float:
    """Each case-control pair is ranked by the share of cases among the other people with the same value.

    Leaving the pair out keeps a value that is nearly everyone's own, such as a serial number, from looking perfect.
    Numbers are also ranked as they are, which finds sizes that all differ but are larger in one group.
    """
    _, level = np.unique(values, return_inverse=True)
    cases, controls = (np.bincount(level, group) for group in (is_case, ~is_case))
    prior = is_case.mean()
    as_case, as_control = (cases - 1 + prior) / (cases + controls), (cases + prior) / (cases + controls)
    wins = np.sign((as_case[:, None] - as_control).round(9))
    np.fill_diagonal(wins, 0)
    pairs = cases.sum() * controls.sum()
    margin = cases @ wins @ controls
    if np.issubdtype(values.dtype, np.number):
        margin = max(margin, abs(cases @ controls.cumsum() - controls @ cases.cumsum()))
    return float((pairs + margin) / (2 * pairs))


def _breakdown(values: NDArray[np.generic], profiles: Sequence[Profile], groups: Groups) -> str:
    levels, counts = np.unique(values, return_counts=True)
    sentences = []
    for level in levels[np.argsort(-counts, kind="stable")[:MOST_LEVELS_NAMED]]:
        here = [profile for profile, value in zip(profiles, values, strict=True) if value == level]
        members = {is_case: [each.id for each in here if each.is_case == is_case] for is_case in (False, True)}
        parts = [
            f"{len(ids)} {groups.name(is_case)} ({first_few(ids, MOST_NAMED)})"
            for is_case, ids in members.items()
            if ids
        ]
        sentences.append(f"“{level}”: {' and '.join(parts)}.")
    return " ".join(sentences)
