"""The sheets of a workbook as tab-separated text, so that they are read like any other table."""

import re
import string
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from .sources import MAX_FILE_BYTES, UNPACKING_FAULTS, Source

MAX_CELLS = 50_000_000
_ADDRESS = re.compile(rb""" r=["']([A-Za-z]{0,9}\d{1,12})""")
_LETTERS = string.ascii_letters.encode()
_ONE_LINE = str.maketrans('\t\r\n"', "   '")


def is_workbook(source: Source) -> bool:
    return source.opening(4) in (b"PK\3\4", b"\xd0\xcf\x11\xe0")


def sheets(source: Source) -> list[tuple[Source, bytes]]:
    """Each visible sheet that holds anything. With several, the sheet's name is added to the file's."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        _check_size(source)
        with source.path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        contents = {
            name: "".join(_lines(book.get_sheet_by_name(name, load_merged_cells=False).to_python())) for name in names
        }
    except (CalamineError, *UNPACKING_FAULTS):
        raise source.refusal(
            "is not a readable workbook or zip: it is damaged, locked by a password or another kind of document. "
            "Save it again as xlsx or CSV."
        ) from None
    filled = {name: content.encode() for name, content in contents.items() if content.strip()}
    if not filled:
        raise source.refusal("is an empty workbook. Export the recording again.")
    return [
        (replace(source, name=f"{source.name}/{name}") if len(filled) > 1 else source, content)
        for name, content in filled.items()
    ]


def _check_size(source: Source) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell far away could exhaust memory."""
    if not zipfile.is_zipfile(source.path):
        return
    with zipfile.ZipFile(source.path) as archive:
        sheets = (name for name in archive.namelist() if "worksheets/" in name)
        too_large = sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES
        if too_large or sum(_rectangle(archive, name) for name in sheets) > MAX_CELLS:
            raise source.refusal(f"is over the limit for a workbook, {MAX_CELLS:,} cells or 1 GB. Save it as CSV.")


def _rectangle(archive: zipfile.ZipFile, sheet: str) -> int:
    """By its cells' addresses, since the size that a sheet declares may be false. Counting stops past the limit."""
    columns = rows = 1
    for block in _blocks(archive, sheet):
        addresses = b" ".join(_ADDRESS.findall(block))
        columns = max([columns, *map(_column_number, set(addresses.translate(None, b"0123456789").split()))])
        rows = max([rows, *map(int, set(addresses.translate(None, _LETTERS).split()))])
        if rows * columns > MAX_CELLS:
            break
    return rows * columns


def _column_number(letters: bytes) -> int:
    return sum((byte % 32) * 26**place for place, byte in enumerate(letters[::-1]))


def _blocks(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """They overlap, so that no address is only seen in halves."""
    block = b""
    with archive.open(member) as file:
        while more := file.read(2**18):
            yield (block := block[-40:] + more)


def _lines(rows: list[list]) -> Iterator[str]:
    for row in rows:
        yield "\t".join([repr(each).removesuffix(".0") if type(each) is float else _text(each) for each in row]) + "\n"


@lru_cache(maxsize=256, typed=True)
def _text(value: object) -> str:
    return str(value).translate(_ONE_LINE)
