import io
from dataclasses import replace

import numpy as np
import pytest
from python_calamine import CalamineWorkbook
from scipy import stats

from eyemap_core.cohorts.differences import compare, correlations, group_table, holm
from eyemap_core.cohorts.simulator import simulate_cohort
from eyemap_core.cohorts.study import Study, measure_cohort, relabelled
from eyemap_core.figures.groups import against_column, mean_map, side_by_side
from eyemap_core.measures import MEASURES
from eyemap_core.records import VIEWS
from eyemap_core.reports.study import study_workbook
from eyemap_core.stimuli import NUMBERS

COUNT = MEASURES["fixation_count"]
IS_CASE = np.arange(40) >= 12
NO_AGES = np.full(40, np.nan)


@pytest.fixture(scope="module")
def study():
    cohort = simulate_cohort(6, 5, stimuli=(NUMBERS,))
    return Study(cohort, measure_cohort(cohort), {cohort.participants[0].id: "=1+1"})


def test_without_ages_the_comparison_is_welchs():
    values = np.random.default_rng(0).normal(IS_CASE, 1 + 2 * IS_CASE)
    row, welch = compare(COUNT, values, IS_CASE, NO_AGES), stats.ttest_ind(values[12:], values[:12], equal_var=False)
    assert not row.age_adjusted and row.p == pytest.approx(welch.pvalue)
    assert (row.difference.low, row.difference.high) == pytest.approx(tuple(welch.confidence_interval()))
    assert compare(COUNT, np.ones(40), IS_CASE, NO_AGES) is None


def test_intervals_cover_the_true_difference_when_age_confounds_it():
    rng, covered, crude = np.random.default_rng(1), 0, 0
    for _ in range(400):
        ages = rng.normal(60 + 6 * IS_CASE, 7)
        values = 2 * ages + 3 * IS_CASE + rng.normal(0, 6 - 3 * IS_CASE)
        adjusted, unadjusted = (compare(COUNT, values, IS_CASE, each).difference for each in (ages, NO_AGES))
        covered += adjusted.low < 3 < adjusted.high
        crude += unadjusted.low < 3 < unadjusted.high
    assert 0.92 < covered / 400 < 0.98 and crude / 400 < 0.6


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])
    assert holm([]) == []


def test_the_person_is_the_unit(study):
    first = study.cohort.participants[0].id
    repeated = Study(study.cohort, {**study.measured, first: study.measured[first] * 5}, {})
    assert [row.p for row in group_table(repeated)] == pytest.approx([row.p for row in group_table(study)])
    unlabelled = Study(relabelled(study.cohort, {first: None}), study.measured, {})
    assert {row.controls.n + row.cases.n for row in group_table(unlabelled) if row.measure is COUNT} == {10}


def test_a_column_that_follows_a_measure_correlates_with_it(study):
    people = tuple(
        replace(each, details={"score": -study.value(each, COUNT.key)}) for each in study.cohort.participants
    )
    scored = Study(replace(study.cohort, participants=people), study.measured, {})
    assert [(each.group, round(each.rho, 6)) for each in correlations(scored, COUNT.key, "score")] == [
        ("HC", -1),
        ("PD", -1),
    ]
    assert [trace.x[0] + trace.y[0] for trace in against_column(scored, COUNT, "score", None).data] == [0, 0]


@pytest.mark.parametrize("view", VIEWS)
def test_the_groups_share_a_scale_and_the_difference_is_theirs(study, view):
    controls, cases = ([study.trials[NUMBERS][each.id] for each in study.members(side)] for side in (False, True))
    left, right, difference = (figure.data[-1] for figure in side_by_side(controls, cases, view, 4))
    if view == "scanpath":
        assert left.marker.cmax == right.marker.cmax
    else:
        assert left.zmax == right.zmax == pytest.approx(max(left.z.max(), right.z.max()))
        assert difference.z == pytest.approx(right.z - left.z, abs=1e-4)
    dwell_s = np.mean([trials[0].events.fixations.duration_ms.sum() / 1000 for trials in cases])
    assert mean_map(cases, "aoi", (4, 4)).sum() == pytest.approx(dwell_s, rel=0.03)


def test_the_workbook_has_every_measure_and_keeps_text_as_text(study):
    book = CalamineWorkbook.from_filelike(io.BytesIO(study_workbook(study)))
    sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}
    for name in ("By participant", "By visit", "By stimulus"):
        header, first, *rest = sheets[name]
        assert set(MEASURES) <= set(header) and len(rest) == 10 and first[0] == "=1+1"
        assert first[header.index(COUNT.key)] == study.value(study.cohort.participants[0], COUNT.key)
    assert len(sheets["Group table"]) == 1 + len(group_table(study))
    assert "simulated" in str(sheets["About"])
