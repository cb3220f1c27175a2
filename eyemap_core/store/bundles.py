"""A stored bundle is one zip among the store's files. It is unpacked into the cache when it is first used."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from .. import scoring
from ..measures.corrections import corrected
from .archives import unzipped, zipped
from .database import Database
from .entries import OpenedVisit
from .packed import gaze_digests


def opened(folder: Path) -> "scoring.Model":
    return scoring.load_model(folder)


def archive(model: "scoring.Model", keys: Mapping[str, str], scratch: Path) -> bytes:
    """The bundle as a zip, with each person's id replaced by their key."""
    scoring.copy_bundle(model.path, scratch / "bundle", keys)
    return zipped(scratch / "bundle")


def unpacked(content: bytes, folder: Path) -> Path:
    return unzipped(content, folder, "manifest.json", "an EyeMap model").parent


def loaded(database: Database, digest: str) -> "scoring.Model":
    folder = database.cache_folder / digest
    if not folder.exists():
        with database.locked("writing"), database.scratch() as scratch:
            if not folder.exists():
                unpacked(database.files.read(digest), scratch / "bundle").rename(folder)
    return _loaded(folder)


_loaded = lru_cache(maxsize=4)(opened)
forget = _loaded.cache_clear


def holds(model: "scoring.Model", visits: Sequence[OpenedVisit]) -> bool:
    """Whether the model was trained on any of these visits' trials, as recorded or as corrected."""
    trials = [
        trial for each in visits for trial in (*each.visit.trials, *corrected(each.visit, each.inputs.corrections))
    ]
    marks = gaze_digests(tuple(trials))
    return any(marks & own for own in model.people.values())
