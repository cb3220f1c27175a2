import csv

import numpy as np
import pytest
from typer.testing import CliRunner

from eyemap_core.cli import cli
from eyemap_core.records import GeometryError, ReadError
from tests.events.traces import PLACES_DEG, during, pixels, planted

SCREEN = ["--screen", "1280x1024", "--screen-mm", "376x301", "--distance-mm", "700"]


@pytest.fixture
def gaze(tmp_path):
    time, place = planted(500)
    place[during(time, 200, 350)] = np.nan
    path = tmp_path / "gaze.csv"
    np.savetxt(path, np.column_stack([time, *pixels(place)]), "%.2f", ",", header="time_ms,x_px,y_px", comments="")
    return path


def run(file, *options, output="events.csv"):
    path = file.parent / output
    result = CliRunner().invoke(cli, ["events", str(file), "-o", str(path), *options], catch_exceptions=False)
    return list(csv.DictReader(path.read_text("utf-8").splitlines())), result.output


@pytest.mark.parametrize("detector", ["adaptive", "ivt", "idt"])
def test_events_are_written_as_a_tidy_table(gaze, detector):
    rows, _ = run(gaze, *SCREEN, "--detector", detector)
    assert list(rows[0])[:7] == ["participant", "stimulus", "kind", "start_ms", "duration_ms", "x_px", "y_px"]
    assert [row["kind"] for row in rows[:4]] == ["fixation", "blink", "fixation", "saccade"]
    assert rows[0]["amplitude_deg"] == ""
    assert float(rows[-1]["y_px"]) == pytest.approx(pixels(PLACES_DEG[-1])[1], abs=1)


def test_what_is_assumed_is_said(gaze):
    assert "viewing distance 650 mm" in run(gaze, "--screen", "1280x1024")[1]


def test_listed_fixations_need_no_screen_and_names_stay_text(tmp_path):
    file = tmp_path / "fixations.csv"
    file.write_text(
        "participant,stimulus,start_ms,duration_ms,x_px,y_px\na,=1+1,0,200,300,400\na,=1+1,250,200,500,400\n"
    )
    assert [(row["stimulus"], float(row["x_px"])) for row in run(file)[0]] == [("'=1+1", 300), ("'=1+1", 500)]


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ([], GeometryError, "--screen"),
        (["--screen", "320x240"], GeometryError, "outside a screen of 320 × 240"),
        ([*SCREEN, "--detector", "vendor"], ReadError, "Choose another detector"),
    ],
)
def test_a_refusal_names_the_cause_and_writes_nothing(gaze, options, error, words):
    with pytest.raises(error, match=words):
        run(gaze, *options)
    assert not (gaze.parent / "events.csv").exists()


def test_the_recording_is_never_overwritten(gaze):
    with pytest.raises(ReadError, match="overwritten"):
        run(gaze, *SCREEN, output=gaze.name)


def test_a_recording_in_the_given_folder_is_never_overwritten(gaze):
    before = gaze.read_bytes()
    for command in ("events", "convert"):
        result = CliRunner().invoke(cli, [command, str(gaze.parent), "-o", str(gaze), *SCREEN])
        assert "would be overwritten" in str(result.exception)
    assert gaze.read_bytes() == before
