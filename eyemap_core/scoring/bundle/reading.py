"""Loading a bundle, which may have come from anywhere."""

from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load

from ...measures import MEASURES
from ...records import VIEWS, BundleError, GeometryError, ReadError
from ...stimuli.protocol_file import read_protocol
from ..evaluation import FILE_NAME, FUSED, load_evaluation
from ..model import HeldOut, Model
from .manifest import HELD_OUT, MOST_BYTES, MOST_TEXT_BYTES, PROTOCOL, Manifest, damaged, digest, read_manifest
from .stream_files import read_stream

_FAULTS = (LookupError, ValueError, TypeError, RuntimeError, SafetensorError, ReadError, GeometryError)


def load_model(folder: Path | str) -> Model:
    """Every file is checked against the manifest, and every stream is run once."""
    folder = Path(folder)
    manifest = read_manifest(folder)
    read = {*manifest.scope.measures, *(key for entry in manifest.streams for key in entry.form.measures)}
    if unknown := sorted(read - set(MEASURES)):
        raise BundleError(f"The model {folder.name} reads {unknown[0]}, which this EyeMap lacks. Upgrade EyeMap.")
    files = _checked_files(folder, manifest)
    try:
        arrays = load(files[HELD_OUT])
        marks = tuple(row.tobytes().hex() for row in arrays.pop("fingerprints"))
        model = Model(
            tuple(read_stream(each, files, n, manifest.scope.keys) for n, each in enumerate(manifest.streams)),
            manifest.scope,
            read_protocol(folder / PROTOCOL),
            manifest.settings,
            manifest.circumstances,
            HeldOut(manifest.participants, fingerprints=marks, **arrays),
            load_evaluation(folder),
            folder,
            manifest.id,
        )
        _check_whole(model)
    except _FAULTS as error:
        raise damaged(folder, f"its parts do not fit together ({str(error)[:200].rstrip('.')})") from error
    return model


def _checked_files(folder: Path, manifest: Manifest) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    room = MOST_BYTES
    for name in {FILE_NAME, PROTOCOL, HELD_OUT} | manifest.files.keys():
        path = folder / name
        if not path.is_file():
            raise damaged(folder, f"{name} is missing")
        size = path.stat().st_size
        if size > (room if name.endswith((".tflite", ".safetensors")) else min(room, MOST_TEXT_BYTES)):
            raise damaged(folder, f"{name} is larger than any that EyeMap writes")
        files[name], room = path.read_bytes(), room - size
        if digest(files[name]) != manifest.files.get(name):
            raise damaged(folder, f"{name} has changed since training")
    return files


def _check_whole(model: Model) -> None:
    held_out, streams, scope = model.held_out, model.streams, model.scope
    n_people, n_trials = len(held_out.ids), len(held_out.fingerprints)
    conditions = {
        "streams": tuple(each.view for each in streams[: len(VIEWS)]) == VIEWS and any(each.weight for each in streams),
        "evaluation": len(model.evaluation.streams) == len(streams)
        and FUSED in model.evaluation.results
        and {each.id for each in model.evaluation.people} <= set(held_out.ids),
        "people": held_out.is_case.shape == held_out.folds.shape[1:] == (len(set(held_out.ids)),) == (n_people,),
        "trials": held_out.person.shape == (n_trials,)
        and held_out.person.dtype.kind == "i"
        and np.array_equal(np.unique(held_out.person), np.arange(n_people)),
        "held-out scores": held_out.log_odds.shape == (len(streams), len(held_out.folds), n_trials),
        "stimuli": bool(scope.stimuli)
        and all(len(each.fitted.scaler.centres) == len(scope.stimuli) + 1 for each in streams if each.fitted.scaler),
        "inputs": all(each.typical("").shape == each.form.shape(scope.pictures) for each in streams),
    }
    if failed := [name for name, holds in conditions.items() if not holds]:
        raise ValueError(failed[0])
    for stream in streams:
        if not np.isfinite(stream.log_odds(stream.typical("")[None], [""])).all():
            raise ValueError(f"{stream.classifier} gives no number")
