"""One contract for all eight classifiers. The ImageNet networks get generated weights and small pictures."""

import math
import threading

import numpy as np
import pytest
from safetensors.numpy import save_file
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import roc_auc_score

from eyemap_core.classifiers import LiteNetwork, logistic
from eyemap_core.classifiers.classical import Knn, Svm
from eyemap_core.records import EyeMapError
from eyemap_core.scoring.bundle.stream_files import read_stream, stream_files
from eyemap_core.scoring.streams import Fitted, Stream
from eyemap_core.training import CLASSIFIERS
from eyemap_core.training.imagenet import read_weights, weights_file
from eyemap_core.views import Form

SIDES = {"vgg16": 32, "resnet50": 32, "alexnet": 67, "alexnet-whole": 67}


def planted(n, side, seed):
    """Cases look more at the top of the picture."""
    is_case = np.arange(n) % 2 == 1
    inputs = 0.3 * np.random.default_rng(seed).random((n, side, side, 3), np.float32)
    inputs[is_case, : side // 2] += 0.5
    return inputs, np.where(is_case, "patient", "control")


def generated_weights(name, path):
    from eyemap_core.training.networks.architectures import GRAPHS, TRUNKS
    from eyemap_core.training.networks.layers import traced_shapes

    shapes, features = traced_shapes(TRUNKS[name], (SIDES[name], SIDES[name], 3))
    rng = np.random.default_rng(0)
    kernels = {
        key: rng.standard_normal((shape[3], shape[2], *shape[:2]), np.float32) / math.sqrt(math.prod(shape[:3]))
        for key, shape in (shapes | traced_shapes(GRAPHS[name], features)[0]).items()
        if len(shape) == 4
    }
    save_file({key: each * (1 if name == "resnet50" else 1.4) for key, each in kernels.items()}, path)
    return path


def classifier_and_trunk(name, tmp_path):
    if name in ("svm", "knn"):
        return (Svm if name == "svm" else Knn)(), None
    from eyemap_core.training.networks.network import Network
    from eyemap_core.training.networks.transfer import split

    if name not in SIDES:
        return Network(architecture=name, max_epochs=4, folds=2, members=2), None
    trunk, block = None, None
    if name in CLASSIFIERS:
        trunk, block = split(name, generated_weights(name, tmp_path / "w.safetensors"), (SIDES[name], SIDES[name], 3))
    return Network(architecture=name, pretrained=block, learning_rate=1e-4, max_epochs=2, members=1), trunk


@pytest.mark.parametrize("name", [*CLASSIFIERS, "alexnet-whole"])
def test_a_classifier_learns_repeats_itself_and_survives_saving(name, tmp_path):
    classifier, trunk = classifier_and_trunk(name, tmp_path)
    (pictures, labels), (new_pictures, new_labels) = (planted(24, SIDES.get(name, 8), seed) for seed in (0, 1))
    inputs, new = (trunk(each) if trunk else each for each in (pictures, new_pictures))
    with pytest.raises(NotFittedError):
        classifier.predict(new)

    assert classifier.fit(inputs, labels) is classifier
    probabilities = classifier.predict_proba(new)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    assert roc_auc_score(new_labels, probabilities[:, 1]) > 0.95
    assert classifier.score(new, new_labels) > 0.85

    np.testing.assert_array_equal(clone(classifier).fit(inputs, labels).predict_proba(new), probabilities)

    fitted = Fitted(None, classifier.exported(), classifier.calibration_)
    loaded = read_stream(*stream_files(Stream(Form("heatmap"), name, 1, (), fitted, trunk), 0), 0, ())
    log_odds = loaded.log_odds(new_pictures, ["A"] * len(new))
    np.testing.assert_allclose(logistic(log_odds), probabilities[:, 1], atol=1e-3)
    activation = loaded.activation_map(new_pictures[0], "A")
    assert activation.mean() == pytest.approx(log_odds[0], abs=1e-3) if name in SIDES else activation is None


def test_early_stopping_waits_five_epochs_and_keeps_the_best():
    from eyemap_core.training.networks.network import Network

    inputs = np.random.default_rng(0).normal(size=(24, 8, 8, 3))
    network = Network(architecture="cnn", learning_rate=1e-2, members=1).fit(inputs, np.arange(24) % 2)
    losses = [validation_loss for _, _, validation_loss, _ in network.history_]
    assert len(losses) < 30
    assert losses[-6] <= min(losses) + 0.002
    stopped = clone(network).set_params(max_epochs=len(losses) - 5).fit(inputs, np.arange(24) % 2)
    np.testing.assert_array_equal(stopped.predict_proba(inputs), network.predict_proba(inputs))


def test_threads_that_share_a_network_get_their_own_results():
    from eyemap_core.training.networks.network import Network

    inputs, labels = planted(24, 8, 0)
    network = LiteNetwork(Network(max_epochs=1, members=1).fit(inputs, labels).exported().content)
    expected, wrong = network(inputs), []

    def score(row):
        wrong.extend(row for _ in range(200) if network(inputs[row : row + 1]) != expected[row])

    threads = [threading.Thread(target=score, args=[row]) for row in range(6)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert not wrong


def test_batch_normalisation_is_folded_into_its_convolution(tmp_path):
    saved = {"conv1.weight": [[[[3.0]]]], "bn1.weight": [4.0], "bn1.bias": [1.0]}
    saved |= {"bn1.running_mean": [5.0], "bn1.running_var": [4.0]}
    save_file({name: np.array(each, np.float32) for name, each in saved.items()}, tmp_path / "w")
    weights = read_weights(tmp_path / "w")
    assert [weights["conv1.weight"].item(), weights["conv1.bias"].item()] == pytest.approx([6, -9], rel=1e-4)


def test_weights_that_cannot_be_had_are_an_error_and_never_random(tmp_path, monkeypatch):
    from eyemap_core.training.networks.transfer import split

    def offline(*_):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    with pytest.raises(EyeMapError, match=r"could not be downloaded.*--imagenet-folder"):
        weights_file("vgg16", None)
    with pytest.raises(EyeMapError, match=r"vgg16\.safetensors is missing"):
        read_weights(weights_file("vgg16", tmp_path))
    with pytest.raises(EyeMapError, match="holds another network"):
        split("vgg16", generated_weights("alexnet", tmp_path / "w.safetensors"), (32, 32, 3))
