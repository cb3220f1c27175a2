"""The sheets of a workbook as tab-separated text, so that they are read like any other table."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace

from .sources import MAX_FILE_BYTES, UNPACKING_FAULTS, Source

MAX_CELLS = 50_000_000
_LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,8})"')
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
        cells = 0
        for member in archive.infolist():
            with archive.open(member) as file:
                if last := _LAST_CELL.search(file.read(4096)):
                    columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last[1])))
                    cells += columns * int(last[2])
        if cells > MAX_CELLS or sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
            raise source.refusal(f"is over the limit for a workbook, {MAX_CELLS:,} cells or 1 GB. Save it as CSV.")


def _lines(rows: list[list]) -> Iterator[str]:
    for row in rows:
        yield "\t".join(map(_cell, row)) + "\n"


def _cell(value: object) -> str:
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value).translate(_ONE_LINE)
