"""One known recording, written out as each tracker's software would.

Two pictures are shown for 600 ms each, at 250 Hz. Each gets three fixations of 200 ms. The eyes lie 4 px either side
of the gaze; the left is lost in sample 10, and both in sample 20.
"""

import gzip
import json
import math
from typing import NamedTuple

import numpy as np

from eyemap_core.records import Geometry

SCREEN = Geometry(1000, 800)
PICTURES = ("one.png", "two.png")
PLACES = ((200, 160), (500, 400), (800, 240))
STEP_MS, PER_FIXATION = 4, 50
TIME_MS = np.arange(150) * 4.0
X_PX = np.repeat([x for x, _ in PLACES], PER_FIXATION).astype(float)
Y_PX = np.repeat([y for _, y in PLACES], PER_FIXATION).astype(float)
X_PX[10] += 4
X_PX[20] = Y_PX[20] = math.nan


class Sample(NamedTuple):
    trial: int
    index: int
    ms: int
    picture: str
    fixation: int
    left: tuple | None
    right: tuple | None
    gaze: tuple | None


class Fixation(NamedTuple):
    trial: int
    picture: str
    number: int
    own_ms: int
    ms: int
    x: int
    y: int


def _sample(trial, index):
    x, y = PLACES[index // PER_FIXATION]
    left, right = None if index in (10, 20) else (x - 4, y), None if index == 20 else (x + 4, y)
    gaze = right and (float(X_PX[index]), y)
    ms = 100_000 + 1000 * trial + STEP_MS * index
    return Sample(trial + 1, index, ms, PICTURES[trial], 3 * trial + index // PER_FIXATION + 1, left, right, gaze)


SAMPLES = [_sample(trial, index) for trial in (0, 1) for index in range(150)]
FIXATIONS = [
    Fixation(trial + 1, PICTURES[trial], 3 * trial + at + 1, 200 * at, 100_000 + 1000 * trial + 200 * at, x, y)
    for trial in (0, 1)
    for at, (x, y) in enumerate(PLACES)
]


def table(header, rows, delimiter="\t", above=""):
    lines = [header.split("|"), *rows] if header else rows
    return above + "".join(delimiter.join(map(str, line)) + "\n" for line in lines)


def fraction(point, lost=("", "")):
    return (point[0] / 1000, point[1] / 800) if point else lost


def smi_samples():
    above = (
        "## [iView]\n## Date:\t03.02.2024 10:00:00\n## Sample Rate:\t250\n## Subject:\tP7\n"
        "## Calibration Area:\t1000\t800\n## Stimulus Dimension [mm]:\t300\t240\n## Head Distance [mm]:\t700\n## \n"
    )
    rows = []
    for s in SAMPLES:
        messages = {0: f"C:\\Jane Doe\\{s.picture}", 5: "81", 7: "UE-mouseclick left x=3 y=4 é"}
        rows += [(1000 * s.ms, "MSG", 1, f"# Message: {messages[s.index]}")] if s.index in messages else []
        rows.append((1000 * s.ms, "SMP", 1, 91.5, 77.5, *(s.left or (0, 0)), *(s.right or (0, 0)), 1))
    header = "Time|Type|Trial|L Raw X [px]|L Raw Y [px]|L POR X [px]|L POR Y [px]|R POR X [px]|R POR Y [px]|L Validity"
    return table(header, rows, above=above)


def smi_older():
    rows = [(s.ms, s.trial, 5222, *(s.gaze or (0, 0))) for s in SAMPLES]
    return table(
        "#Time|Set|Pupil H|ScreenH|ScreenV", rows, above="#FileVersion:\t2\n#Size Of Calibration Area:\t1000\t800\n"
    )


def begaze_raw():
    def row(s, kind="Fixation"):
        left, right = (("Blink", 9000, 9000) if eye is None else (kind, *eye) for eye in (s.left, s.right))
        return (f"{s.ms}.000", f"Trial00{s.trial}", s.picture, "P7", *left, *right, s.fixation)

    rows = [each for s in SAMPLES for each in [row(s, "User Event")] * (s.index == 30) + [row(s)]]
    eyes = (f"Category {e}|Point of Regard {e} X [px]|Point of Regard {e} Y [px]" for e in ("Left", "Right"))
    above = "Participant\tSampling Rate [Hz]\tCalibration Area\nP7\t250\t1000x800\n\n"
    return table(f"RecordingTime [ms]|Trial|Stimulus|Participant|{'|'.join(eyes)}|Index Left", rows, above=above)


def begaze_events():
    rows = [
        (f.trial, f.picture, "P7", *event, eye)
        for f in FIXATIONS
        for eye in ("Left", "Right")
        for event in (
            ("Fixation", f.own_ms, 200 - 9 * (eye == "Right"), f.x, f.y),
            ("Saccade", f.own_ms + 9, 20, "-", "-"),
        )
    ]
    times = "Event Start Trial Time [ms]|Event Duration [ms]"
    return table(
        f"Trial|Stimulus|Participant|Category|{times}|Fixation Position X [px]|Fixation Position Y [px]|Eye L/R", rows
    )


def smi_events(delimiter="\t"):
    above = "[iView]\nSample Rate:\t250\nSubject:\tP7\n\nTable Header for Fixations:\n"
    rows = [("UserEvent", 1, 1, 1000 * f.ms, f"# Message: {f.picture}") for f in FIXATIONS[::3]]
    for eye, length in (("L", 200_000), ("R", 190_000)):
        rows += [
            (f"Fixation {eye}", 1, 1, 1000 * f.ms, 1000 * f.ms + length, length, f.x, f.y, 9) for f in FIXATIONS[::-1]
        ]
    return table(
        "Event Type|Trial|Number|Start|End|Duration|Location X|Location Y|Dispersion X", rows, delimiter, above
    )


def asc(samples="GAZE"):
    lines = ["** CONVERTED FROM a.edf", "** DATE: Sat Feb  3 10:00:00 2024", "MSG\t5 DISPLAY_COORDS = 0 0 999 799"]
    lines += ["\t  -16    16   -38     3", "MSG\t9 !CAL VALIDATION HV9 LR LEFT  GOOD ERROR 0.40 avg. 0.62 max"]
    for s in SAMPLES:
        if s.index == 0:
            lines += [f"MSG\t{s.ms - 9} TRIALID {s.trial}", f"START\t{s.ms} \tLEFT\tRIGHT\tSAMPLES\tEVENTS"]
            lines += [f"SAMPLES\t{samples}\tLEFT\tRIGHT\tRATE\t 250.00"] * bool(samples)
            lines += [f"MSG\t{s.ms + 8} 8 !V IMGLOAD CENTER images/{s.picture} 500 400"]
        eyes = (f"{eye[0]:7.1f}\t{eye[1]:7.1f}\t    0.0" if eye else "   .\t   .\t    0.0" for eye in (s.left, s.right))
        lines += ["\t".join([str(s.ms), *eyes, "....."])] * bool(samples)
        if s.index % 50 == 49:
            lines += [f"EFIX {eye}   {s.ms - 196}\t{s.ms}\t200\t{s.gaze[0]}\t{s.gaze[1]}\t278" for eye in "LR"]
        lines += [f"END\t{s.ms + 1}"] * (s.index == 149 and s.trial == 1)
    return "\n".join(lines) + "\n"


def data_viewer():
    rows = [("P7", f.own_ms, 200, f.x, f.y, f.picture) for f in FIXATIONS]
    return table(
        "RECORDING_SESSION_LABEL|CURRENT_FIX_START|CURRENT_FIX_DURATION|CURRENT_FIX_X|CURRENT_FIX_Y|Bild", rows
    )


def pro_lab():
    def row(s, sensor):
        eyes = (cell for eye in (s.left, s.right) for cell in ((*eye, "Valid") if eye else ("", "", "Invalid")))
        return (1000 * s.ms, sensor, "P7", 800, 1000, *eyes, s.picture, "Fixation", s.fixation)

    rows = [row(s, sensor) for s in SAMPLES for sensor in ["Eye Tracker", *["Mouse"] * (s.index % 9 == 0)]]
    eyes = (f"Gaze point {e} X [DACS px]|Gaze point {e} Y [DACS px]|Validity {e}" for e in ("left", "right"))
    about = "Recording timestamp [μs]|Sensor|Participant name|Recording resolution height|Recording resolution width"
    return table(f"{about}|{'|'.join(eyes)}|Presented Stimulus name|Eye movement type|Eye movement type index", rows)


def studio():
    rows = []
    for s in SAMPLES:
        rows += [(s.ms, "", "", "", "ImageStart", s.picture, "1000 x 800", "")] * (s.index == 0)
        rows.append((s.ms, *(s.gaze or ("", "")), 0 if s.gaze else 4, "", "", "1000 x 800", ""))
    gaze = "GazePointX (ADCSpx)|GazePointY (ADCSpx)|ValidityLeft"
    return table(f"RecordingTimestamp|{gaze}|StudioEvent|StudioEventData|RecordingResolution|MediaName", rows)


def older_studio():
    def eye(point):
        return (f"{point[0]},0", f"{point[1]},0", 0) if point else (-1000, -800, 4)

    rows = [(s.ms, *eye(s.left), *eye(s.right), s.picture, s.fixation) for s in SAMPLES]
    eyes = (f"GazePointX{e}|GazePointY{e}|Validity{e}" for e in ("Left", "Right"))
    return table(f"Timestamp|{'|'.join(eyes)}|StimuliName|FixationIndex", rows)


def studio_fixations():
    rows = [
        (f.number, f.ms + 4 * again, 200, f.x - 30, f.y - 10, 30, 10, f.picture) for f in FIXATIONS for again in (0, 1)
    ]
    places = "MappedFixationPointX|MappedFixationPointY|MediaPosX|MediaPosY"
    above = "Subject: P7\nScreen resolution: 1000 x 800\n\n"
    return table(f"FixationIndex|Timestamp|FixationDuration|{places}|StimuliName", rows, above=above)


_GAZEPOINT = "MEDIA_NAME|TIME(2024/02/03 10:00:00.1)|FPOGX|FPOGY|FPOGS|FPOGD|FPOGID|FPOGV|BPOGX|BPOGY|BPOGV|"


def gazepoint():
    rows = [
        (
            s.picture,
            s.index * 0.004,
            0.9,
            0.9,
            0,
            0,
            s.fixation,
            1,
            *fraction(s.gaze, (0.5, 0.5)),
            int(bool(s.gaze)),
            "",
        )
        for s in SAMPLES
    ]
    return table(_GAZEPOINT, rows, ",")


def gazepoint_fixations():
    rows = [
        (f.picture, f.own_ms / 1000 + 0.2, *fraction((f.x, f.y)), f.own_ms / 1000, 0.2, f.number, 1, 0.1, 0.1, 1, "")
        for f in FIXATIONS
    ]
    return table(_GAZEPOINT, rows, ",")


def neon():
    rows = [
        (s.trial, 1754690230077095946 + s.ms * 10**6, ("true", "TRUE", 1.0)[s.index % 3] if s.gaze else "false", *point)
        for s in SAMPLES
        for point in [fraction(s.gaze, (133.5, 2))]
    ]
    place = "gaze position on surface x [normalized]|gaze position on surface y [normalized]"
    return table(f"recording id|timestamp [ns]|gaze detected on surface|{place}", rows, ",")


def core():
    points = [fraction(s.gaze, (0.5, 0.5)) for s in SAMPLES[:150]]
    rows = [(-0.3 + at * 0.004, x, 1 - y, True, 0.2 if at == 20 else 0.99) for at, (x, y) in enumerate(points)]
    return table("gaze_timestamp|x_norm|y_norm|on_surf|confidence", rows, ",")


def core_fixations():
    rows = [(f.number, f.ms / 1000, 200, f.x / 1000, 1 - f.y / 800, True) for f in FIXATIONS[:3] for _ in range(6)]
    return table("fixation_id|start_timestamp|duration|norm_pos_x|norm_pos_y|on_surf", rows, ",")


def plain_samples():
    rows = [("P7", s.picture, s.index * 4, *(s.gaze or ("", ""))) for s in SAMPLES]
    return table("participant|stimulus|time_ms|x_px|y_px", rows, ",")


def papers_table():
    rows = [(s.picture, s.ms / 1000, *(s.gaze or (-1, -1)), 200, "Fixation") for s in SAMPLES]
    return table("Stimulus|Time|X|Y|Fixation Duration|Event Type", rows, ",")


def plain_fixations():
    rows = [("P7", f.picture, f.own_ms, 200, f.x, f.y) for f in FIXATIONS]
    return table("participant|stimulus|start_ms|duration_ms|x_px|y_px", rows, ",")


def write_bids(root):
    folder = root / "sub-07" / "beh"
    folder.mkdir(parents=True)
    physio = {"PhysioType": "eyetrack", "Columns": ["timestamp", "x_coordinate", "y_coordinate"], "StartTime": 0}
    physio |= {"timestamp": {"Units": "ms"}, "x_coordinate": {"Units": "pixel"}}
    screen = {"ScreenResolution": [999, 799], "ScreenSize": [0.3, 0.24], "ScreenDistance": 0.7}
    (root / "task-trail_physio.json").write_text(json.dumps(physio))
    (root / "task-trail_events.json").write_text(json.dumps({"StimulusPresentation": screen}))
    shown = [(at, 0.6, f"images/{name}") for at, name in enumerate(PICTURES)]
    (folder / "sub-07_task-trail_events.tsv").write_text(table("onset|duration|stim_file", shown))
    for number, eye in enumerate(("left", "right"), 1):
        stem = f"sub-07_task-trail_recording-eye{number}_physio"
        rows = [(s.ms, *(getattr(s, eye) or ("n/a", "n/a"))) for s in SAMPLES]
        (folder / f"{stem}.tsv.gz").write_bytes(gzip.compress(table("", rows).encode("utf-8-sig")))
        (folder / f"{stem}.json").write_text(json.dumps({"RecordedEye": eye}))
    return root


SAMPLE_EXPORTS = (smi_samples, smi_older, begaze_raw, asc, pro_lab, studio, older_studio, gazepoint, neon, core)
SAMPLE_EXPORTS += (plain_samples, papers_table)
FIXATION_EXPORTS = (smi_events, begaze_events, data_viewer, studio_fixations, gazepoint_fixations, core_fixations)
FIXATION_EXPORTS += (plain_fixations,)
