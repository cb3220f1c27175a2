from dataclasses import replace

import numpy as np
import pytest

from eyemap_core.cohorts.simulator import simulate_cohort
from eyemap_core.measures import measure_visit
from eyemap_core.records import CohortError, Events, Groups
from eyemap_core.training.audit import Profile, audit, profile_of

COHORT = simulate_cohort(12, 12)
CASES = [each.id for each in COHORT.participants if each.is_case]


def profiled(participant, change=lambda trial: trial):
    visit = participant.visits[0]
    return profile_of(
        participant, [measure_visit(replace(visit, trials=tuple(map(change, visit.trials))), COHORT.protocol)]
    )


@pytest.fixture(scope="module")
def profiles():
    return [profiled(each) for each in COHORT.participants]


def at_sites(profiles, site):
    return audit([replace(each, details={"site": site(row, each)}) for row, each in enumerate(profiles)], Groups())


def test_a_clean_cohort_passes(profiles):
    checked = at_sites(profiles, lambda row, each: "AB"[row % 2]).enforce()
    assert not checked.stops and not checked.overridden


def test_a_site_confounded_cohort_is_stopped_with_its_people_and_a_remedy(profiles):
    checked = at_sites(profiles, lambda row, each: ["Clinic", "clinic "][row % 2] if each.is_case else "Campus")
    with pytest.raises(CohortError, match=r"Site alone separates the groups \(AUC 1.00\).*Record both") as refusal:
        checked.enforce()
    assert all(name in str(refusal.value) for name in CASES)
    (overridden,) = checked.enforce(override_confounds=True).overridden
    assert CASES[0] not in overridden


def test_a_site_for_each_person_is_no_confound(profiles):
    assert at_sites(profiles, lambda row, each: f"room {row}").confounds[0].auc == 0.5


def test_a_partial_confound_is_noted_and_does_not_stop(profiles):
    checked = at_sites(profiles, lambda row, each: "A" if each.id in CASES[:8] else "B").enforce()
    assert "Site alone partly separates the groups (AUC 0.8" in checked.notes[0]


@pytest.mark.parametrize(
    ("stated", "name"),
    [({"tracker": "RED"}, "Tracker"), ({"nominal_rate_hz": 60}, "Sampling rate"), ({"format": "x"}, "Kind of export")],
)
def test_a_circumstance_of_one_group_stops_training(profiles, stated, name):
    def elsewhere(trial):
        return replace(trial, recording=replace(trial.recording, **stated))

    mixed = [profiled(each, elsewhere) for each in COHORT.participants if each.is_case]
    with pytest.raises(CohortError, match=f"{name} alone"):
        audit(mixed + [each for each in profiles if not each.is_case], Groups()).enforce()


@pytest.mark.parametrize("larger", [True, False])
def test_pictures_that_all_differ_but_are_larger_in_one_group_stop_training(larger):
    people = [Profile(str(row), (row >= 10) == larger, sources={"picture width": 800.0 + row}) for row in range(20)]
    with pytest.raises(CohortError, match=r"Picture width alone separates the groups \(AUC 1.00"):
        audit(people, Groups()).enforce()


def test_a_duplicated_participant_is_stopped_even_if_trimmed_and_rounded(profiles):
    def saved_again(trial):
        kept = trial.events[7:]
        columns = (kept.start_ms - 1234.5, kept.duration_ms, kept.x_px, kept.y_px)
        return replace(trial, events=Events.listed(*np.round(columns, 1)))

    original = COHORT.participants[0]
    copy = profiled(replace(original, id="copy", is_case=not original.is_case), saved_again)
    with pytest.raises(CohortError, match=f"more than one id: {original.id}, copy.*Remove the copy"):
        audit([*profiles, copy], Groups()).enforce(override_confounds=True)


def test_a_small_group_is_stopped_and_cannot_be_overridden(profiles):
    fewer = [each for each in profiles if each.id not in CASES[9:]]
    with pytest.raises(CohortError, match=rf"PD group .* 9 people \({CASES[0]}.*Add 1 more"):
        audit(fewer, Groups()).enforce(override_confounds=True)
    assert len(audit([], Groups()).stops) == 2
