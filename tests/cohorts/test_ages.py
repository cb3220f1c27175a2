import math

from eyemap_core.cohorts.study import age_or_nan
from eyemap_core.records import Participant


def test_a_code_for_an_unknown_age_is_no_age_in_the_study_table():
    known, *unknown = (age_or_nan(Participant("p", True, (), {"age": age})) for age in (61.0, 999.0, -1.0, "n/a"))
    assert known == 61
    assert all(map(math.isnan, unknown))
