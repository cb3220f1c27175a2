import subprocess
import sys

import pytest
from typer.testing import CliRunner

from eyemap_core.cli import cli
from eyemap_core.measures import measure_visit
from eyemap_core.readers import read_recording, read_visit
from eyemap_core.records import Protocol, ReadError, Stimulus, Visit
from eyemap_core.stimuli import NUMBERS, trail_stimulus
from tests.fuzz.mutations import zipped
from tests.readers import exports
from tests.readers.checks import check_fixations, check_samples
from tests.readers.exports import SAMPLES, table


def nameless(shift=0):
    return table("time_ms|x|y", [(s.ms, s.gaze[0] + shift, s.gaze[1]) for s in SAMPLES[:150] if s.gaze])


def test_samples_and_their_events_and_a_copy_are_one_recording(write):
    files = {
        "Events.txt": exports.smi_events(),
        "Samples.txt": exports.smi_samples(),
        "Copy.txt": exports.smi_samples(),
    }
    visit, unread = read_visit([write(content, name) for name, content in files.items()])
    assert (visit.participant, len(visit.trials), unread) == ("P7", 2, {})
    check_samples(visit.trials)
    check_fixations(visit.trials)


def test_events_of_another_attempt_stay_apart(write):
    other = exports.plain_fixations().replace(",400\n", ",700\n").replace(",240\n", ",700\n")
    visit, _ = read_visit([write(exports.smi_samples(), "a.txt"), write(other, "b.csv")])
    assert len(visit.trials) == 4


def test_two_people_are_no_visit(write):
    stated = [write(exports.plain_samples(), "a.csv"), write(exports.plain_samples().replace("P7", "P8"), "b.csv")]
    for paths in (stated, [write(nameless(), "PD01.csv"), write(nameless(9), "PD02.csv")]):
        with pytest.raises(ReadError, match="2 people"):
            read_visit(paths)


def test_a_bad_file_is_reported_beside_the_good_ones(write):
    visit, unread = read_visit([write(exports.plain_samples(), "a.csv"), write("", "b.csv"), write("Hello", "c.txt")])
    assert len(visit.trials) == 2 and list(unread) == ["b.csv", "c.txt"]


def test_files_of_one_trial_are_named_after_themselves(write):
    path = write(zipped({"PD07_dots.csv": nameless(), "PD07 TMT A.csv": nameless(9), "notes.txt": "Tired"}), "a.zip")
    visit, unread = read_visit([path], protocol=Protocol(stimuli=(Stimulus("Part A", ("tmt-a",)),)))
    assert (visit.participant, [trial.stimulus for trial in visit.trials], unread) == ("PD07", ["tmt-a", "dots"], {})


@pytest.mark.parametrize("export", [exports.smi_samples, exports.smi_events])
def test_a_converted_table_reads_back_the_same(write, tmp_path, export):
    path, out = write(export().replace("P7", "=P7").replace("two.png", "one.png")), tmp_path / "new" / "out.csv"
    assert CliRunner().invoke(cli, ["convert", str(path), "-o", str(out)]).exit_code == 0
    assert "'=P7" in out.read_text()
    trials = read_recording(out)
    assert [(trial.participant, trial.stimulus) for trial in trials] == [("=P7", "one.png")] * 2
    (check_samples if export is exports.smi_samples else check_fixations)(trials)


def test_convert_takes_a_mapping_and_loads_no_pandas(write, tmp_path):
    path, out = write(table("", [(0.3, 0.25)] * 3)), tmp_path / "out.csv"
    options = ["--x-column=1", "--y-column=2", "--rate-hz=100", "--position-unit=fraction", "--origin=bottom-left"]
    command = [sys.executable, "-X", "importtime", "-m", "eyemap_core", "convert", path, "-o", out, "--screen=1000x800"]
    imports = subprocess.run([*command, *options], capture_output=True, text=True, check=True).stderr
    assert "pyarrow" in imports and " pandas\n" not in imports
    assert out.read_text().splitlines()[2] == '"export","trial 1",10,300,600,1'


def test_convert_does_not_overwrite_the_recording(write):
    path = write(exports.smi_samples())
    assert "overwritten" in str(CliRunner().invoke(cli, ["convert", str(path), "-o", str(path)]).exception)
    assert path.read_text("utf-8") == exports.smi_samples()


def test_a_list_without_start_times_gives_no_measure_of_time_even_after_converting(write, tmp_path):
    targets = trail_stimulus(NUMBERS, exports.SCREEN.size_px).targets
    rows = [(person, NUMBERS, 250, each.x_px, each.y_px) for person in ("P7", "P8") for each in targets]
    path = write(table("RECORDING_SESSION_LABEL|image|CURRENT_FIX_DURATION|CURRENT_FIX_X|CURRENT_FIX_Y", rows))
    for command in ("convert", "events"):
        given = [command, str(path), "-o", str(tmp_path / f"{command}.csv"), "--screen", "1000x800"]
        assert CliRunner().invoke(cli, given).exit_code == 0
    for file in (path, tmp_path / "convert.csv", tmp_path / "events.csv"):
        trial = read_recording(file)[1]
        measured = measure_visit(Visit("P8", (trial,)), geometry=exports.SCREEN)
        assert trial.events.start_ms[0] == 0
        assert (measured.measures["targets_reached"], measured.measures["viewing_time_s"]) == (20, 5)
        for key in ("completion_time_s", "time_per_target_s", "b_minus_a_s", "b_over_a"):
            assert measured.unavailable[key] == "Needs the fixations' start times."


@pytest.mark.parametrize(
    ("names", "stated", "trials"),
    [
        (("smith.csv", "jones.csv"), "", None),
        (("export 1.csv", "export 2.csv"), "", None),
        (("PD01.csv", "PD02.csv"), "test", None),
        (("P07.csv", "P07 again.csv"), "", 4),
        (("first.csv", "again.csv"), "Smith", 4),
    ],
)
def test_files_that_repeat_the_stimuli_are_one_visit_only_under_one_id(write, names, stated, trials):
    def fixations(shift):
        rows = [(stated, f.picture, f.own_ms, 200, f.x + shift, f.y) for f in exports.FIXATIONS]
        return table("participant|stimulus|start_ms|duration_ms|x_px|y_px", rows)

    paths = [write(fixations(50 * number), name) for number, name in enumerate(names)]
    if trials:
        assert len(read_visit(paths)[0].trials) == trials
    else:
        with pytest.raises(ReadError, match="may be of 2 people"):
            read_visit(paths)
