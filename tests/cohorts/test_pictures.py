import shutil

import numpy as np
import pytest
from PIL import Image

from eyemap_core.cohorts.pictures import holds_pictures, read_picture_cohort, read_picture_visit
from eyemap_core.cohorts.simulator import simulate_cohort
from eyemap_core.records import CohortError, Groups, ReadError
from eyemap_core.records.shipped import DEMO_MODEL
from eyemap_core.scoring import analyze, load_model
from eyemap_core.training import Pairing, check, train
from tests.training.quick import CLASSICAL, quick

FOLDERS = ("Heatmaps", "Scanpaths", "Gridded AOI")


def write_pictures(folder, n=10, seed=0, case_px=(40, 30), stimuli="AB"):
    """Noise, brighter on the left for cases."""
    rng = np.random.default_rng(seed)
    for view in FOLDERS:
        for stimulus in stimuli:
            for group, (width, height), suffix in (("HC", (40, 30), "png"), ("PD", case_px, "jpg")):
                (place := folder / view / f"TMT_{stimulus}" / group).mkdir(parents=True)
                for number in range(n):
                    pixels = rng.integers(0, 150, (height, width, 3), np.uint8)
                    pixels[:, : width // 2] += 60 * (group == "PD")
                    Image.fromarray(pixels).save(place / f"{group}-P{number}.{suffix}")
    return folder


def test_a_model_of_pictures_learns_them_and_scores_nothing_else(tmp_path):
    cohort = read_picture_cohort([write_pictures(tmp_path / "set")])
    assert (cohort.groups, len(cohort.participants)) == (Groups("HC", "PD"), 20)
    assert train(cohort, tmp_path / "model", quick(repeats=1)).fused.auc.value > 0.95
    model = load_model(tmp_path / "model")
    visit, _ = read_picture_visit(sorted(write_pictures(tmp_path / "new", 1, seed=1).rglob("PD-P0.jpg")))
    score = analyze(visit, model).score
    assert score.fused > 0.7
    assert not score.out_of_fold
    assert analyze(cohort.participants[0].visits[0], model).score.out_of_fold
    assert "trained on pictures" in analyze(simulate_cohort(1, 0).participants[0].visits[0], model).score.reason
    assert "cannot score pictures" in analyze(visit, load_model(DEMO_MODEL), demonstrate=True).score.reason
    with pytest.raises(CohortError, match="needs recordings"):
        train(cohort, tmp_path / "model", quick(fused=(*CLASSICAL, Pairing.parse("scanpath:knn:measures"))))


def test_canvases_that_differ_by_group_stop_training(tmp_path):
    cohort = read_picture_cohort([write_pictures(tmp_path, case_px=(50, 30), stimuli="A")])
    with pytest.raises(CohortError, match="Picture size alone"):
        check(cohort).audit.enforce()


def test_a_zip_is_read_and_what_is_damaged_is_listed(tmp_path):
    folder = write_pictures(tmp_path / "set", 2, stimuli="A")
    (folder / "Heatmaps/TMT_A/HC/HC-P0.png").write_bytes(b"cut")
    archive = tmp_path / shutil.make_archive(tmp_path / "set", "zip", folder)
    assert holds_pictures([archive])
    cohort = read_picture_cohort([archive])
    assert [each.id for each in cohort.participants] == ["HC-P1", "PD-P0", "PD-P1"]
    assert list(cohort.left_out) == ["Heatmaps/TMT_A/HC/HC-P0.png", "HC-P0"]
    with pytest.raises(ReadError, match="pictures of 3 people"):
        read_picture_visit([archive])


def test_recordings_with_a_folder_of_heatmaps_beside_them_are_not_pictures(tmp_path):
    write_pictures(tmp_path, 1, stimuli="A")
    shutil.rmtree(tmp_path / "Scanpaths")
    (tmp_path / "fixations.csv").touch()
    assert not holds_pictures([tmp_path])
