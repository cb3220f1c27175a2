"""Uploaded files, which arrive as bytes, for readers that take paths."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

if TYPE_CHECKING:
    from eyemap_core.store import Store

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


def taken(uploads: Sequence[UploadedFile]) -> dict[str, bytes]:
    """Their `contents`, which Streamlit now lets go of. It would hold every upload for as long as the tab is open."""
    context = get_script_run_ctx()
    if context and isinstance(held := context.uploaded_file_mgr, MemoryUploadedFileManager):
        for upload in uploads:
            held.remove_file(context.session_id, upload.file_id)
    return contents(uploads)


@contextmanager
def on_disk(store: "Store", files: Mapping[str, bytes]) -> Iterator[Path]:
    """A private folder that holds what `contents` gave, for as long as the block runs."""
    with store.scratch() as folder:
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        yield folder
