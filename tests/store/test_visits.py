import datetime as dt
from dataclasses import fields, is_dataclass, replace

import numpy as np
import pytest

from eyemap_core.readers import ColumnMapping
from eyemap_core.records import Events, Geometry, Offset, Recording, Samples, Score, StoreError, Trial, Visit
from eyemap_core.reports.result import result_dict
from eyemap_core.scoring import analyze
from eyemap_core.store import Inputs, PatientDetails, VisitDetails, open_store
from eyemap_core.store.packed import gaze_digests, pack, unpack
from tests.store.clinic import ADMIN, INPUTS, NURSE, PROTOCOL, SCREEN, analysis_of, contents, files_of, save


def as_plain(value):
    if is_dataclass(value):
        return {field.name: as_plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, np.ndarray):
        return value.dtype, value.tobytes()
    if isinstance(value, dict):
        return {key: as_plain(each) for key, each in value.items()}
    return [as_plain(each) for each in value] if isinstance(value, tuple) else value


def test_trials_are_packed_exactly():
    x, y = np.array([[1.5, np.nan, 3], [4, np.nan, 6]], np.float32)
    samples = Samples(np.arange(6.0)[::2], x, y, {"left": (x + 1, y), "right": (x - 1, y)})
    recording = Recording("a.txt", "SMI", "RED", SCREEN, 60, 0.4, dt.date(2024, 1, 2), simulated=True)
    trials = (
        Trial("P", "both", samples, Events.listed([0], [100], [1], [2]), recording),
        Trial("P", "none found", events=Events.listed([], [], [], [])),
    )
    assert as_plain(unpack(pack(trials), "P")) == as_plain(trials)
    assert gaze_digests(trials) == set()


def test_a_saved_visit_comes_back_whole_in_another_process(store, location):
    visit = analysis_of(1).measured.visit
    inputs = Inputs(PROTOCOL, Geometry(distance_mm=600), ColumnMapping(x="gx", y="gy"), (Offset(0, 12.5, -3),))
    analysis = analyze(visit, None, protocol=PROTOCOL, geometry=inputs.geometry, corrections=inputs.corrections)
    details, files = VisitDetails(dt.date(2024, 3, 1), "ON", "Glasses", "<b>tired</b>\n日本"), files_of("../P1", 1)
    saved = store.visits.save(NURSE, PatientDetails("P1", 61), details, analysis, files, inputs)

    again = open_store(location)
    opened = again.visits.open(saved.key)
    assert (opened.stored.details, opened.inputs, opened.visit.participant) == (details, inputs, "P1")
    assert as_plain(opened.visit.trials[0].events) == as_plain(visit.trials[0].events)
    assert opened.result.content == result_dict(analysis) | {"participant": "P1"}
    assert {each.name: again.visits.original(NURSE, each.key) for each in again.visits.originals(saved.key)} == files


def test_a_recording_is_recognised_under_any_name_and_patient(store):
    first = save(store, "P1", 1)
    before = contents(store)
    assert store.visits.holding(analysis_of(1).measured.visit) == first
    assert store.visits.holding(analysis_of(2).measured.visit) is None
    with pytest.raises(StoreError, match=r"already saved under P1.*wrong patient"):
        save(store, "P2", 1)
    with pytest.raises(StoreError, match="already saved under P1"):
        store.visits.save(NURSE, first.patient, VisitDetails(), analysis_of(2), files_of("P1", 1), INPUTS)
    assert contents(store) == before


def test_a_visit_that_shares_only_some_trials_is_not_the_stored_one(store):
    first = save(store, "P1", 1)
    longer = Visit("P1", (*analysis_of(1).measured.visit.trials, *analysis_of(2).measured.visit.trials))
    assert store.visits.holding(longer) == first
    assert store.visits.is_all_of(first.key, analysis_of(1).measured.visit)
    assert not store.visits.is_all_of(first.key, longer)
    with pytest.raises(StoreError, match="other recordings"):
        store.results.add(NURSE, first.key, analyze(longer, None, protocol=PROTOCOL), INPUTS)


def test_a_demonstration_or_a_simulated_visit_cannot_join_a_real_patient(store):
    first = save(store, "P1", 1)
    before, demonstration = contents(store), Score(0.9, demonstration=True)
    with pytest.raises(StoreError, match="demonstration"):
        store.visits.save(
            NURSE, first.patient, VisitDetails(), replace(analysis_of(2), score=demonstration), {}, INPUTS
        )
    with pytest.raises(StoreError, match="demonstration"):
        store.results.add(NURSE, first.key, replace(analysis_of(1), score=demonstration), INPUTS)
    with pytest.raises(StoreError, match="kept apart"):
        store.visits.save(NURSE, first.patient, VisitDetails(), analysis_of(2, simulated=True), {}, INPUTS)
    assert contents(store) == before


def test_results_accumulate_and_each_reopens_with_its_own_inputs(store):
    visit = save(store, "P1", 1)
    (first,) = store.results.of(visit.key)
    assert store.results.add(NURSE, visit.key, analysis_of(1), INPUTS) == first
    corrections = (Offset(0, 20, 0),)
    corrected = analyze(analysis_of(1).measured.visit, None, protocol=PROTOCOL, corrections=corrections)
    second = store.results.add(NURSE, visit.key, corrected, INPUTS)
    assert store.results.of(visit.key) == [second, first]
    assert store.visits.open(visit.key).inputs.corrections == corrections
    assert store.visits.open(visit.key, first.key).inputs.corrections == ()


def test_history_runs_by_date_and_controls_count_once(store):
    late, early = (save(store, "C1", year, date=dt.date(year, 1, 1), age=70) for year in (2024, 2020))
    undated = save(store, "C1", 1, date=None)
    others = {name: save(store, name, seed).patient for seed, name in enumerate(["C2", "P1", "unlabelled"], 2)}
    for key, group in ((late.patient, "HC"), (others["C2"], "HC"), (others["P1"], "PD")):
        store.patients.relabel(NURSE, store.patients.get(key), group)
    history = store.results.over_time(late.patient)
    assert [visit for visit, _ in history] == store.visits.of(late.patient) == [early, late, undated]
    version = history[0][1].version
    assert len(store.results.of_controls(version)) == 2
    assert [(c.visit, c.age) for c in store.results.of_controls(version, without=others["C2"])] == [(early.key, 66)]
    assert store.results.of_controls(version, simulated=True) == []


@pytest.mark.parametrize("mistyped", [dt.date(2014, 3, 1), None])
def test_correcting_a_visits_date_keeps_the_age_that_was_given_with_it(store, mistyped):
    visit = save(store, "P1", 1, date=mistyped, age=60)
    store.visits.edit(NURSE, visit, VisitDetails(dt.date(2024, 3, 1)))
    assert store.patients.get(visit.patient).details.age_at(dt.date(2026, 3, 1)) == 62


def test_a_report_is_amended_and_never_overwritten(store):
    visit = save(store, "P1", 1)
    result = store.results.of(visit.key)[0].key
    first = store.reports.sign(NURSE, result, b"%PDF one", "Slow.", "Dr A")
    assert store.reports.sign(NURSE, result, b"%PDF one again", "Slow.", "Dr A") == first
    second = store.reports.sign(NURSE, result, b"%PDF two", "Slow, but tired.", "Dr A")
    assert store.reports.of(visit.key) == [second, first]
    assert [(each.number, store.reports.pdf(NURSE, each.key)) for each in (first, second)] == [
        (1, b"%PDF one"),
        (2, b"%PDF two"),
    ]
    with pytest.raises(StoreError, match="name of the person"):
        store.reports.sign(NURSE, result, b"%PDF", "", " ")


def test_a_moved_visit_takes_its_results_and_withdraws_its_report(store):
    visit = save(store, "wrong", 1)
    store.reports.sign(NURSE, store.results.of(visit.key)[0].key, b"%PDF wrong", "", "Dr A")
    right = store.visits.move(NURSE, visit, PatientDetails("right"))
    assert store.visits.of(visit.patient) == []
    assert store.results.over_time(right)[0][1].content["participant"] == "right"
    assert store.reports.of(visit.key)[0].withdrawn
    with pytest.raises(StoreError, match="Someone else changed"):
        store.visits.edit(ADMIN, visit, VisitDetails(notes="from an old tab"))
    store.erasure.erase(ADMIN, visit.patient)
    assert (store.reports.of(visit.key), store.visits.open(visit.key).patient.key) == ([], right)


def test_a_damaged_file_is_never_handed_out(store):
    visit = save(store, "P1", 1)
    for path in store.database.files.folder.iterdir():
        path.write_bytes(path.read_bytes()[:-1] + b"?")
    with pytest.raises(StoreError, match="missing or damaged"):
        store.visits.open(visit.key)


def test_a_column_mapping_is_remembered(store):
    for mapping in (ColumnMapping(x="a", y="b"), ColumnMapping(x="b", y="a", time_unit="s")):
        store.mappings.remember(NURSE, "a,b,t", mapping)
        assert store.mappings.recall("a,b,t") == mapping
    assert store.mappings.recall("a,b") is None
