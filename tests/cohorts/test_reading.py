import datetime as dt
import shutil

import pytest

from eyemap_core.cohorts import LabelMapping, read_cohort
from eyemap_core.cohorts.files import read_files
from eyemap_core.cohorts.stimuli import overruling, viewers, without_stimuli
from eyemap_core.readers import ColumnMapping, MappingNeeded
from eyemap_core.records import Box, CohortError, Geometry, GeometryError, Groups
from eyemap_core.records.shipped import DEMO_MODEL
from eyemap_core.reports.spreadsheet import workbook
from tests.cohorts.clinic import write_clinic
from tests.readers import exports
from tests.readers.exports import table

SHEET = "participant,group,age,site\n007,PD,61.5,Zürich\n012,HC,58,Bern\n013,PD,70,Bern\n"
TYPED = [(7, "PD", 61.5, "Zürich"), (12, "HC", 58, "Bern"), (13, "PD", 70, "Bern")]


def fixations(*people, shift=0):
    columns = "start_ms|duration_ms|x_px|y_px"
    rows = [(300 * at, 250, 100 + shift + at, 200) for at in range(4)]
    return (
        table(f"participant|{columns}", [(who, *row) for who in people for row in rows])
        if people
        else table(columns, rows)
    )


@pytest.fixture
def cohort_of(tmp_path):
    def cohort_of(files, **options):
        folder = tmp_path / "cohort"
        shutil.rmtree(folder, ignore_errors=True)
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_cohort(folder, **options)

    return cohort_of


def groups(cohort):
    return {person.id: person.is_case for person in cohort.participants}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("participants.csv", SHEET),
        ("participants.csv", SHEET.replace("PD", "pd ", 1).replace("PD", "Parkinson's").replace("HC", "Healthy")),
        ("Participants.CSV", SHEET.replace(",", ";").replace(".", ",").encode("cp1252")),
        ("participants.txt", ("Our people\n\n" + SHEET.replace(",", "\t")).encode("utf-16")),
        ("participants.csv", SHEET.replace("\n00", "\n").replace("\n0", "\n").replace("58", "58 years")),
        ("labels.csv", SHEET.replace("participant,group", "Hospital No,Dx")),
        ("participants.xlsx", workbook({"a": [SHEET.split()[0].split(","), *TYPED]})),
    ],
    ids=["clean", "synonyms", "german", "title", "no zeros", "own names", "workbook"],
)  # fmt: skip
def test_label_sheets_as_people_save_them(cohort_of, name, content):
    cohort = cohort_of({name: content, "all.tsv": fixations("007", "012", "013")})
    assert (groups(cohort), cohort.groups, cohort.left_out) == ({"007": True, "012": False, "013": True}, Groups(), {})
    assert [person.details for person in cohort.participants[:2]] == [
        {"age": 61.5, "site": "Zürich"},
        {"age": 58, "site": "Bern"},
    ]


def test_each_mismatch_is_reported_by_id(cohort_of):
    files = {"participants.csv": SHEET + "012,PD,58,Bern\n", "all.tsv": fixations("007", "012", "099"), "cut.csv": ""}
    cohort = cohort_of(files)
    assert groups(cohort) == {"007": True}
    reasons = {"012": "two labels", "013": "no recording", "099": "no label", "cut.csv": "empty"}
    assert cohort.left_out.keys() == reasons.keys()
    assert all(reason in cohort.left_out[name] for name, reason in reasons.items())
    assert groups(cohort_of(files, labelled=False)) == {"007": True, "012": None, "099": None}


def test_a_third_diagnosis_is_never_placed_silently(cohort_of):
    files = {"participants.csv": SHEET.replace("013,PD", "013,PSP"), "all.tsv": fixations("007", "012", "013")}
    with pytest.raises(CohortError, match="'PSP'"):
        cohort_of(files)
    assert groups(cohort_of(files, labels=LabelMapping(leave_out=("psp",)))) == {"007": True, "012": False}
    assert cohort_of(files, labels=LabelMapping(case=("PD", "PSP"))).groups == Groups("control", "PD or PSP")
    with pytest.raises(CohortError, match="'0'"):
        cohort_of(files | {"participants.csv": SHEET.replace("PD", "1").replace("HC", "0")})


def test_ids_come_from_file_and_folder_names(cohort_of):
    sheet = "id,group\n1,PD\n12,PD\nA-3,HC\nB4,HC\n"
    names = ("1_trial_12.csv", "12_trial_1.csv", "site/A-3/gaze.csv")
    files = {name: fixations(shift=at) for at, name in enumerate(names)} | {"export B4.txt": fixations("test")}
    cohort = cohort_of({"participants.csv": sheet, **files})
    recorded = [[trial.recording.name for trial in person.visits[0].trials] for person in cohort.participants]
    assert recorded == [[name] for name in files]


def test_visits_come_from_dates_or_from_visits_csv(cohort_of):
    later = exports.smi_samples().replace("03.02.2024", "04.03.2025").replace("\t496\t", "\t396\t")
    files = {"b.txt": exports.smi_samples(), "a.txt": later}
    assert [visit.date.year for visit in cohort_of(files).participants[0].visits] == [2024, 2025]
    listed = "file,participant,visit,date,medication\na.txt,K1,first,2020-01-02,OFF\nb.txt,K1,second,,ON\n"
    (person,) = cohort_of(files | {"visits.csv": listed}).participants
    stated = [(visit.participant, visit.name, visit.date, visit.medication) for visit in person.visits]
    assert stated == [("K1", "first", dt.date(2020, 1, 2), "OFF"), ("K1", "second", dt.date(2024, 2, 3), "ON")]
    with pytest.raises(CohortError, match="year-month-day"):
        cohort_of(files | {"visits.csv": listed.replace("2020-01-02", "01/02/2020")})


def test_no_row_of_visits_csv_is_lost_without_a_word(cohort_of):
    files = {"b.txt": exports.smi_samples(), "a.txt": exports.smi_samples().replace("\t496\t", "\t396\t")}
    listed = "File name,Visit no,Date of visit,Medication state\nA,1,2020-01-02,OFF\nb.txt,2,2021-01-02,ON\n"
    for rows in (listed, listed + "not here.txt,3,,ON\n", listed + "A,1,2020-01-02,OFF\n"):
        (person,) = cohort_of(files | {"visits.csv": rows}).participants
        assert [(visit.name, visit.date.year, visit.medication) for visit in person.visits] == [
            ("1", 2020, "OFF"),
            ("2", 2021, "ON"),
        ]
    for rows, cause in ((listed.replace("b.txt", "bb.txt"), "lacks b.txt"), (listed + "b,2,,OFF\n", "two different")):
        with pytest.raises(CohortError, match=cause):
            cohort_of(files | {"visits.csv": rows})


def test_letter_case_in_visits_csv_makes_no_second_visit_or_state(cohort_of):
    files = {"a.txt": exports.smi_samples(), "b.txt": exports.smi_samples().replace("\t496\t", "\t396\t")}
    listed = "file,visit,medication\na.txt,Baseline,off\nb.txt,baseline,Off.\n"
    ((visit,),) = (person.visits for person in cohort_of(files | {"visits.csv": listed}).participants)
    assert (len(visit.trials), visit.medication) == (4, "OFF")


def test_a_column_that_singles_people_out_is_not_read_whatever_its_heading(cohort_of):
    rows = [(f"{n:03}", "PD", f"Person {'abcdefghij'[n]}", 4_000_000 + n, 20 + n, "ab"[n % 2]) for n in range(10)]
    sheet = table("participant|group|Sukunimi|Aadhaar|UPDRS|ward", rows)
    (person,) = cohort_of({"participants.csv": sheet, "007.csv": fixations()}).participants
    assert person.details == {"UPDRS": 27, "ward": "b"}


@pytest.mark.parametrize(
    ("stated", "people"),
    [
        ({"PD01.txt": "test", "PD02.txt": "test"}, ["PD01", "PD02"]),
        ({"a/s1.txt": "Ann", "a/s2.txt": "Ann", "b/s1.txt": "Bo", "b/s2.txt": "Bo"}, ["Ann", "Bo"]),
    ],
)
def test_a_trackers_default_id_joins_nobody_even_without_a_label_sheet(cohort_of, stated, people):
    files = {name: exports.smi_samples().replace("P7", subject) for name, subject in stated.items()}
    assert list(groups(cohort_of(files))) == people


def test_a_label_sheet_of_absurd_width_is_refused(cohort_of):
    with pytest.raises(CohortError, match="too large for a label sheet"):
        cohort_of({"participants.csv": SHEET.replace("age,", "age," * 3000), "007.csv": fixations()})


def test_a_protocol_is_found_behind_a_hidden_suffix_and_two_are_refused(cohort_of):
    protocol = 'name = "Search"\n[screen]\nwidth_px = 900\nheight_px = 900\n[[stimuli]]\nname = "dots"\ntargets = [\n'
    protocol += "[100, 200], [300, 400], [500, 600],\n" * 3 + "]"
    files = {"007.csv": fixations(), "a/protocol.toml.txt": protocol}
    assert (cohort_of(files).protocol.name, cohort_of(files).left_out) == ("Search", {})
    with pytest.raises(CohortError, match="There are both"):
        cohort_of(files | {"b/protocol.toml": ""})


def test_a_missing_screen_is_asked_for_rather_than_leaving_everyone_out(cohort_of):
    with pytest.raises(GeometryError, match="resolution"):
        cohort_of({"a.csv": exports.gazepoint(), "b.csv": exports.gazepoint(), "c.csv": fixations()})


def test_tables_with_unknown_columns_are_not_taken_for_label_sheets(cohort_of):
    unknown = table("pic|on|len|hor|ver", [("dots", 300 * at, 250, 100 + at % 2, 200 + at % 3) for at in range(20)])
    files = {"participants.csv": SHEET, "007.csv": unknown, "012.csv": unknown}
    with pytest.raises(MappingNeeded):
        cohort_of(files)
    mapping = ColumnMapping("on", "hor", "ver", duration="len", stimulus="pic")
    assert groups(cohort_of(files, mapping=mapping)) == {"007": True, "012": False}


def test_a_model_and_scores_written_into_the_cohort_are_passed_over(cohort_of):
    results = {
        "model/manifest.json": (DEMO_MODEL / "manifest.json").read_bytes(),
        "model/protocol.toml": "[screen]\nwidth_px = 800\nheight_px = 600\n",
        "model/predictions.csv": "participant,group,fused\n007,HC,0.1\n",
        "scores.csv": "participant,heatmap,scanpath,aoi,fused,status\n" + "007,0.1,0.2,0.3,0.2,scored\n" * 9,
    }
    cohort = cohort_of({"labels.csv": SHEET, "all.tsv": fixations("007", "012", "013"), **results})
    assert (groups(cohort)["007"], cohort.left_out, cohort.protocol.geometry) == (True, {}, Geometry())


def test_a_screen_typed_for_some_files_does_not_overrule_the_others(tmp_path):
    typed = Geometry(1920, 1080)
    (tmp_path / "a.txt").write_text(exports.smi_samples(), "utf-8")
    assert overruling(typed, read_files(tmp_path, geometry=typed)) == typed
    (tmp_path / "b.txt").write_text(fixations())
    assert overruling(typed, read_files(tmp_path, geometry=typed)) == Geometry()


def test_a_clinics_own_zip(tmp_path):
    folder = write_clinic(tmp_path / "clinic", 5, 3)
    (folder / "TMT dense.png").unlink()
    archive = shutil.make_archive(folder, "zip", tmp_path, "clinic")
    options = {"geometry": Geometry(1280, 1024)}
    unconfirmed = read_cohort(archive, labels=LabelMapping(leave_out=("Essential tremor",)), **options)
    assert "--match h7=H_07" in unconfirmed.left_out["h7"]
    cohort = read_cohort(
        archive, labels=LabelMapping(leave_out=("essential tremor",), matches={"h7": "H_07"}), **options
    )
    assert (len(cohort.participants), sum(groups(cohort).values()), list(cohort.left_out)) == (8, 5, ["H_99"])
    assert {name for person in cohort.participants for name in person.details} == {"age", "MDS-UPDRS"}
    assert [each.box for each in cohort.protocol.stimuli] == [Box(0, 0, 1280, 1024)] * 2 + [None]
    assert viewers(without_stimuli(cohort, ["tmt a"])) == {"TMT dense.png": 8, "TMT letters.png": 8}
