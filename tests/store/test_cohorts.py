import csv
import shutil
from dataclasses import replace

import numpy as np
import pytest

from eyemap_core.cohorts import read_cohort
from eyemap_core.records import Geometry, StoreError, fingerprint
from tests.readers.exports import write_bids
from tests.store.clinic import ADMIN, NURSE, SCREEN, contents, places_holding, save

PEOPLE = {"Ann01": "HC", "Ben02": "PD", "Cyd03": "PD", "Dee04": "HC"}
HEADER = "participant,stimulus,start_ms,duration_ms,x_px,y_px\n"


def rows_of(person):
    points = np.random.default_rng(list(person.encode())).uniform(100, 900, (20, 2))
    return "".join(f"{person},page,{300 * place},200,{x:.4f},{y:.4f}\n" for place, (x, y) in enumerate(points))


@pytest.fixture
def folder(tmp_path):
    """Three people share a file, whose name gives one of them away. The fourth has a file of their own."""
    folder = tmp_path / "study"
    (folder / "later").mkdir(parents=True)
    (folder / "from Ann01 on.csv").write_text(HEADER + "".join(map(rows_of, ["Ann01", "Ben02", "Cyd03"])))
    (folder / "later" / "Dee04.csv").write_text(HEADER + rows_of("Dee04"))
    sheet = "".join(f"{person},{group},{60 + place},F,north\n" for place, (person, group) in enumerate(PEOPLE.items()))
    (folder / "participants.csv").write_text("participant,group,age,sex,site\n" + sheet)
    return folder


def filed(store, source):
    return store.cohorts.file(NURSE, read_cohort(source, geometry=SCREEN), source, SCREEN)


def test_a_code_for_an_unknown_age_is_filed_as_no_age(store, folder):
    sheet = folder / "participants.csv"
    sheet.write_text(sheet.read_text().replace(",60,", ",999,").replace(",61,", ",0,"))
    filed(store, folder)
    assert [store.patients.named(person).details.age for person in PEOPLE] == [None, None, 62, 63]


def originals_of(store, person):
    (visit,) = store.visits.of(store.patients.named(person).key)
    return {
        (each.name, each.shared): store.visits.original(NURSE, each.key) for each in store.visits.originals(visit.key)
    }


def as_trained_on(cohort, names):
    return {
        names.get(person.id, person.id): (person.is_case, person.details, fingerprint(person.visits[0].trials[0]))
        for person in cohort.participants
    }


def test_a_zipped_cohort_is_filed_once_and_comes_back_under_keys(store, folder):
    archive = shutil.make_archive(folder, "zip", folder.parent, folder.name)
    first = filed(store, archive)
    before = contents(store)
    again = filed(store, archive)
    assert [(each.patients, each.visits, each.known) for each in (first, again)] == [(4, 4, 0), (0, 0, 4)]
    assert contents(store) == before
    assert originals_of(store, "Dee04") == {("Dee04.csv", False): (folder / "later" / "Dee04.csv").read_bytes()}
    assert originals_of(store, "Ben02") == {("from Ann01 on.csv", True): (folder / "from Ann01 on.csv").read_bytes()}

    cohort = store.cohorts.load(first.version.key)
    names = store.patients.pseudonyms(person.id for person in cohort.participants)
    assert list(names.values()) and not any(name in repr(cohort) for name in PEOPLE)
    assert as_trained_on(cohort, names) == as_trained_on(read_cohort(folder, geometry=SCREEN), {})
    assert len(store.results.of_controls(first.version.key)) == 2


def test_a_bids_recording_is_kept_with_both_eyes_and_all_that_describes_it(store, tmp_path):
    root = write_bids(tmp_path / "study")
    for seed, eye in enumerate(sorted(root.rglob("*.tsv.gz"))):
        gaze = np.random.default_rng(seed).normal(400, 1, (400, 2))
        np.savetxt(eye, np.column_stack([np.arange(400) * 4, gaze]), "%.2f", "\t")
    own = {(path.name, False): path.read_bytes() for path in root.rglob("*") if path.is_file()}
    (root / "task-other_events.json").write_text("{}")
    (root / "participants.tsv").write_text("participant_id\tgroup\nsub-07\tPD\nDee04\tHC\n")
    (root / "Dee04.csv").write_text(HEADER + rows_of("Dee04"))
    filed(store, root)
    assert originals_of(store, "sub-07") == own and len(own) == 7


def test_erasing_one_person_of_a_shared_file_leaves_the_others_whole(store, folder):
    version = filed(store, folder).version
    before, key = as_trained_on(store.cohorts.load(version.key), {}), store.patients.named("Ann01").key
    gaze = store.visits.open(store.visits.of(key)[0].key).visit.trials[0].events.x_px.tobytes()
    traces = [b"Ann01", rows_of("Ann01").splitlines()[0].removeprefix("Ann01").encode(), gaze]
    assert all(places_holding(store, trace) for trace in traces)

    assert store.erasure.erase(ADMIN, key).shared_files == ("from Ann01 on.csv",)

    assert [places_holding(store, trace) for trace in traces] == [[]] * 3
    del before[key]
    assert as_trained_on(store.cohorts.load(version.key), {}) == before
    table = store.visits.table(NURSE, store.visits.of(store.patients.named("Ben02").key)[0].key).decode("utf-8-sig")
    assert [row["participant"] for row in csv.DictReader(table.splitlines())] == ["Ben02"] * 20
    assert (len(originals_of(store, "Ben02")), len(originals_of(store, "Dee04"))) == (0, 1)


def test_someone_who_is_left_out_does_not_enter_the_store_inside_a_shared_file(store, folder):
    cohort = read_cohort(folder, geometry=SCREEN)
    store.cohorts.file(NURSE, replace(cohort, participants=cohort.participants[2:]), folder, SCREEN)
    assert store.patients.count() == 2
    assert places_holding(store, b"Ann01") == places_holding(store, b"Ben02") == []


def test_a_namesake_with_another_label_stops_the_whole_filing(store, folder):
    store.patients.relabel(NURSE, store.patients.get(save(store, "cyd03", 1).patient), "HC")
    before = contents(store)
    with pytest.raises(StoreError, match="Cyd03 is already a patient with another label"):
        filed(store, folder)
    assert contents(store) == before


def test_filing_again_with_a_corrected_label_relabels(store, folder):
    filed(store, folder)
    sheet = folder / "participants.csv"
    sheet.write_text(sheet.read_text().replace("Cyd03,PD", "Cyd03,HC"))
    filed(store, folder)
    assert [label.group for label in store.patients.labels(store.patients.named("Cyd03").key)] == ["HC", "PD"]


def test_training_gets_the_two_groups_with_the_geometry_that_was_typed(store, folder):
    typed = Geometry(1280, 1024, distance_mm=555)
    version = store.cohorts.file(NURSE, read_cohort(folder, geometry=SCREEN), geometry=typed).version
    store.patients.relabel(NURSE, store.patients.named("Ben02"), "Essential tremor")
    people = store.cohorts.load(version.key).participants
    assert [person.is_case for person in people] == [False, True, False]
    assert people[0].visits[0].trials[0].recording.geometry.distance_mm == 555
