"""A file that cannot be read gives a refusal that names its cause. tests/fuzz damages files at random."""

import errno
import gzip
import os
import re
import time
import zipfile

import pytest

from eyemap_core.readers import sources, text, unpacked, workbooks
from eyemap_core.records import ReadError
from eyemap_core.records.shipped import DEMO_MODEL
from eyemap_core.reports.spreadsheet import workbook
from tests.fuzz.mutations import read as files_in
from tests.fuzz.mutations import unzipped, zipped
from tests.readers import exports
from tests.readers.exports import table


def gzipped():
    return gzip.compress(exports.smi_samples().encode(), mtime=0)


def archive():
    return zipped({"a.csv": exports.plain_samples()})


def with_a_far_cell(rows, size_tag):
    """In the last row, where the sheet's declared size does not reach."""
    files = unzipped(workbook({"a": [(1, 2)] * rows}))
    sheet = files["xl/worksheets/sheet1.xml"].replace(b'r="B%d"' % rows, b'r="XFD1048576"')
    return zipped(files | {"xl/worksheets/sheet1.xml": sheet.replace(b"<dimension", size_tag)})


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "time_ms,x_px,y_px\n", "no rows"),
        ("a.txt", exports.smi_samples()[:100], "cut short"),
        ("a.txt", exports.smi_samples()[:-12], "middle of a row"),
        ("a.csv", exports.plain_fixations()[:-6], "middle of a row"),
        ("a.asc", exports.asc()[:100], "no START"),
        ("a.txt.gz", gzipped()[:-200], "cut short"),
        ("a.zip", archive()[:-30], "zip archive"),
        ("a.zip", zipped({}), "no files"),
        ("a.idf", bytes(range(256)), "IDF Converter"),
        ("a.dat", b"SR_RESEARCH_COMB_FILE\n\0\0", "EDF2ASC"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0", "not text"),
        ("a.txt", "Dear colleague,\nthe file is attached.\n", "no table of gaze"),
        ("a.csv", table("time_ms|x|y", [(4 * at, 0, 0) for at in range(9)]), "no valid gaze"),
        ("a.csv", table("timestamp_ns|x|y", [("1.67041E+18", 300, 200)] * 30), "spreadsheet"),
        ("sub-1_physio.tsv", "0\t1\t2\n", "_physio.json"),
        ("a.txt", exports.smi_events().replace("\t200000\t", "\t-200000\t"), "damaged event in line 9"),
        ("a.txt", exports.smi_samples() + exports.smi_samples().replace("P7", "P8"), "each of P7, P8"),
        ("a.txt", exports.smi_events() + exports.smi_events().replace("P7", "P8"), "each of P7, P8"),
        ("a.asc", exports.asc() + exports.asc().replace("a.edf", "b.edf"), "another EDF file"),
        ("a.asc", exports.asc() + exports.asc().replace("10:00:00", "11:30:00"), "another EDF file"),
        ("a.csv", "time_ms,x,y\n0,300,200\n4,300,200\ntime_ms,y,x\n8,200,300\n", "another order from line 4"),
        ("a.txt", re.sub(r"P7\t\d+", "P7\tinf", exports.data_viewer()), "fixation with no time in line 2"),
        ("a.txt", "word " * 40_000, "no table of gaze"),
        ("a.json", '{"a": [' + "1, " * 3000 + "1]}", "no table of gaze"),
        ("a.xlsx", with_a_far_cell(6000, b"<dimension"), "limit for a workbook"),
        ("a.xlsx", with_a_far_cell(6000, b"<absent"), "limit for a workbook"),
        ("a.zip", zipped({"p1.csv": "a", "P1.csv": "b"}), "two files called p1.csv"),
        ("a.zip", zipped(files_in(DEMO_MODEL)), "own model"),
        ("a.zip", zipped({"backup.json": '{"made_at": 0}', "files/0a": exports.plain_samples()}), "own model, backup"),
        ("a.zip", zipped({"protocol.toml": "name = 'a'", "1.png": bytes(99)}), "None of these files is a recording"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 18 else "",
)
def test_each_refusal_names_its_cause(read, name, content, cause):
    with pytest.raises(ReadError, match=cause):
        read(content, name)


FIXATIONS = [{"start_ms": 300 * at, "duration_ms": 200, "x_px": 100 + 50 * at, "y_px": 300} for at in range(12)]


@pytest.mark.parametrize("cell", ["", "NaN", "#VALUE!", "inf"])
@pytest.mark.parametrize("column", ["start_ms", "duration_ms"])
def test_a_fixation_that_lacks_a_time_is_not_dropped(read, column, cell):
    rows = [*FIXATIONS[:5], FIXATIONS[5] | {column: cell}, *FIXATIONS[6:]]
    with pytest.raises(ReadError, match=f"fixation with no time in line 7, column '{column}'"):
        read(table("|".join(rows[0]), [row.values() for row in rows]))


@pytest.mark.parametrize(
    "last",
    [("", "saccade", 3600, "", 500, 300), ("", "fixation", 3600, "", 0, 0), ("Average", "fixation", "", 200, 375, 300)],
)
def test_other_rows_need_no_times(read, last):
    rows = [("", "fixation", *row.values()) for row in FIXATIONS]
    (trial,) = read(table("remark|event_type|start_ms|duration_ms|x_px|y_px", [*rows, last]))
    assert trial.events.x_px.tolist() == [row["x_px"] for row in FIXATIONS]


@pytest.mark.parametrize(
    ("module", "limit", "content", "cause"),
    [
        (text, "MAX_FILE_BYTES", exports.plain_samples(), "limit for one file"),
        (text, "MAX_FILE_BYTES", gzip.compress(b"time_ms,x,y\n" + b"4,300,200\n" * 900), "limit for one file"),
        (sources, "MAX_UNPACKED_BYTES", archive(), "unpacks to over"),
        (sources, "MAX_FILES", zipped(dict.fromkeys(map(str, range(201)), "")), "holds 201 files"),
        (workbooks, "MAX_CELLS", workbook({"a": [(1, 2)] * 101}), "limit for a workbook"),
    ],
    ids=["file", "gzip", "unpacked", "members", "cells"],
)
def test_limits(read, monkeypatch, module, limit, content, cause):
    monkeypatch.setattr(module, limit, 200)
    with pytest.raises(ReadError, match=cause):
        read(content)


def test_members_are_unpacked_only_where_erasure_reaches(write, tmp_path, data_dir):
    outside = tmp_path / "outside.csv"
    path = write(zipped({"../../up.csv": "a", str(outside): "b", "..\\..\\back.csv": "c", "__MACOSX/x": "d"}), "a.zip")
    with unpacked([path]) as found:
        assert len(found) == 3
        assert all(each.path.resolve().is_relative_to(data_dir / "cache") for each in found)
    assert not outside.exists() and not found[0].path.exists()


def test_only_an_archive_needs_the_data_folder(read, data_dir):
    data_dir.write_text("in the way")
    assert len(read(exports.plain_samples())) == 2
    with pytest.raises(ReadError, match="EYEMAP_DATA_DIR"):
        read(archive())


def test_what_a_crash_left_unpacked_goes_after_a_day(read, data_dir):
    for name, age_s in (("old", 90_000), ("in use", 3600)):
        (folder := data_dir / "cache" / f"scratch-{name}").mkdir(parents=True)
        os.utime(folder, (time.time() - age_s,) * 2)
    read(archive())
    assert [path.name for path in (data_dir / "cache").iterdir()] == ["scratch-in use"]


def test_a_full_disk_is_not_blamed_on_the_archive(read, monkeypatch):
    def extract(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(zipfile.ZipFile, "extract", extract)
    with pytest.raises(ReadError, match="disk is full"):
        read(archive())
