import csv
import io
import json
from dataclasses import replace

import pytest
from pypdf import PdfReader

from eyemap_core.cohorts.simulator import simulate_cohort
from eyemap_core.measures import MEASURES
from eyemap_core.records import EyeMapError, Score
from eyemap_core.records.shipped import DEMO_MODEL
from eyemap_core.reports import wording
from eyemap_core.reports.pdf import LONGEST_COMMENT, ReportNotes, report_pdf
from eyemap_core.reports.pdf_text import Text
from eyemap_core.reports.picture_files import picture_files
from eyemap_core.reports.result import result_csv, result_json
from eyemap_core.scoring import analyze, load_model
from eyemap_core.scoring.reference import load_reference, standings


@pytest.fixture(scope="module")
def analysis():
    return analyze(simulate_cohort(1, 0, seed=5).participants[0].visits[0], load_model(DEMO_MODEL))


def renamed(analysis, participant):
    visit = replace(analysis.measured.visit, participant=participant)
    return replace(analysis, measured=replace(analysis.measured, visit=visit))


def pdf_pages(*arguments, **options):
    return [
        " ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(report_pdf(*arguments, **options))).pages
    ]


def csv_rows(analysis):
    return list(csv.DictReader(io.StringIO(result_csv(analysis).decode("utf-8-sig"))))


def test_the_csv_holds_every_number_of_the_json(analysis):
    result = json.loads(result_json(analysis))
    found = {(row["trial"], row["key"]): row["value"] for row in csv_rows(analysis)}
    assert float(found["", "fused"]) == result["score"]["fused"] == analysis.score.fused
    for number, part in [("", result), *((str(at), each) for at, each in enumerate(result["trials"], 1))]:
        for key, value in part["measures"].items():
            assert found[number, key] == ("" if value is None else str(value))


def test_the_pdf_gives_each_measure_beside_the_controls(analysis):
    found = standings(analysis.measured, load_reference(DEMO_MODEL))
    text, count = " ".join(pdf_pages(analysis, found)), found["fixation_count"]
    formatted = MEASURES["fixation_count"].format
    assert f"{count.measure.title} {formatted(count.value)} {formatted(count.median)} {count.words}" in text
    assert f"Fused {analysis.score.fused:.2f}" in text
    assert wording.SIMULATED in text


def test_users_text_is_printed_as_typed(analysis):
    comment = "<b>Müller & Żółć</b> Паркинсон Ελλάδα 帕金森 ಕ"
    text = " ".join(pdf_pages(renamed(analysis, "<i>P1"), notes=ReportNotes({}, comment, "Dr Ærø", 2)))
    for part in ("<i>P1", "<b>Müller & Żółć</b>", "Паркинсон Ελλάδα", "[U+0C95]", "Signed by Dr Ærø", "amendment 2"):
        assert part in text


def test_right_to_left_words_run_from_the_right():
    text = Text("אחד שתיים 12 one two")
    text.wrap(500, 100)
    assert "".join(text.lines[0]) == "one two 12 שתיים אחד"


def test_the_longest_comment_fits_two_pages_and_a_longer_one_is_refused(analysis):
    comment = ("word " * LONGEST_COMMENT)[:LONGEST_COMMENT]
    assert len(pdf_pages(analysis, notes=ReportNotes(comment=comment))) == 2
    with pytest.raises(EyeMapError, match="Shorten"):
        ReportNotes(comment=comment + "s")


def test_an_id_that_looks_like_a_formula_stays_text_in_the_csv(analysis):
    assert csv_rows(renamed(analysis, "=1+1"))[0]["participant"] == "'=1+1"


def test_a_stimulus_name_cannot_steer_a_pictures_path(analysis):
    trial = analysis.measured.trials[0]
    trial = replace(trial, stimulus=replace(trial.stimulus, name="../../a:b"))
    names = [name for name, _ in picture_files(replace(analysis.measured, trials=(trial,)))]
    assert names == ["1-a-b-heatmap.png", "1-a-b-scanpath.png", "1-a-b-aoi.png"]


@pytest.mark.parametrize(
    ("fused", "headline", "number"),
    [(0.999, "PD group", ">0.99"), (0.2, "HC group", "0.20"), (0.51, "Too close to call", "0.51"), (0, "HC", "<0.01")],
)
def test_the_result_in_words(fused, headline, number):
    assert headline in wording.headline(Score(fused))
    assert f" {number} " in wording.explanation(Score(fused))
