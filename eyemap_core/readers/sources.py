"""The files behind a path: folders and zip archives are opened, within limits."""

import lzma
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from ..records import ReadError
from ..records.data_folder import data_folder, is_disk_full, scratch_in

MAX_FILE_BYTES = 2**30
MAX_UNPACKED_BYTES = 8 * 2**30
MAX_FILES = 50_000
MAX_ARCHIVE_DEPTH = 3
UNPACKING_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)
_DOCUMENT_MEMBERS = {"[Content_Types].xml", "xl/workbook.xml", "mimetype"}
_OWN_FOLDERS = {"manifest.json": b'"eyemap-bundle"', "backup.json": b'"made_at"'}
_SCORES = b"participant,heatmap,scanpath,aoi,fused"


@dataclass(frozen=True)
class Source:
    """A file. `name` is its path within what the user gave, with forward slashes."""

    name: str
    path: Path

    def opening(self, size: int = 8) -> bytes:
        with self.path.open("rb") as file:
            return file.read(size)

    def refusal(self, problem: str) -> ReadError:
        return ReadError(f"{self.name} {problem}")


@contextmanager
def unpacked(paths: Sequence[Path | str]) -> Iterator[list[Source]]:
    """Every file at or under `paths`. Members of archives last as long as the context."""
    with ExitStack() as stack:
        unpacker = _Unpacker(stack)
        for path in map(Path, paths):
            if not path.exists():
                raise ReadError(f"There is no file or folder {path}. Check the name.")
            unpacker.add(path, path.resolve().name, depth=0, is_root=len(paths) == 1)
        yield unpacker.sources


def without_own_output(sources: Sequence[Source]) -> list[Source]:
    """Bundles, backups and scores that EyeMap wrote among the recordings are no part of them."""
    marked = (each for each in sources if each.path.name in _OWN_FOLDERS)
    own = {PurePosixPath(each.name).parent for each in marked if _OWN_FOLDERS[each.path.name] in each.opening(1000)}
    outside = (each for each in sources if own.isdisjoint(PurePosixPath(each.name).parents))
    return [each for each in outside if _SCORES not in each.opening(50)]


def _is_clutter(name: str) -> bool:
    """What operating systems and open spreadsheets leave beside the user's files."""
    return name.startswith((".", "~$")) or name.casefold() in ("__macosx", "thumbs.db", "desktop.ini")


class _Unpacker:
    def __init__(self, stack: ExitStack) -> None:
        self.sources: list[Source] = []
        self._stack = stack
        self._bytes = 0
        self._folders: set[Path] = set()

    @cached_property
    def _scratch(self) -> Path:
        try:
            return self._stack.enter_context(scratch_in(data_folder()))
        except OSError as fault:
            raise ReadError(
                f"Archives are unpacked in {data_folder()}, which cannot be written to ({fault.strerror}). "
                "Give the files unpacked, or set EYEMAP_DATA_DIR to another folder."
            ) from None

    def add(self, path: Path, name: str, depth: int, is_root: bool = False) -> None:
        if path.is_dir() and path.resolve() not in self._folders:
            self._folders.add(path.resolve())
            for child in sorted(path.iterdir()):
                if not _is_clutter(child.name):
                    self.add(child, child.name if is_root else f"{name}/{child.name}", depth)
        elif path.is_file():
            source = Source(name, path)
            if source.opening(4) in (b"PK\3\4", b"PK\5\6") and (folder := self._extract(source, depth, is_root)):
                self.add(folder, name, depth + 1, is_root)
                return
            self.sources.append(source)
            if len(self.sources) > MAX_FILES:
                raise ReadError(f"There are over {MAX_FILES:,} files. Give only the folder with the recordings.")

    def _extract(self, source: Source, depth: int, is_root: bool) -> Path | None:
        """The folder into which the archive was unpacked, or None for a workbook or another zipped document."""
        try:
            with zipfile.ZipFile(source.path) as archive:
                if _DOCUMENT_MEMBERS & set(archive.namelist()):
                    return None
                self._admit(source, archive.infolist(), depth)
                folder = Path(tempfile.mkdtemp(dir=self._scratch))
                for member in archive.infolist():
                    member.filename = member.filename.replace("\\", "/")
                    # zipfile drops drives and "..", makes no links, and stops at a member's declared size.
                    archive.extract(member, folder)
                return folder
        except UNPACKING_FAULTS as fault:
            if is_disk_full(fault):
                raise source.refusal("cannot be unpacked: the disk is full. Free some space and try again.") from None
            if not is_root:
                return None  # One bad archive among other files is reported with the other unreadable files.
            raise source.refusal(f"is a zip archive that cannot be unpacked ({fault}). Zip the files again.") from None

    def _admit(self, source: Source, members: list[zipfile.ZipInfo], depth: int) -> None:
        self._bytes += sum(member.file_size for member in members)
        if len(members) > MAX_FILES:
            raise source.refusal(f"holds {len(members):,} files; the limit is {MAX_FILES:,}. Split it.")
        if self._bytes > MAX_UNPACKED_BYTES:
            raise source.refusal(f"unpacks to over {MAX_UNPACKED_BYTES >> 30} GB, the limit. Unpack it to a folder.")
        if depth >= MAX_ARCHIVE_DEPTH:
            raise source.refusal(f"lies inside {depth} other archives. Unpack it first.")
        if any(member.flag_bits & 1 for member in members):
            raise source.refusal("is protected by a password. Unpack it first.")
        # Windows and macOS would take two names that differ in case for one, and keep only the later file.
        names = Counter(member.filename.replace("\\", "/").casefold() for member in members if member.file_size)
        if twice := [name for name, count in names.items() if count > 1]:
            raise source.refusal(f"holds two files called {twice[0]}. Rename one of them, and zip the files again.")
