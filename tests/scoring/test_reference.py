from dataclasses import replace

import numpy as np
import pytest

from eyemap_core.cohorts.simulator import simulate_cohort
from eyemap_core.measures import MEASURES, measure_visit
from eyemap_core.records import BundleError
from eyemap_core.scoring.reference import Control, Reference, Standing, load_reference, save_reference, standings

KEY = "viewing_time_s"
COHORT = simulate_cohort(1, 7)


@pytest.fixture(scope="module")
def visits():
    ordered = sorted(COHORT.participants, key=lambda each: not each.is_case)
    return [(each, [measure_visit(each.visits[0], COHORT.protocol)]) for each in ordered]


@pytest.fixture
def patient(visits):
    """Viewing times of 10, 20 and 30 s."""
    visit = visits[0][1][0]
    trials = [replace(trial, measures={KEY: 10.0 * number}) for number, trial in enumerate(visit.trials, 1)]
    return replace(visit, trials=tuple(trials), measures={KEY: 20.0})


def controls(patient, rows, ages=None):
    names = [trial.stimulus.name for trial in patient.trials]
    return Reference(
        tuple(
            Control.listed(
                f"C{n}", ages and ages[n], {}, [(name, {KEY: v}) for name, v in zip(names, row, strict=True)]
            )
            for n, row in enumerate(rows)
        )
    )


@pytest.mark.parametrize(
    ("value", "values", "words", "unusual"),
    [
        (10.5, range(12), "longer than 11 of 12", False),
        (-1, range(12), "shorter than all 12", True),
        (3, [3] * 6, "the same as all 6", False),
        (3, [3, 3, 3, 3, 2], "the same as 4 of 5", False),
        (99, range(20), "98th percentile of 20", True),
        (20.5, range(99), "22nd percentile of 99", False),
    ],
)
def test_a_standing_in_words(value, values, words, unusual):
    standing = Standing(replace(MEASURES[KEY], more="longer", less="shorter"), value, np.array(values, float))
    assert (standing.words, standing.unusual) == (words, unusual)


def test_nobody_is_their_own_control_under_any_id(visits):
    reference = Reference.of(visits[1:])
    participant, (visit,) = visits[1]
    rekeyed = reference.renamed({control.id: f"key-{control.id}" for control in reference.controls})
    stranger = visits[0][1][0]
    assert len(standings(stranger, reference)[KEY].controls) == 7
    assert len(standings(visit, rekeyed)[KEY].controls) == 6
    assert len(standings(stranger, reference, ids=[participant.id])[KEY].controls) == 6
    assert rekeyed.others(visit).heatmap(visit.trials[0].stimulus.name)[1] == 6


def test_a_visit_that_lacks_a_stimulus_is_compared_on_the_others_only(patient):
    reference = controls(patient, [(11, 21, 90)] * 6)
    standing = standings(replace(patient, trials=patient.trials[:2]), reference)[KEY]
    assert (standing.value, standing.median, standing.n_above) == (15, 16, 6)
    assert standings(patient, reference, trial=patient.trials[2])[KEY].median == 90


def test_a_control_who_lacks_the_hardest_stimulus_does_not_look_quick(patient):
    reference = controls(patient, [(9, 18, 90)] * 5 + [(9, 18, None)])
    assert standings(patient, reference)[KEY].controls == pytest.approx([39] * 6)


def test_too_few_controls_give_no_standing(patient):
    assert standings(patient, controls(patient, [(1, 2, 3)] * 4)) == standings(patient, Reference()) == {}


def test_age_is_allowed_for_only_within_the_ages_seen(patient):
    ages = np.linspace(40, 80, 30)
    reference = controls(patient, [[15 * 1.02 ** (age - 60)] * 3 for age in ages], ages.tolist())
    assert standings(patient, reference, age=78)[KEY].controls == pytest.approx([15 * 1.02**18] * 30)
    assert (
        standings(patient, reference, age=78)[KEY].percentile < 5 < 80 < standings(patient, reference)[KEY].percentile
    )
    assert standings(patient, reference, age=90)[KEY].adjusted_to_age is None
    assert standings(patient, Reference(reference.controls[::2]), age=60)[KEY].adjusted_to_age is None


def test_a_reference_survives_saving(visits, tmp_path):
    assert load_reference(tmp_path).controls == ()
    reference = Reference.of(visits[1:])
    save_reference(reference, tmp_path)
    loaded, name = load_reference(tmp_path), COHORT.protocol.stimuli[0].name
    assert [(c.id, c.age, c.measures) for c in loaded.controls] == [
        (c.id, c.age, c.measures) for c in reference.controls
    ]
    assert loaded.heatmap(name)[0] == pytest.approx(reference.heatmap(name)[0], abs=1e-3)
    (tmp_path / "reference.npz").write_bytes(b"PK\x03\x04")
    with pytest.raises(BundleError, match="damaged"):
        load_reference(tmp_path)
