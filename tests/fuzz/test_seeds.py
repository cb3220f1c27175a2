"""The first few seeds of each target. `python -m tests.fuzz` goes on from there."""

import pytest

from tests.fuzz.targets import is_accepted

SEEDS = {"smi": 60, "eyelink": 40, "tables": 120, "archives": 60, "cohort": 40, "bundle": 40, "backup": 12}


@pytest.mark.parametrize("target", SEEDS)
def test_damage_gives_a_sound_result_or_a_refusal(target, tmp_path_factory):
    outcomes = {is_accepted(target, seed, tmp_path_factory.mktemp(target)) for seed in range(SEEDS[target])}
    assert outcomes == {True, False}
