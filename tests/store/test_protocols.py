import io
import zipfile
from dataclasses import replace

import pytest

from eyemap_core.readers import NO_STIMULUS
from eyemap_core.records import Geometry, Protocol, ReadError, Stimulus, StoreError, Visit, stimulus_key
from eyemap_core.reports.result import result_dict
from eyemap_core.scoring import analyze
from eyemap_core.stimuli import STANDARD, trail_protocol
from eyemap_core.stimuli.picture import open_picture
from eyemap_core.store import Inputs, PatientDetails, VisitDetails
from eyemap_core.store.protocol_archive import exported_protocol, imported_protocol, trail_pictures
from tests.store.clinic import ADMIN, NURSE, PROTOCOL, SCREEN, analysis_of, save

NEARER = replace(PROTOCOL, geometry=replace(SCREEN, distance_mm=350))


def revised(store, protocol, user=ADMIN):
    (version,) = store.protocols.current()
    return store.protocols.revise(user, (version, store.protocols.load(version.key)), protocol)


def test_new_geometry_makes_a_version_and_results_are_analysed_again(store):
    visit = save(store, "P1", 1)
    version = revised(store, NEARER)
    (old,) = store.results.of(visit.key)
    assert (version.number, old.out_of_date, store.results.out_of_date(version.protocol_key)) == (2, True, [visit.key])
    assert store.protocols.load(old.version) == PROTOCOL
    with pytest.raises(StoreError, match="Analyse the visit again"):
        store.reports.sign(NURSE, old.key, b"%PDF", "", "Dr A")

    assert store.analyse_again(NURSE, version) == []

    new, kept = store.results.of(visit.key)
    assert (kept, new.version, store.results.out_of_date(version.protocol_key)) == (old, version.key, [])
    old_deg, new_deg = (result.content["trials"][0]["measures"]["scanpath_length_deg"] for result in (old, new))
    assert new_deg / old_deg == pytest.approx(2, rel=0.1)


def test_a_new_name_or_alias_leaves_results_current(store):
    visit = save(store, "P1", 1)
    renamed = Protocol(SCREEN, (Stimulus("page", ("sheet",)),), "Renamed")
    version = revised(store, renamed)
    assert (version.number, store.protocols.load(version.key)) == (1, renamed)
    assert not store.results.of(visit.key)[0].out_of_date


def test_a_protocol_is_changed_by_one_administrator_at_a_time(store):
    first = store.protocols.add(NURSE, PROTOCOL)
    with pytest.raises(StoreError, match="same as version 1 of Search"):
        store.protocols.add(NURSE, replace(PROTOCOL, name="Copy"))
    with pytest.raises(StoreError, match="Only an administrator"):
        revised(store, NEARER, NURSE)
    revised(store, replace(PROTOCOL, name="Renamed"))
    with pytest.raises(StoreError, match="Someone else changed"):
        store.protocols.revise(ADMIN, (first, PROTOCOL), NEARER)


def test_visits_without_a_protocol_are_alike_only_with_the_same_stimuli(store):
    typed = Inputs(geometry=Geometry(distance_mm=600))
    for seed, stimulus in enumerate(["maze", "maze", "faces"]):
        analysis = analyze(analysis_of(seed, stimulus=stimulus).measured.visit, None, geometry=typed.geometry)
        saved = store.visits.save(NURSE, PatientDetails(f"P{seed}"), VisitDetails(), analysis, {}, typed)
    maze, faces = store.protocols.current()
    assert store.protocols.load(maze.key) == Protocol(
        Geometry(1280, 1024, distance_mm=600), (Stimulus("maze"),), "Protocol"
    )
    before = store.protocols.load(faces.key)
    after = replace(before, geometry=Geometry(1280, 1024, distance_mm=650))
    store.analyse_again(NURSE, store.protocols.revise(ADMIN, (faces, before), after))
    assert store.results.of(saved.key)[0].content["trials"][0]["screen"]["distance_mm"] == 650


@pytest.mark.parametrize("stimuli", [("maze", NO_STIMULUS), (STANDARD[0], "practice")])
def test_a_visit_without_a_protocol_measures_the_same_when_reopened(store, stimuli):
    trials = [analysis_of(seed, stimulus=name).measured.visit.trials[0] for seed, name in enumerate(stimuli)]
    analysis = analyze(Visit("P1", tuple(trials)), None)
    opened = store.visits.open(
        store.visits.save(NURSE, PatientDetails("P1"), VisitDetails(), analysis, {}, Inputs()).key
    )
    assert result_dict(analyze(opened.visit, None, protocol=opened.inputs.protocol)) == opened.result.content


def test_a_visit_matches_one_real_protocol_on_its_own_screen(store):
    visit = analysis_of(1).measured.visit
    save(store, "simulated", 2, simulated=True)
    store.protocols.add(ADMIN, replace(PROTOCOL, geometry=Geometry(1920, 1080)))
    assert store.protocols.matching(visit) is None
    assert store.protocols.matching(analysis_of(3, simulated=True).measured.visit).simulated
    version = store.protocols.add(ADMIN, PROTOCOL)
    assert store.protocols.matching(visit) == store.protocols.find(PROTOCOL) == version
    store.protocols.add(ADMIN, NEARER)
    assert store.protocols.matching(visit) is None


def test_fixations_are_pooled_by_stimulus(store):
    for seed in (1, 2):
        save(store, f"P{seed}", seed)
    pooled = store.pooled_fixations(store.protocols.current()[0].protocol_key)[stimulus_key("page")]
    planted = [x for seed in (1, 2) for x in analysis_of(seed).measured.visit.trials[0].events.x_px]
    assert sorted(pooled[:, 0]) == sorted(planted)


def test_a_protocol_travels_as_one_file(store):
    protocol = trail_protocol(Geometry(1366, 768, 344, 194, 600))
    version = store.protocols.add(ADMIN, protocol)
    arrived = imported_protocol(exported_protocol(store.protocols.load(version.key)))
    assert (arrived, store.protocols.find(arrived)) == (protocol, version)


def test_trails_download_at_the_screens_resolution():
    with zipfile.ZipFile(io.BytesIO(trail_pictures(trail_protocol(Geometry(1366, 768))))) as archive:
        assert {open_picture(archive.read(f"{name}.png"), name).size for name in STANDARD} == {(1366, 768)}
        assert b"Calibrate" in archive.read("instructions.txt")


def test_another_file_is_not_taken_for_a_protocol():
    for content in (b"", b"name = 'plain TOML'", trail_pictures(PROTOCOL), exported_protocol(PROTOCOL)[:-30]):
        with pytest.raises(ReadError, match="not an EyeMap protocol"):
            imported_protocol(content)
