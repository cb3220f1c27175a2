"""Run by hand, since it downloads the weights: `pytest -m manual`."""

import numpy as np
import pytest
from PIL import Image
from safetensors.numpy import load_file
from sklearn.datasets import load_sample_image

from eyemap_core.cohorts.simulator import simulate_cohort
from eyemap_core.scoring import analyze, load_model
from eyemap_core.stimuli import NUMBERS
from eyemap_core.training import Pairing, train
from eyemap_core.training.imagenet import weights_file
from tests.training.quick import quick

pytestmark = pytest.mark.manual
PALACE = 698


def last_block_of_china(name):
    from eyemap_core.training.networks import architectures
    from eyemap_core.training.networks.export import to_lite
    from eyemap_core.training.networks.transfer import split

    square = Image.fromarray(load_sample_image("china.jpg")[27:400, 133:506])
    photograph = np.asarray(square.resize((224, 224), Image.Resampling.BILINEAR))[None] / 255
    path = weights_file(name, None)
    trunk, block = split(name, path, (224, 224, 3))
    features = trunk(photograph)
    return to_lite(getattr(architectures, f"{name}_block"), [block], features.shape[1:])(features)[0], load_file(path)


def test_resnet50_sees_a_palace():
    features, saved = last_block_of_china("resnet50")
    assert np.argmax(saved["fc.weight"] @ features.mean(axis=(0, 1)) + saved["fc.bias"]) == PALACE


def test_vgg16_sees_a_palace():
    features, saved = last_block_of_china("vgg16")
    x = features.transpose(2, 0, 1).ravel()
    for layer in ("pre_logits.fc1", "pre_logits.fc2"):
        x = np.maximum(saved[f"{layer}.weight"].reshape(4096, -1) @ x + saved[f"{layer}.bias"], 0)
    assert np.argmax(saved["head.fc.weight"] @ x + saved["head.fc.bias"]) == PALACE


def test_an_svm_on_resnet50_embeddings_learns_and_scores_from_its_bundle(tmp_path):
    cohort = simulate_cohort(10, 10, effect=4, stimuli=(NUMBERS,))
    evaluation = train(cohort, tmp_path, quick(further=(Pairing.parse("heatmap:svm:embedding"),), repeats=1))
    assert evaluation.results["heatmap: SVM (embedding)"].auc.value > 0.7
    model, strangers = load_model(tmp_path), simulate_cohort(3, 3, seed=1, effect=4, stimuli=(NUMBERS,)).participants
    scores = np.array([analyze(each.visits[0], model).score.streams[3].probability for each in strangers])
    is_case = np.array([each.is_case for each in strangers])
    assert scores[is_case].mean() > scores[~is_case].mean()
