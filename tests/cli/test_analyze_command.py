import json
import subprocess
import sys

import numpy as np
import pytest

from eyemap_core import __version__
from eyemap_core.cohorts.simulator import SCREEN, draw_person, simulate_visit, smi_text


def eyemap(*arguments, python=()):
    command = [sys.executable, *python, "-m", "eyemap_core", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("visits"), np.random.default_rng(0)
    text = smi_text(simulate_visit("P1", draw_person(rng, True), rng, rate_hz=250), SCREEN)
    (folder / "simulated.txt").write_bytes(text)
    (folder / "real.txt").write_bytes(text.replace(b"## Simulated:\tEyeMap\n", b""))
    (folder / "empty.txt").touch()
    return folder


def result_in(folder):
    return json.loads((folder / "result.json").read_text("utf-8"))


def test_a_simulated_visit_is_scored_without_tensorflow(files, tmp_path):
    run = eyemap("analyze", files / "simulated.txt", "-o", tmp_path, "--report", python=["-X", "importtime"])
    result = result_in(tmp_path)
    assert result["score"]["fused"] == pytest.approx(
        np.mean([each["probability"] for each in result["score"]["streams"] if each["weight"]])
    )
    assert (result["quality"]["verdict"], result["trials"][0]["measures"]["targets_reached"]) == ("usable", 20)
    assert len(list(tmp_path.glob("*.png"))) == 9
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
    assert "tensorflow" not in run.stderr


def test_a_real_visit_is_scored_by_the_demo_model_only_on_request(files, tmp_path):
    eyemap("analyze", files / "real.txt", "-o", tmp_path, "--model", "demo", "--report")
    assert result_in(tmp_path)["score"]["demonstration"]
    run = eyemap("analyze", files / "real.txt", "-o", tmp_path, python=["-X", "importtime"])
    assert (result_in(tmp_path)["score"]["status"], result_in(tmp_path)["score"]["fused"]) == ("not scored", None)
    assert not (tmp_path / "report.pdf").exists()
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert not imported & {"sklearn", "scipy", "sqlalchemy", "plotly", "ai_edge_litert"}


@pytest.mark.parametrize(
    ("file", "options", "cause"),
    [
        ("empty.txt", [], "empty"),
        ("absent.txt", [], "absent.txt"),
        ("real.txt", ["--screen", "big"], "1280x1024"),
        ("real.txt", ["--model", "nowhere"], "nowhere"),
    ],
)
def test_a_refusal_is_one_line(files, tmp_path, file, options, cause):
    run = eyemap("analyze", files / file, "-o", tmp_path, *options)
    assert (run.returncode, len(run.stderr.splitlines())) == (1, 1)
    assert cause in run.stderr


def test_output_to_a_file_on_windows_can_hold_any_character(files, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    run = eyemap("analyze", files / "real.txt", "-o", tmp_path / "Łódź")
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.endswith("Łódź.\n")


def test_the_version_is_the_one_that_results_record():
    assert eyemap("--version").stdout == f"EyeMap {__version__}\n"
