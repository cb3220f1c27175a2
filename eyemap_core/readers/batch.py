"""Many files at once: read side by side and, given a cache, each only once."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

from ..records import EyeMapError, ReadError, Trial
from ..records.cache import Cache, key_of
from .files import read_text
from .formats.bids import has_bids_name
from .naming import Hints
from .sources import MAX_FILE_BYTES, Source
from .text import Text, texts


@dataclass(frozen=True)
class Part:
    """A file, or one sheet of a workbook: its trials, or else its error and, if it is text, that text."""

    name: str
    trials: Sequence[Trial] = ()
    error: EyeMapError | None = None
    text: Text | None = None


def read_all(sources: Sequence[Source], hints: Hints, cache: Cache | None = None) -> Iterator[list[Part]]:
    """Each file's parts, in order. Threads serve, since unzipping and parsing let go of the interpreter's lock."""
    read = partial(_read_once, cache, key_of(hints), hints) if cache else partial(_read, hints)
    if len(sources) == 1:
        yield read(sources[0])
        return
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        yield from threads.map(read, sources)


def _read(hints: Hints, source: Source) -> list[Part]:
    try:
        return [_part(text, hints) for text in texts(source)]
    except ReadError as error:
        return [Part(source.name, error=error.with_traceback(None))]


def _part(text: Text, hints: Hints) -> Part:
    try:
        return Part(text.source.name, read_text(text, hints))
    except EyeMapError as error:
        return Part(text.source.name, error=error.with_traceback(None), text=text)


def _read_once(cache: Cache, hints_key: str, hints: Hints, source: Source) -> list[Part]:
    """The samples stay on disk, so that a cohort's are never all in memory."""
    before = source.path.stat()
    if has_bids_name(source) or before.st_size > MAX_FILE_BYTES:  # A BIDS table's meaning lies in other files.
        return _read(hints, source)
    with source.path.open("rb") as file:
        key = key_of(hints_key, source.name, hashlib.file_digest(file, "sha256").digest())
    if (entry := cache.get(key)) is None:
        parts = _read(hints, source)
        samples = [trial.samples for part in parts for trial in part.trials]
        bare = [replace(part, trials=[replace(trial, samples=None) for trial in part.trials]) for part in parts]
        entry = bare, [None if each is None else len(each) for each in samples]
        still_being_written = source.path.stat().st_mtime_ns != before.st_mtime_ns
        if still_being_written or any(part.error for part in parts) or not cache.put(key, entry, samples):
            return parts
    bare, lengths = entry
    on_disk = (None if length is None else cache.on_disk(key, number, length) for number, length in enumerate(lengths))
    return [replace(part, trials=[replace(trial, samples=next(on_disk)) for trial in part.trials]) for part in bare]
