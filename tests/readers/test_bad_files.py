"""Whatever a file holds, the outcome is a result or a refusal that names its cause."""

import gzip
import io
import os
import random
import zipfile

import numpy as np
import pytest

from eyemap_core.readers import read_recording, sources, text, unpacked, workbooks
from eyemap_core.records import EyeMapError, ReadError
from eyemap_core.reports.spreadsheet import workbook
from tests.readers import exports
from tests.readers.exports import FIXATION_EXPORTS, SAMPLE_EXPORTS, SCREEN, table

ROUNDS = int(os.environ.get("EYEMAP_FUZZ_ROUNDS", "12"))
SPLINTERS = [b"\n", b"\t", b",", b'"', b"\0", b"\xff", b"-", b".", b"1e999", b"nan", b"9" * 25, b" ", b"\r", b"#", b"{"]


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def damaged(content, rng):
    content = bytearray(content[: rng.randrange(len(content))] if rng.random() < 0.3 else content)
    for _ in range(rng.choice([0, 1, 1, 3, 30])):
        at = int(len(content) * rng.random() ** 3)
        content[at : at + rng.choice([0, 1, 1, 5, 200])] = rng.choice([b"", rng.randbytes(2), *SPLINTERS])
    return bytes(content)


def check_outcome(path):
    try:
        trials = read_recording(path, geometry=SCREEN)
    except EyeMapError as error:
        assert len(str(error)) > 30
        return
    for trial in trials:
        assert trial.participant and trial.stimulus and (trial.samples or trial.events is not None)
        if samples := trial.samples:
            assert samples.time_ms[0] == 0 and np.all(np.diff(samples.time_ms) >= 0)
            assert np.array_equal(np.isfinite(samples.x_px), np.isfinite(samples.y_px))
        if trial.events:
            assert np.isfinite(trial.events.end_ms).all() and trial.events.duration_ms.min() >= 0


def gzipped():
    return gzip.compress(exports.smi_samples().encode(), mtime=0)


def archive():
    return zipped({zipfile.ZipInfo("a.csv"): exports.plain_samples()})


def book():
    return workbook({"a": [line.split(",") for line in exports.plain_fixations().splitlines()]})


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("export", [*SAMPLE_EXPORTS, *FIXATION_EXPORTS, gzipped, archive, book])
def test_damage_never_crashes(write, export):
    content = export()
    for seed in range(ROUNDS):
        check_outcome(write(damaged(content.encode() if isinstance(content, str) else content, random.Random(seed))))


def test_damage_to_any_bids_file_never_crashes(tmp_path):
    root = exports.write_bids(tmp_path / "study")
    files = sorted(path for path in root.rglob("*") if path.is_file())
    for seed in range(2 * ROUNDS):
        path = files[seed % len(files)]
        content, rng = path.read_bytes(), random.Random(seed)
        is_packed = path.suffix == ".gz"
        path.write_bytes(gzip.compress(damaged(gzip.decompress(content), rng)) if is_packed else damaged(content, rng))
        check_outcome(root)
        path.write_bytes(content)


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
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 18 else "",
)
def test_each_refusal_names_its_cause(read, name, content, cause):
    with pytest.raises(ReadError, match=cause):
        read(content, name)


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


def test_members_stay_in_their_folder(write, tmp_path):
    outside = tmp_path / "outside.csv"
    path = write(zipped({"../../up.csv": "a", str(outside): "b", "..\\..\\back.csv": "c", "__MACOSX/x": "d"}), "a.zip")
    with unpacked([path]) as found:
        assert len(found) == 3
        assert all(any(part.startswith("eyemap-") for part in each.path.resolve().parts) for each in found)
    assert not outside.exists() and not found[0].path.exists()
