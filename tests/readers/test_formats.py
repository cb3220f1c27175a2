"""Every format gives back the recording that was written into it."""

import datetime as dt

import numpy as np
import pytest
from numpy.testing import assert_allclose

from eyemap_core.readers import NO_STIMULUS, ColumnMapping, MappingNeeded, read_recording
from eyemap_core.records import Geometry, GeometryError, Protocol, ReadError, Stimulus
from tests.readers import exports
from tests.readers.checks import check_fixations, check_samples
from tests.readers.exports import FIXATION_EXPORTS, PICTURES, SAMPLE_EXPORTS, table

NAMELESS = {exports.smi_older: 2, exports.neon: 2, exports.core: 1, exports.core_fixations: 1}


def stimuli_of(export):
    return ["trial 1", "trial 2"][: NAMELESS[export]] if export in NAMELESS else list(PICTURES)


@pytest.mark.parametrize("export", SAMPLE_EXPORTS)
def test_samples(read, export):
    trials = read(export(), "misnamed.xls")
    assert [trial.stimulus for trial in trials] == stimuli_of(export)
    check_samples(trials)


@pytest.mark.parametrize("export", FIXATION_EXPORTS)
def test_fixations_come_once_each(read, export):
    trials = read(export())
    assert [(trial.stimulus, trial.samples) for trial in trials] == [(name, None) for name in stimuli_of(export)]
    check_fixations(trials)


@pytest.mark.parametrize(
    "export", [exports.begaze_raw, exports.asc, exports.pro_lab, exports.older_studio, exports.gazepoint]
)
def test_the_vendors_own_fixations_are_kept_beside_samples(read, export):
    trials = read(export().replace("Blink\t9000\t9000", "Fixation\t0\t0"))
    check_fixations(trials, tolerance=0.1)


@pytest.mark.parametrize("delimiter", [",", " " * 8, ";"])
def test_smi_events_with_other_separators(read, delimiter):
    check_fixations(read(exports.smi_events(delimiter)))


@pytest.mark.parametrize(
    "export", [exports.smi_samples, exports.smi_older, exports.begaze_raw, exports.asc, exports.pro_lab, exports.studio]
)
def test_the_stated_resolution_is_kept(read, export):
    assert read(export())[0].recording.geometry.size_px == (1000, 800)


def test_what_the_header_says_is_kept(read):
    trial = read(exports.smi_samples())[0]
    assert (trial.participant, trial.recording.date) == ("P7", dt.date(2024, 2, 3))
    assert trial.recording.geometry == Geometry(1000, 800, 300, 240, 700)
    assert np.isnan(trial.samples.eyes["left"][0][10]) and trial.samples.eyes["right"][0][10] == 204
    assert read(exports.asc())[0].recording.calibration_error_deg == 0.4
    assert not trial.recording.simulated
    assert read(exports.smi_samples().replace("## Sample", "## Simulated:\tEyeMap\n## Sample"))[0].recording.simulated


def test_a_stimulus_shown_twice_gives_two_trials(read):
    for export in (exports.smi_samples, exports.plain_samples):
        trials = read(export().replace("two.png", "one.png"))
        assert [trial.stimulus for trial in trials] == ["one.png"] * 2
        check_samples(trials)


@pytest.mark.parametrize("lead", [-3, 3])
def test_a_trial_number_that_changes_near_a_message_makes_no_second_showing(read, lead):
    rows = [(4000 * at, "SMP", 1 + at // 100, 300, 200) for at in range(300)]
    rows.insert(100 - lead, (4000 * (100 - lead), "MSG", 1, "# Message: two.png"))
    trials = read(table("Time|Type|Trial|L POR X [px]|L POR Y [px]", [(0, "MSG", 1, "# Message: one.png"), *rows]))
    shown = [(trial.stimulus, len(trial.samples)) for trial in trials if trial.stimulus != NO_STIMULUS]
    assert shown == [("one.png", 100), ("two.png", 100 + min(lead, 0))]


def test_a_message_without_a_suffix_starts_a_trial_if_the_protocol_knows_it(read):
    text = exports.smi_samples().replace("C:\\Jane Doe\\", "").replace(".png", "")
    assert len(read(text)) == 1
    trials = read(text, protocol=Protocol(stimuli=(Stimulus("one"), Stimulus("two"))))
    assert [trial.stimulus for trial in trials] == ["one", "two"]


@pytest.mark.parametrize("samples", ["", "HREF"])
def test_asc_without_pixel_samples_gives_its_fixations(read, samples):
    trials = read(exports.asc(samples))
    assert [trial.samples for trial in trials] == [None, None]
    check_fixations(trials)


def test_asc_at_2000_hz_with_one_eye_remote_columns_and_a_centred_origin(read):
    head = "MSG\t1 GAZE_COORDS -500 400 499 -399\nSTART\t10 \tRIGHT\tSAMPLES\n"
    head += "SAMPLES\tGAZE\tRIGHT\tHTARGET\tRATE\t2000.00\n"
    rows = [(10 + at // 2, " -100.0", "  300.0", "  9.0", "... ", 5420.0, 3467.0, "765.0 ....F") for at in range(8)]
    (trial,) = read(table("", rows, above=head))
    assert trial.samples.time_ms.tolist() == [at / 2 for at in range(8)]
    assert (trial.samples.x_px[0], trial.samples.y_px[0], trial.recording.geometry.size_px) == (400, 100, (1000, 800))


def test_asc_pictures_within_one_block_part_trials(read):
    lines = exports.asc().splitlines()
    second = [line for line in lines if line.startswith(("START", "SAMPLES", "END")) or "TRIALID" in line][3:]
    text = "\n".join(line for line in lines if line not in second or line.startswith("SAMPLES")) + "\n"
    trials = read(text.replace("101008 8 !V", "101000 !V"))
    assert [trial.stimulus for trial in trials] == list(PICTURES)
    check_samples(trials)


def test_bids_joins_the_eyes_and_inherits_its_json(tmp_path):
    trials = read_recording(exports.write_bids(tmp_path / "study"))
    assert [(trial.participant, trial.stimulus) for trial in trials] == [("sub-07", name) for name in PICTURES]
    assert trials[0].recording.geometry == Geometry(1000, 800, 300, 240, 700)
    check_samples(trials)


def test_bids_figures_that_no_screen_has_are_dropped_or_refused(tmp_path):
    path = exports.write_bids(tmp_path / "study") / "task-trail_events.json"
    stated = path.read_text()
    path.write_text(stated.replace("0.7", "1e300"))
    assert read_recording(path.parent)[0].recording.geometry == Geometry(1000, 800, 300, 240)
    path.write_text(stated.replace("999", "9" * 400))
    with pytest.raises(ReadError, match="do not follow BIDS"):
        read_recording(path.parent)


def test_an_eyelink_event_from_before_the_first_sample_is_cut_or_dropped(read):
    early = "EFIX L   99000\t99200\t200\t9\t9\t278\nEFIX L   99900\t100004\t104\t9\t9\t278\n"
    early += "EFIX L   inf\t100004\t104\t9\t9\t278\n"
    events = read(exports.asc().replace("SAMPLES\tGAZE", early + "SAMPLES\tGAZE", 1))[0].events
    assert_allclose([events.start_ms, events.duration_ms], [[0, 0, 200, 400], [4, 200, 200, 200]])
    assert len(read(exports.asc("").replace("START\t101000", "START\t909000"))) == 1


def test_a_fixation_report_without_times_or_trials_parts_at_a_task_variable(read):
    rows = [("P7", 200, 100 + at, 300, "abc"[at // 10]) for at in range(30)]
    text = table("RECORDING_SESSION_LABEL|CURRENT_FIX_DURATION|CURRENT_FIX_X|CURRENT_FIX_Y|word", rows)
    assert [len(trial.events) for trial in read(text)] == [10, 10, 10]
    assert [trial.stimulus for trial in read(text, mapping=ColumnMapping(stimulus="word"))] == ["a", "b", "c"]


def test_fractions_need_the_screen(read):
    with pytest.raises(GeometryError, match="resolution"):
        read(exports.gazepoint(), geometry=Geometry())


@pytest.mark.parametrize(
    "header",
    [
        "gaze_timestamp|norm_pos_x|norm_pos_y|confidence",
        "timestamp [ns]|gaze x [px]|gaze y [px]|worn",
        "Recording timestamp|Gaze point X|Gaze point Y|Recording media width",
        "RecordingTime [ms]|Point of Regard Binocular X [px]|Point of Regard Binocular Y [px]|Category Binocular",
    ],
)
def test_gaze_in_a_scene_camera_is_refused(read, header):
    last = "Visual Intake" if "Category" in header else 1
    with pytest.raises(ReadError, match="scene camera"):
        read(table(header, [(4 * at, 300, 200, last) for at in range(30)]))


def test_glasses_gaze_that_was_mapped_onto_a_picture_is_read(read):
    check_samples(read(exports.begaze_raw().replace("Fixation", "Visual Intake")))


def test_a_neon_export_that_is_not_from_the_cloud_needs_its_origin(tmp_path):
    place = "gaze position on surface x [normalized],gaze position on surface y [normalized]"
    rows = [f"{1754690230077095946 + 5_000_000 * at},True,0.5,0.25" for at in range(20)]
    (tmp_path / "gaze.csv").write_text("\n".join([f"timestamp [ns],gaze detected on surface,{place}", *rows]))
    with pytest.raises(MappingNeeded, match="--origin"):
        read_recording(tmp_path / "gaze.csv", geometry=Geometry(800, 600))
    mapping = ColumnMapping(origin="bottom-left")
    assert read_recording(tmp_path / "gaze.csv", geometry=Geometry(800, 600), mapping=mapping)[0].samples.y_px[0] == 450
