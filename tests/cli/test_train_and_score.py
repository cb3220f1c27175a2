import csv
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from eyemap_core.cli import cli
from eyemap_core.cohorts.simulator import write_cohort
from eyemap_core.records import EyeMapError

QUICK = "--use heatmap:knn --use aoi:knn --folds 2 --repeats 1 --workers 1"


def eyemap(*arguments, options=""):
    return CliRunner().invoke(cli, [*map(str, arguments), *options.split()], catch_exceptions=False).output


def table(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    write_cohort(folder := tmp_path_factory.mktemp("cohort"), 10, 10, effect=3)
    return folder


def test_a_trained_model_scores_people_without_labels_or_a_protocol(cohort, tmp_path):
    said = eyemap("train", cohort, "-o", tmp_path / "model", options=f"{QUICK} --weights 0,1,0 --also aoi:svm")
    assert all(words in said for words in ("Heatmap: KNN", "Scanpath: SVM", "AOI grid: SVM", "Viewing time alone"))
    write_cohort(new := tmp_path / "new", 2, 1, seed=5)
    (new / "protocol.toml").unlink()
    (new / "participants.csv").write_text("participant\nSIM5-001\nSIM5-002\nSIM5-003\n=absent\nH\n")
    eyemap("score", new, "--model", tmp_path / "model", "-o", tmp_path / "scores.csv")
    absent, short, *rows = table(tmp_path / "scores.csv")
    assert (short["participant"], short["status"]) == ("H", "not scored: Has a label but no recording.")
    assert (absent["participant"], absent["fused"], absent["status"][:10]) == ("'=absent", "", "not scored")
    assert [(row["status"], row["fused"]) for row in rows] == [("scored", row["scanpath"]) for row in rows] != []
    eyemap("score", cohort, "--model", tmp_path / "model", "-o", tmp_path / "scores.csv")
    held_out = {
        row["participant"]: (row["fused"], "scored out of fold") for row in table(tmp_path / "model/predictions.csv")
    }
    assert {row["participant"]: (row["fused"], row["status"]) for row in table(tmp_path / "scores.csv")} == held_out


@pytest.mark.parametrize(
    ("options", "words"),
    [("--use aoi:forest", "classifier: Input should be 'svm'"), ("--weights 1,2", "weights"), ("--folds 1", "folds")],
)
def test_wrong_options_are_named(cohort, tmp_path, options, words):
    with pytest.raises(EyeMapError, match=words):
        eyemap("train", cohort, "-o", tmp_path / "model", options=options)


def test_neither_command_writes_over_the_cohort(cohort):
    with pytest.raises(EyeMapError, match="no part of a model"):
        eyemap("train", cohort, "-o", cohort)
    with pytest.raises(EyeMapError, match="not an earlier table of scores"):
        eyemap("score", cohort, "--model", "demo", "-o", cohort / "participants.csv")


def test_scoring_loads_neither_tensorflow_nor_scikit_learn(cohort, tmp_path):
    script = "import sys; from eyemap_core.cli import cli; cli(standalone_mode=False); print(*sys.modules)"
    command = [sys.executable, "-c", script, "score", cohort, "--model", "demo", "-o", tmp_path / "scores.csv"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "ai_edge_litert" in loaded
    assert not {"tensorflow", "keras", "sklearn"} & set(loaded)
