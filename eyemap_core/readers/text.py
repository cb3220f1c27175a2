"""A file as UTF-8 lines, whether it is text in some encoding, gzipped text or a workbook."""

import codecs
import gzip
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import IO

from ..records import ReadError
from .sources import MAX_FILE_BYTES, UNPACKING_FAULTS, Source
from .workbooks import is_workbook, sheets

BLOCK_BYTES = 2**21
_HEAD_BYTES = 2**17
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251"]
_CONTROL_CHARACTERS = re.compile("[\0-\x08\x0e-\x19]")
_SMI_ADVICE = "is SMI's binary format. Export it as text with the IDF Converter, or as raw data from BeGaze."
_EYELINK_ADVICE = "is EyeLink's binary format. Convert it to ASC text with SR Research's EDF2ASC."
_TOO_LARGE = f"holds over {MAX_FILE_BYTES >> 30} GB, the limit for one file. Export fewer columns or fewer people."


class NotText(ReadError):
    """A picture, a video or a document: nothing that could be a recording."""


@dataclass(frozen=True)
class Text:
    """`head` is the first lines, enough to recognise a format. A workbook gives one text for each sheet."""

    source: Source
    head: list[str]
    _open: Callable[[], IO[bytes]]
    _encoding: str = "utf_8"

    def blocks(self) -> Iterator[bytes]:
        """Whole lines, a few megabytes at a time. Only the file's last line can lack its line feed."""
        rest, size = b"", 0
        for chunk in self._chunks():
            size += len(chunk)
            if size > MAX_FILE_BYTES:
                raise self.source.refusal(_TOO_LARGE)
            if b"\n" not in chunk:
                chunk = chunk.replace(b"\r", b"\n")
            end = chunk.rfind(b"\n") + 1
            if end:
                yield rest + memoryview(chunk)[:end]
                rest = b""
            rest += chunk[end:]
            if len(rest) > BLOCK_BYTES:
                raise self.source.refusal("has a line of several megabytes, so it is no table. Export it again.")
        if rest := rest.rstrip(b"\0\x1a"):
            yield rest

    def _chunks(self) -> Iterator[bytes]:
        try:
            with self._open() as file:
                chunks = iter(partial(file.read, BLOCK_BYTES), b"")
                if self._encoding != "utf_8":
                    chunks = (text.encode() for text in codecs.iterdecode(chunks, self._encoding, "replace"))
                yield next(chunks, b"").removeprefix(codecs.BOM_UTF8)
                yield from chunks
        except UNPACKING_FAULTS as fault:
            raise _damaged(self.source, fault) from None

    def whole(self) -> str:
        return b"".join(self.blocks()).decode(errors="replace")


def texts(source: Source) -> list[Text]:
    if source.path.stat().st_size > MAX_FILE_BYTES:
        raise source.refusal(_TOO_LARGE)
    if is_workbook(source):
        return [_text(sheet, partial(io.BytesIO, content)) for sheet, content in sheets(source)]
    if source.opening(2) == b"\x1f\x8b":
        return [_text(source, partial(gzip.open, source.path))]  # type: ignore[arg-type]
    return [_text(source, lambda: source.path.open("rb"))]


def _text(source: Source, opener: Callable[[], IO[bytes]]) -> Text:
    import charset_normalizer

    try:
        with opener() as file:
            opening = file.read(BLOCK_BYTES)
    except UNPACKING_FAULTS as fault:
        raise _damaged(source, fault) from None
    if len(opening) == BLOCK_BYTES:
        end = max(opening.rfind(b"\n"), opening.rfind(b"\r"))
        opening = opening[: end + end % 2 or None]  # Whole characters, of one byte or of two.
    matches = charset_normalizer.from_bytes(opening, cp_isolation=_ENCODINGS, threshold=100)
    encoding = min((match.encoding for match in matches), key=lambda name: name != "utf_8", default="utf_8")
    start = opening[:_HEAD_BYTES].decode(encoding, "replace").removeprefix("\ufeff")
    if len(_CONTROL_CHARACTERS.findall(start[:1000])) > 3 or opening.startswith((b"SR_RESEARCH", b"%PDF")):
        raise _binary(source, opening)
    if not start.strip():
        raise source.refusal("is empty. Export or save it again.")
    lines = [line.rstrip("\r") for line in start.split("\n" if "\n" in start else "\r")]
    is_cut = len(opening) > _HEAD_BYTES and len(lines) > 1
    return Text(source, lines[:-1] if is_cut else lines, opener, encoding)


def _damaged(source: Source, fault: Exception) -> ReadError:
    return source.refusal(f"is damaged or cut short ({fault}). Copy or export it again.")


def _binary(source: Source, opening: bytes) -> ReadError:
    name = source.name.casefold().removesuffix(".gz")
    if name.endswith(".idf"):
        return source.refusal(_SMI_ADVICE)
    if opening.startswith(b"SR_RESEARCH") or name.endswith(".edf"):
        return source.refusal(_EYELINK_ADVICE)
    return NotText(f"{source.name} is not text or a workbook. Export it as text from the tracker's software.")
