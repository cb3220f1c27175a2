"""Putting a bundle in place whole, and never over anything else."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...records import BundleError, first_few
from .manifest import CARD, NAME, PREDICTIONS, read_manifest

_CLUTTER = (".DS_Store", "Thumbs.db", "desktop.ini")


def check_replaceable(folder: Path) -> None:
    """Refuse unless `folder` is new, empty, or a bundle with nothing else in it."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise BundleError(f"{folder} is a file. Give a new folder for the model.")
    try:
        own = {NAME, CARD, PREDICTIONS, *read_manifest(folder).files}
    except BundleError:
        own = set()
    files = (path for path in folder.rglob("*") if not path.is_dir() and path.name not in _CLUTTER)
    if others := sorted({path.relative_to(folder).as_posix() for path in files} - own):
        raise BundleError(
            f"{folder} holds files that are no part of a model: {first_few(others)}. Give a new folder for the model."
        )


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """A folder to write in, which takes `folder`'s place if all goes well, and otherwise leaves it as it was."""
    folder = folder.resolve()
    new, old = (folder.with_name(f".{folder.name}-{age}-{uuid.uuid4().hex[:8]}") for age in ("new", "old"))
    new.mkdir(parents=True)
    try:
        yield new
        check_replaceable(folder)
        if folder.exists():
            folder.rename(old)
        new.rename(folder)
    finally:
        if old.exists() and not folder.exists():
            old.rename(folder)
        for leftover in (new, old):
            shutil.rmtree(leftover, ignore_errors=True)
