"""Reading and measuring a cohort once."""

import os
import shutil

import numpy as np
import pytest
from typer.testing import CliRunner

from eyemap_core.cli import cli
from eyemap_core.cohorts import read_cohort
from eyemap_core.cohorts.simulator import simulate_cohort, write_cohort, write_visit
from eyemap_core.measures import batch as measuring
from eyemap_core.readers import batch as reading
from eyemap_core.records import DetectorSettings, EyeMapError, Geometry, cache
from eyemap_core.stimuli import NUMBERS
from eyemap_core.store import open_store
from tests.store.clinic import ADMIN, places_holding, save


@pytest.fixture
def folder(tmp_path):
    write_cohort(tmp_path / "cohort", 2, 1, stimuli=[NUMBERS], rate_hz=120)
    return tmp_path / "cohort"


@pytest.fixture
def kept(tmp_path):
    (tmp_path / "cache").mkdir()
    return cache.Cache(tmp_path / "cache")


@pytest.fixture
def work(monkeypatch):
    """Gives how many recordings were read and visits measured since it was last called."""
    calls = []

    def count(module, name, counts=lambda *_: True):
        real = getattr(module, name)

        def counted(*given, **named):
            calls.append(name if counts(*given) else "")
            return real(*given, **named)

        monkeypatch.setattr(module, name, counted)

    def since():
        counts = calls.count("_read"), calls.count("measure_visit")
        calls.clear()
        return counts

    count(reading, "_read", lambda hints, source: source.name.startswith("recordings/"))
    count(measuring, "measure_visit")
    return since


def results(folder, kept, geometry=Geometry(), settings=DetectorSettings()):
    cohort = read_cohort(folder, labelled=False, cache=kept)
    visits = [visit for each in cohort.participants for visit in each.visits]
    return [
        (each.fingerprints, str(each.measured.measures), trial.stimulus, trial.events.start_ms.tolist())
        for each in measuring.measure_all(visits, cohort.protocol, geometry, settings, cache=kept)
        for trial in each.measured.trials
    ]


def test_after_one_new_patient_one_file_is_read(folder, kept, work):
    expected = results(folder, None)
    work()
    assert (results(folder, kept), work()) == (expected, (3, 3))
    assert (results(folder, kept), work()) == (expected, (0, 0))
    newcomer = simulate_cohort(1, 0, seed=7, stimuli=[NUMBERS], rate_hz=120).participants[0]
    write_visit(newcomer.visits[0], folder / "recordings")
    assert (results(folder, kept)[:3], work()) == (expected, (1, 1))


def test_other_content_settings_or_software_is_never_served_an_old_result(folder, kept, work, monkeypatch):
    before = results(folder, kept)
    work()
    for change in ({"geometry": Geometry(distance_mm=400)}, {"settings": DetectorSettings("ivt")}):
        assert results(folder, kept, **change) != before
        assert work() == (0, 3)
    monkeypatch.setattr(cache, "_software", lambda: "the next version")
    assert (results(folder, kept), work()) == (before, (3, 3))
    path = folder / "recordings/SIM0-001.txt.gz"
    stat = path.stat()
    write_visit(simulate_cohort(1, 0, stimuli=[NUMBERS], rate_hz=60).participants[0].visits[0], path.parent)
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert results(folder, kept)[0] != before[0]
    assert work() == (1, 1)


def test_processes_measure_as_this_one_does(folder, kept, monkeypatch):
    expected = results(folder, None)
    monkeypatch.setattr(measuring, "FEWEST_FOR_PROCESSES", 1)
    assert results(folder, kept) == expected


def test_samples_wait_on_disk_and_a_damaged_or_missing_cache_changes_no_result(folder, kept):
    expected = results(folder, kept)
    for entry in kept.folder.iterdir():
        entry.write_bytes(entry.read_bytes()[:-30])
    assert results(folder, kept) == expected
    stored, whole = (read_cohort(folder, cache=each).participants[0].visits[0].trials[0] for each in (kept, None))
    assert isinstance(stored.samples, cache.SamplesOnDisk)
    np.testing.assert_array_equal(stored.samples.x_px, whole.samples.x_px)
    shutil.rmtree(kept.folder)
    cache._loaded.cache_clear()
    with pytest.raises(EyeMapError, match="Run the command again"):
        len(stored.samples.x_px)
    assert results(folder, kept) == expected


def test_the_cache_drops_what_is_idle_and_then_what_was_used_longest_ago(kept):
    for key, idle_days in {"a": 3, "b": 2, "c": 1, "idle": 31}.items():
        kept.put(key, bytes(10_000))
        os.utime(kept.folder / key, (then := (kept.folder / key).stat().st_mtime - idle_days * 86_400, then))
    kept.trim()
    assert (kept.get("idle"), kept.get("a")) == (None, bytes(10_000))
    kept.trim(25_000)
    assert sorted(path.name for path in kept.folder.iterdir()) == ["a", "c"]


def test_erasure_reaches_the_commands_cache_and_no_cache_keeps_nothing(folder, tmp_path):
    store = open_store()
    score = ["score", str(folder), "--model", "demo", "-o", str(tmp_path / "scores.csv")]
    assert CliRunner().invoke(cli, [*score, "--no-cache"]).exit_code == 0
    assert not places_holding(store, b"SIM0-001")
    assert CliRunner().invoke(cli, score).exit_code == 0
    assert places_holding(store, b"SIM0-001")
    store.erasure.erase(ADMIN, save(store, "P1", 1).patient)
    assert not places_holding(store, b"SIM0-001")
