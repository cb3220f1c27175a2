"""Loading a bundle, which may have come from anywhere."""

from pathlib import Path

from safetensors import SafetensorError
from safetensors.numpy import load

from ...measures import MEASURES
from ...records import BundleError, GeometryError, ReadError
from ...stimuli.protocol_file import read_protocol
from ..evaluation import FILE_NAME, load_evaluation
from ..model import HeldOut, Model
from .checking import check_whole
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
        check_whole(model)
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
