"""A target damages a good input, gives it to EyeMap and asserts what must hold. Its seed decides the damage."""

import random
import warnings

from eyemap_core.records import EyeMapError
from tests.fuzz.cohorts import cohort
from tests.fuzz.recordings import archives, eyelink, smi, tables
from tests.fuzz.stores import backup, bundle

TARGETS = {each.__name__: each for each in (smi, eyelink, tables, archives, cohort, bundle, backup)}


def is_accepted(target, seed, folder):
    """False for a refusal. Any other exception, or a warning, is a fault."""
    with warnings.catch_warnings(action="error"):
        try:
            TARGETS[target](random.Random(seed), folder)
        except EyeMapError as refusal:
            assert len(str(refusal)) > 30, refusal
            return False
    return True
