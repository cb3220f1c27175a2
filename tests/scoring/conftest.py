from dataclasses import replace

import pytest

from eyemap_core.cohorts.simulator import simulate_cohort
from eyemap_core.training import train
from tests.training.quick import quick, recorded


@pytest.fixture(scope="package")
def clinic():
    """Simulated people without the mark, who stand in for real ones."""
    cohort = simulate_cohort(14, 10, seed=1, effect=3)
    people = (recorded(each, simulated=False, tracker="Hi-Speed") for each in cohort.participants)
    return replace(cohort, participants=tuple(people))


@pytest.fixture(scope="package")
def bundle(clinic, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    train(clinic, folder, quick())
    return folder
