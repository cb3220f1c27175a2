"""A stored bundle is one zip among the store's files. It is unpacked into the cache when it is first used."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from ..scoring import Model, load_model
from ..scoring.bundle import copy_bundle
from ..scoring.bundle.manifest import NAME
from .archives import unzipped, zipped
from .database import Database

_loaded = lru_cache(maxsize=4)(load_model)
forget = _loaded.cache_clear


def archive(model: Model, keys: Mapping[str, str], scratch: Path) -> bytes:
    """The bundle as a zip, with each person's id replaced by their key."""
    copy_bundle(model.path, scratch / "bundle", keys)
    return zipped(scratch / "bundle")


def unpacked(content: bytes, scratch: Path) -> Path:
    return unzipped(content, scratch / "in this file", NAME, "an EyeMap model").parent


def loaded(database: Database, digest: str) -> Model:
    folder = database.cache_folder / digest
    if not folder.exists():
        with database.locked("writing"), database.scratch() as scratch:
            if not folder.exists():
                unpacked(database.files.read(digest), scratch).rename(folder)
    return _loaded(folder)
