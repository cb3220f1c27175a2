"""Tables as people and spreadsheets save them give the clean file's result, or say what is unclear."""

import gzip
import random
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from eyemap_core.readers import ColumnMapping, MappingNeeded, cells, text
from eyemap_core.records import Geometry, GeometryError, ReadError
from eyemap_core.reports.spreadsheet import workbook
from tests.readers import exports
from tests.readers.exports import table


def clean(fixations):
    length = [(250,)] * 80 if fixations else [()] * 80
    rows = [
        (
            "007",
            "Übung" if at < 40 else "numbers",
            (at % 40) * (300 if fixations else 4),
            *length[at],
            990.25 + at,
            80.5,
        )
        for at in range(80)
    ]
    return table(f"participant|stimulus|{'start_ms|duration_ms' if fixations else 'time_ms'}|x_px|y_px", rows, ",")


def by_line(change):
    return lambda content: "".join(change(line) + "\n" for line in content.splitlines())


def shuffled(content):
    header, *rows = content.splitlines()
    return "\n".join([header, *random.Random(0).sample(rows, len(rows))])


def as_workbook(content):
    rows = [[float(cell) if "." in cell else cell for cell in line.split(",")] for line in content.splitlines()]
    return workbook({"Notes": [("Exported by hand",)], "Data": [("Our study",), (), *rows]})


SAVED = {
    "semicolons and decimal commas": lambda content: content.replace(",", ";").replace(".", ","),
    "german thousands": lambda content: re.sub(r"(\d)(\d{3})\b", r"\1.\2", content.replace(",", ";").replace(".", ",")),
    "quoted thousands": lambda content: re.sub(r",(\d+)(\d{3}(\.\d+)?)(?=,)", r',"\1,\2"', content),
    "utf-16": lambda content: content.replace(",", "\t").encode("utf-16"),
    "windows code page": lambda content: content.replace("\n", "\r\n").encode("cp1252"),
    "byte-order mark in gzip": lambda content: gzip.compress(content.encode("utf-8-sig")),
    "old mac": lambda content: content.replace("\n", "\r"),
    "titles and blank rows": lambda content: "sep=,\nVisit, 3 May,,\n\n" + content.replace("\n", "\n,,,,\n\n", 9),
    "header in capitals": lambda content: re.sub(
        ".*", lambda line: line[0].upper().replace("_", " "), content, count=1
    ),
    "one value in capitals": lambda content: content.replace("numbers", "NUMBERS", 1),
    "padded and trailing": by_line(lambda line: line.replace(",", " , ") + ","),
    "rows in quotes": by_line(lambda line: f'"{line}"'),
    "blanks": lambda content: content.replace(",", "   "),
    "unnamed index": lambda content: "".join(f"{at or ''},{line}\n" for at, line in enumerate(content.splitlines())),
    "repeated header": lambda content: content.replace("007,numbers", content.split("\n")[0] + "\n007,numbers", 1),
    "merged cells": lambda content: re.sub(r"(?<=80\.5\n)007", "", content),
    "total row": lambda content: content + "Total,,9,9,9\n",
    "sorted by something else": shuffled,
    "workbook": as_workbook,
}


def summary(trials):
    found = {}
    for trial in trials:
        gaze = trial.samples or trial.events
        time = gaze.time_ms if trial.samples else gaze.start_ms + gaze.duration_ms
        found[trial.participant, trial.stimulus] = np.array([time, gaze.x_px, gaze.y_px]).tolist()
    return len(trials), found


@pytest.mark.parametrize("fixations", [False, True])
@pytest.mark.parametrize("way", SAVED)
def test_the_same_result(read, way, fixations):
    expected = summary(read(clean(fixations)))
    assert expected[0] == 2
    assert summary(read(SAVED[way](clean(fixations)))) == expected


@pytest.mark.parametrize("export", [exports.smi_samples, exports.asc, exports.plain_samples])
def test_the_size_of_a_block_changes_nothing(read, monkeypatch, export):
    expected = str(summary(read(export())))
    monkeypatch.setattr(text, "BLOCK_BYTES", 1000)
    assert str(summary(read(export()))) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_block_may_end_anywhere_in_a_character(read, monkeypatch, encoding):
    content = "\ufeff" * (encoding != "utf-8") + table(
        "time_ms|x|y|stimulus", [(4 * at, 300, 200, "数字") for at in range(99)]
    )
    for size in range(600, 624, 4):
        monkeypatch.setattr(text, "BLOCK_BYTES", size)
        assert [(trial.stimulus, len(trial.samples)) for trial in read(content.encode(encoding))] == [("数字", 99)]


@pytest.mark.parametrize(
    ("cell", "mark", "value"),
    [("1,234", "", None), ("1,234", ".", 1234), ("1,234", ",", 1.234), ("1.234,5", ".", 1234.5), ("0,125", "", 0.125),
     ("1 234,5", ",", 1234.5), ("−3", "", -3), ("1_0", ".", None), ("12 px", ".", None), ("1.5", ",", 1.5)],
)  # fmt: skip
def test_numbers(cell, mark, value):
    assert cells.number(cell, mark) == value


def test_a_cell_that_is_no_number_is_named(read):
    with pytest.raises(ReadError, match=r"'about 991.25' in line 3, column 'x_px'"):
        read(clean(False).replace("991.25", "about 991.25"))


def test_stray_stamps_neither_part_nor_stretch_a_trial(read):
    stamps = [*range(5000, 5400, 4)]
    stamps[20], stamps[50:52], stamps[70] = 0, (5204, 5200), 99_999
    (trial,) = read(table("time_ms|x|y", [(stamp, 300, 200) for stamp in stamps]))
    assert len(trial.samples) == 98 and trial.samples.time_ms[-1] == 396 and np.all(np.diff(trial.samples.time_ms) > 0)


@pytest.mark.parametrize(("step", "name"), [(0.004, "time"), (4, "t"), (4000, "Timestamp"), (4, "Time (ms)")])
def test_the_unit_of_time_is_measured(read, step, name):
    (trial,) = read(table(f"{name}|GazeX|GazeY", [(7 + at * step, 300, 200) for at in range(50)]))
    assert trial.samples.rate_hz == pytest.approx(250)


@pytest.mark.parametrize(
    ("header", "row", "doubt"),
    [
        ("", lambda at: (4 * at, 300 + at % 2, 200 + at % 3), "no header"),
        ("x|y", lambda at: (300, 200), "no time column"),
        ("time|a|b", lambda at: (4 * at, 300, 200), "clearly gaze"),
        ("time|x|y", lambda at: (4 * at, 0.3, 0.2), "fractions"),
        ("time|x_px|y_px", lambda at: (4 * at, 0.3, 0.2), "fractions"),
        ("time|x|y", lambda at: (4 * at, 5.5, -3.1), "degrees"),
        ("time|x_deg|y_deg", lambda at: (4 * at, 5.5, -3.1), "where on the screen zero is"),
        ("time|x|y", lambda at: (4 * at, 40 * (at - 20), 30 * (at - 20)), "centre"),
        ("time|x|y", lambda at: (250 * at, 300, 200), "time steps of 250"),
        ("time_ms|x|y", lambda at: (0.004 * at, 300, 200), "time steps"),
        ("start_ms|duration_ms|x|y", lambda at: (0.3 * at, 250, 300, 200), "overlap"),
        ("start|duration|x|y", lambda at: (at // 2 * 300 + at % 2 * 2, 250, 300, 200), "overlap"),
        ("time|x|y", lambda at: (4 * at, 300, 5, 200, 5), "more cells"),
    ],
)
def test_doubt_is_put_to_the_user(read, header, row, doubt):
    with pytest.raises(MappingNeeded, match=doubt):
        read(table(header, [row(at) for at in range(40)], ","))


def test_the_guess_once_confirmed_reads_the_table(read):
    content = table("", [(s.ms, *(s.gaze or (0, 0))) for s in exports.SAMPLES[:150]], above="1000\t800\n")
    with pytest.raises(MappingNeeded) as needed:
        read(content)
    (trial,) = read(content, mapping=needed.value.preview.guess)
    assert_allclose(trial.samples.x_px, exports.X_PX)


def test_degrees_from_the_centre_without_a_time_column(read):
    content = table("", [(0, 0.001), (45, -45)] * 5)
    mapping = ColumnMapping(x="1", y="2", rate_hz=100, position_unit="deg", origin="centre-y-up")
    with pytest.raises(GeometryError, match="size and distance"):
        read(content, mapping=mapping)
    (trial,) = read(content, mapping=mapping, geometry=Geometry(1000, 800, 500, 400, 200))
    assert_allclose([trial.samples.time_ms[1], trial.samples.x_px[1], trial.samples.y_px[1]], [10, 900, 800])


def test_a_mapping_that_names_no_such_column_is_not_ignored(read):
    with pytest.raises(MappingNeeded, match="no column 'picture'"):
        read(clean(False), mapping=ColumnMapping(stimulus="picture"))
