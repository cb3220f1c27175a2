"""Writing a bundle."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...records import VIEWS
from ...records.csv_text import csv_text
from ...stimuli.protocol_file import read_protocol, write_protocol
from ..evaluation import save_evaluation
from ..fusion import fuse
from ..model import HeldOut, Model, held_out_probabilities
from ..reference import Reference, load_reference, save_reference
from ..streams import Stream
from .folder import replacing
from .manifest import CARD, HELD_OUT, MOST_TEXT_BYTES, NAME, PREDICTIONS, Manifest, StreamEntry, damaged, digest
from .reading import load_model
from .stream_files import array_file, stream_files


def save_model(model: Model, reference: Reference, card: str, folder: Path) -> None:
    with replacing(folder) as new:
        # Written as it reads back, with every number a float, so that a copy has the same digest.
        write_protocol(read_protocol(write_protocol(model.protocol, new)), new)
        save_evaluation(model.evaluation, new)
        if reference.controls:
            save_reference(reference, new)
        (new / HELD_OUT).write_bytes(_held_out_file(model.held_out))
        entries = tuple(_write_stream(stream, number, new) for number, stream in enumerate(model.streams))
        files = sorted(path.relative_to(new).as_posix() for path in new.rglob("*") if path.is_file())
        manifest = Manifest(
            settings=model.settings,
            scope=model.scope,
            circumstances=model.circumstances,
            streams=entries,
            participants=model.participants,
            files={name: digest((new / name).read_bytes()) for name in files},
        )
        (new / NAME).write_bytes(manifest.model_dump_json(indent=1).encode())
        (new / PREDICTIONS).write_bytes(csv_text(_predictions(model)).encode())
        (new / CARD).write_bytes(card.encode())


def copy_bundle(source: Path, target: Path, names: Mapping[str, str] | None = None) -> None:
    """Check a bundle and write it anew, with its own files only. `names` gives every participant another id."""
    model, card = load_model(source), source / CARD
    if not card.is_file() or card.stat().st_size > MOST_TEXT_BYTES:
        raise damaged(source, f"{CARD} is missing or too large")
    reference = load_reference(source)
    if not {control.id for control in reference.controls} <= set(model.participants):
        raise damaged(source, "its controls are not among its participants")
    names = names or {id: id for id in model.participants}
    held_out = replace(model.held_out, ids=tuple(names[id] for id in model.participants))
    renamed = replace(model, held_out=held_out, evaluation=model.evaluation.renamed(names))
    save_model(renamed, reference.renamed(names), card.read_bytes().decode(errors="replace"), target)


def _held_out_file(held_out: HeldOut) -> bytes:
    marks = np.frombuffer(bytes.fromhex("".join(held_out.fingerprints)), np.uint8).reshape(len(held_out.person), -1)
    arrays = {name: getattr(held_out, name) for name in ("is_case", "person", "folds", "log_odds")}
    return array_file({"fingerprints": marks, **arrays})


def _write_stream(stream: Stream, number: int, folder: Path) -> StreamEntry:
    entry, files = stream_files(stream, number)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return entry


def _predictions(model: Model) -> Iterator[Sequence[object]]:
    held_out, streams = model.held_out, model.evaluation.streams
    probabilities = held_out_probabilities(held_out.log_odds, held_out.person)
    fused = fuse(probabilities, [each.weight for each in streams])
    yield "participant", "group", "repeat", "fold", *VIEWS, "fused", *(each.key for each in streams[len(VIEWS) :])
    for repeat, person in np.argwhere(held_out.folds >= 0).tolist():
        figures = np.insert(probabilities[:, repeat, person], len(VIEWS), fused[repeat, person]).round(6).tolist()
        group = model.groups.name(bool(held_out.is_case[person]))
        yield held_out.ids[person], group, repeat, int(held_out.folds[repeat, person]), *figures
