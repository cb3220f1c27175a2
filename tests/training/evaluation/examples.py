"""Evaluations of made-up predictions, so that no test of them has to train."""

import numpy as np

from eyemap_core.records import VIEWS, Groups
from eyemap_core.scoring.evaluation import StreamName
from eyemap_core.training.audit import Audit, Profile
from eyemap_core.training.evaluation import OutOfFold, evaluate

TRIO = [
    StreamName(view=view, classifier=name, weight=1 / 3)
    for view, name in zip(VIEWS, ["CNN", "SVM", "VNet"], strict=True)
]


def profiles(n_cases=28, n_controls=12, slower=0.0, seed=0):
    rng = np.random.default_rng(seed)
    return [
        Profile(
            f"P{number:02}",
            is_case,
            {"age": float(rng.integers(45, 80)), "sex": "FM"[number % 2], "site": ["North", "South"][number % 4 // 2]},
            viewing_s=float(np.exp(4 + 0.2 * (rng.normal() + slower * is_case))),
        )
        for number, is_case in enumerate([True] * n_cases + [False] * n_controls)
    ]


def predictions(people, separations=(2, 2, 2), seed=1):
    rng = np.random.default_rng(seed)
    sign = np.array([person.is_case for person in people]) - 0.5
    streams = {
        stream: 1 / (1 + np.exp(-(apart * sign + rng.normal(size=len(sign)) + rng.normal(0, 0.2, (3, len(sign))))))
        for stream, apart in zip(TRIO, separations, strict=True)
    }
    folds = np.array([np.arange(len(sign)) // step % 5 for step in (1, 2, 3)])
    return OutOfFold(folds, streams, np.mean(list(streams.values()), axis=0), "5-fold cross-validation")


def evaluation(separations=(2, 2, 2), groups=Groups(), people=None, **options):
    people = people or profiles()
    return evaluate(people, predictions(people, separations), Audit(), groups, **options)
