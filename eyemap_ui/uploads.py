"""Uploaded files, which arrive as bytes, for readers that take paths."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from streamlit.runtime.uploaded_file_manager import UploadedFile

from .page import the_store

PICTURE_TYPES = ["png", "jpg", "jpeg", "bmp", "gif", "tif", "tiff", "webp"]
_UNSAFE = re.compile(r'[<>:"|?*\x00-\x1f]')
_LONGEST_NAME = 80


def contents(uploads: Iterable[UploadedFile]) -> dict[str, bytes]:
    """Each upload under a relative path that is safe on every system. Different files of one name are all kept."""
    files: dict[str, bytes] = {}
    for upload in uploads:
        parts = [_UNSAFE.sub("_", part).strip(". ")[-_LONGEST_NAME:] for part in re.split(r"[\\/]", upload.name)]
        name, content = "/".join(filter(None, parts)) or "upload", upload.getvalue()
        while files.setdefault(name, content) != content:
            name = f"again/{name}"
    return files


def upload_key(uploads: Iterable[UploadedFile]) -> str:
    """Changes whenever the set of uploads does."""
    return hashlib.sha256(" ".join(upload.file_id for upload in uploads).encode()).hexdigest()[:16]


@contextmanager
def on_disk(files: Mapping[str, bytes]) -> Iterator[Path]:
    """A private folder that holds what `contents` gave, for as long as the block runs."""
    with the_store().scratch() as folder:
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        yield folder
