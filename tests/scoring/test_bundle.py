import hashlib
import json
import shutil

import numpy as np
import pytest
from safetensors.numpy import load, save

from eyemap_core.records import BundleError, fingerprint
from eyemap_core.scoring import analyze, load_model
from eyemap_core.scoring.bundle import copy_bundle, reading, writing


@pytest.fixture
def folder(bundle, tmp_path):
    return shutil.copytree(bundle, tmp_path / "model")


def edit_manifest(folder, change):
    manifest = json.loads((folder / "manifest.json").read_bytes())
    change(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_copy_under_other_names_is_the_same_model_and_names_nobody(clinic, folder, tmp_path):
    model = load_model(folder)
    (folder / "notes.txt").write_text("private")
    copy_bundle(folder, tmp_path / "copy", {id: f"key{number}" for number, id in enumerate(model.participants)})
    copy, person = load_model(tmp_path / "copy"), clinic.participants[0]
    assert copy.summary == model.summary
    assert copy.people["key0"] == {fingerprint(trial) for trial in person.visits[0].trials}
    assert analyze(person.visits[0], copy).score == analyze(person.visits[0], model).score
    assert not any(b"SIM1-" in each or b"private" in each for each in contents(copy.path).values())


def test_any_changed_or_missing_file_is_noticed(folder):
    for name in json.loads((folder / "manifest.json").read_bytes())["files"]:
        whole = (folder / name).read_bytes()
        (folder / name).write_bytes(whole[:-1])
        with pytest.raises(BundleError, match=f"{name} has changed"):
            load_model(folder)
        (folder / name).unlink()
        with pytest.raises(BundleError, match=f"{name} is missing"):
            load_model(folder)
        (folder / name).write_bytes(whole)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda manifest: manifest.update(version=2), "Upgrade EyeMap"),
        (lambda manifest: manifest.update(format="other"), "not an EyeMap model"),
        (lambda manifest: manifest["files"].update({"../outside.txt": "0"}), "damaged"),
        (lambda manifest: manifest["scope"]["measures"].append("from_the_future"), "Upgrade EyeMap"),
        (lambda manifest: manifest["streams"][0]["calibration"].update(slope=-1), "slope must be positive"),
        (lambda manifest: manifest["streams"][1]["form"]["measures"].pop(), "do not fit together"),
        (lambda manifest: manifest["scope"]["stimuli"].pop(), "do not fit together"),
        (lambda manifest: manifest["participants"].pop(), "do not fit together"),
        (lambda manifest: manifest["streams"][0].update(weight=0.9), r"do not fit together \(weights"),
        (lambda manifest: manifest["settings"].update(min_fixation_ms=-1), "detector settings"),
    ],
)
def test_a_wrong_manifest_is_refused_with_its_cause(folder, change, words):
    edit_manifest(folder, change)
    with pytest.raises(BundleError, match=words):
        load_model(folder)


@pytest.mark.parametrize(
    ("name", "value"), [("is_case", 0), ("log_odds", np.inf), ("decider.votes", 0), ("scaler.gain", np.nan)]
)
def test_impossible_numbers_behind_a_matching_digest_are_refused(folder, name, value):
    path = next(path for path in sorted(folder.glob("*.safetensors")) if name in load(path.read_bytes()))
    arrays = load(path.read_bytes())
    path.write_bytes(content := save(arrays | {name: np.full_like(arrays[name], value)}))
    edit_manifest(folder, lambda manifest: manifest["files"].update({path.name: hashlib.sha256(content).hexdigest()}))
    with pytest.raises(BundleError, match="do not fit together"):
        load_model(folder)


def test_what_is_not_a_bundle_or_is_too_large_is_refused(folder, tmp_path, monkeypatch):
    for path, words in ((tmp_path / "absent", "There is no folder"), (tmp_path, "has no manifest.json")):
        with pytest.raises(BundleError, match=words):
            load_model(path)
    monkeypatch.setattr(reading, "MOST_BYTES", 100_000)
    with pytest.raises(BundleError, match="larger than any"):
        load_model(folder)


def test_only_a_bundle_with_nothing_else_in_it_is_replaced(bundle, folder, tmp_path):
    copy_bundle(bundle, folder)
    (tmp_path / "thesis").mkdir()
    for target, name in ((folder, "scores.csv"), (tmp_path / "thesis", "manifest.json")):
        (target / name).write_text("mine")
        before = contents(tmp_path)
        with pytest.raises(BundleError, match=f"no part of a model: {name}"):
            copy_bundle(bundle, target)
        assert contents(tmp_path) == before


def test_a_failure_while_writing_leaves_the_old_bundle(bundle, folder, tmp_path, monkeypatch):
    def disk_full(*_):
        raise OSError

    before = contents(tmp_path)
    monkeypatch.setattr(writing, "csv_text", disk_full)
    with pytest.raises(OSError):
        copy_bundle(bundle, folder)
    assert contents(tmp_path) == before
    assert [path.name for path in tmp_path.iterdir()] == ["model"]
