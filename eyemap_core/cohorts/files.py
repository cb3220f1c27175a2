"""What a cohort's folder holds, read once; labels can then be tried on it at no cost."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from ..readers import ColumnMapping, Source, unpacked
from ..readers.files import NotARecording
from ..readers.mapping import MappingNeeded
from ..readers.naming import Hints, is_picture
from ..readers.recordings import Reading, read_sources
from ..readers.sources import without_own_output
from ..readers.text import texts
from ..records import (
    CohortError,
    EyeMapError,
    Geometry,
    GeometryError,
    Progress,
    Protocol,
    Trial,
    no_progress,
    stimulus_key,
)
from ..records.cache import Cache
from .sheets import GROUP_COLUMN, ID_COLUMN, Sheet, read_sheet

_SHEET_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".xlsm", ".ods")
_MAX_PICTURE_BYTES = 2**26


@dataclass(frozen=True)
class CohortFiles:
    """Recordings by file name. `sheets` could each be the label sheet, the likeliest first.

    `pictures` holds those that are named after a recorded stimulus, by `stimulus_key`.
    """

    trials: Mapping[str, list[Trial]]
    unread: Mapping[str, EyeMapError] = field(default_factory=dict)
    sheets: tuple[Sheet, ...] = ()
    visits: Sheet | None = None
    protocol: Protocol = field(default_factory=Protocol)
    pictures: Mapping[str, bytes] = field(default_factory=dict)

    def require_most(self) -> None:
        """Unless most of the recordings were read, raise the error that the user can best do something about."""
        answerable = [error for error in self.unread.values() if isinstance(error, MappingNeeded | GeometryError)]
        if len(answerable) > len(self.trials):
            raise answerable[0]
        if not self.trials:
            raise next(iter(self.unread.values()), CohortError("There are no recordings. Add the tracker's exports."))


def read_sheets(path: Path) -> list[Sheet]:
    """The tables in a file or folder, the likeliest label sheet first."""
    with unpacked([path]) as sources:
        return _likeliest_first([read_sheet(text) for source in sources for text in texts(source)])


def _likeliest_first(sheets: list[Sheet]) -> list[Sheet]:
    return sorted(sheets, key=lambda sheet: (not sheet.find(GROUP_COLUMN), not sheet.find(ID_COLUMN)))


def read_files(
    path: Path | str,
    *,
    geometry: Geometry = Geometry(),
    protocol: Protocol | None = None,
    mapping: ColumnMapping | None = None,
    progress: Progress = no_progress,
    cache: Cache | None = None,
) -> CohortFiles:
    with unpacked([path]) as everything:
        sources = without_own_output(everything)
        protocol = protocol if protocol and protocol != Protocol() else _protocol(sources)
        if geometry.size_px in (None, protocol.geometry.size_px) or not protocol.geometry.size_px:
            protocol = replace(protocol, geometry=geometry.filled_from(protocol.geometry))
        listed, visits = _called(sources, "participants"), _called(sources, "visits")
        recordings = [each for each in sources if each not in (*listed, *visits) and not is_picture(each.name)]
        reading = read_sources(recordings, Hints(geometry, mapping, protocol), progress, cache)
        sheets = _likeliest_first([read_sheet(text) for source in listed for text in texts(source)])
        sheets += _likeliest_first(_other_sheets(reading))
        shown = {stimulus_key(trial.stimulus) for trials in reading.trials.values() for trial in trials}
        pictures = {
            stimulus_key(each.name): each.path.read_bytes()
            for each in sources
            if is_picture(each.name) and stimulus_key(each.name) in shown
            if each.path.stat().st_size < _MAX_PICTURE_BYTES
        }
        return CohortFiles(
            reading.trials,
            {name: error for name, error in reading.failures.items() if name not in {each.name for each in sheets}},
            tuple(sheets),
            read_sheet(texts(visits[0])[0]) if visits else None,
            protocol,
            pictures,
        )


def _called(sources: Sequence[Source], stem: str, suffixes: Sequence[str] = _SHEET_SUFFIXES) -> list[Source]:
    """The file of that name that lies nearest the top, if any. Windows hides suffixes, so people type a second."""
    names = {stem + suffix + more for suffix in suffixes for more in ("", *_SHEET_SUFFIXES)}
    found = [each for each in sources if PurePosixPath(each.name).name.casefold() in names]
    top = min((each.name.count("/") for each in found), default=0)
    found = [each for each in found if each.name.count("/") == top]
    if len(found) > 1:
        raise CohortError(f"There are both {found[0].name} and {found[1].name}. Keep only the one that is up to date.")
    return found


def _protocol(sources: Sequence[Source]) -> Protocol:
    found = _called(sources, "protocol", [".toml"])
    if not found:
        return Protocol()
    from ..stimuli.protocol_file import read_protocol

    return read_protocol(found[0].path)


def _other_sheets(reading: Reading) -> list[Sheet]:
    """Tables that are no recordings and have a column of distinct words, or one named like an id."""
    sheets = []
    for name, text in reading.others.items():
        is_table = text.source.path.suffix.casefold() in _SHEET_SUFFIXES and ".toml" not in name.casefold()
        if is_table and isinstance(reading.errors[name], NotARecording | MappingNeeded):
            with suppress(EyeMapError):
                sheet = read_sheet(text)
                if len(sheet.columns) > 1 and sheet.rows and _lists_people(sheet):
                    sheets.append(sheet)
    return sheets


def _lists_people(sheet: Sheet) -> bool:
    if column := sheet.find(ID_COLUMN):
        return len(set(sheet.cells(column))) > len(sheet.rows) / 5
    words = ({cell for cell in sheet.cells(column) if any(map(str.isalpha, cell))} for column in sheet.columns)
    return any(len(each) > len(sheet.rows) / 2 for each in words)
