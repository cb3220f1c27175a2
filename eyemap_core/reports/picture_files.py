"""A visit's pictures as named PNG files."""

import io
import re
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from ..figures.backdrop import png
from ..figures.pictures import picture
from ..records import VIEWS, MeasuredVisit


def picture_files(measured: MeasuredVisit) -> Iterator[tuple[str, bytes]]:
    """Three per trial, named like `1-numbers-heatmap.png`."""
    wanted = {
        f"{number}-{_file_word(trial.stimulus.name)}-{view}.png": (trial, view)
        for number, trial in enumerate(measured.trials, 1)
        for view in VIEWS
    }
    with ThreadPoolExecutor(len(VIEWS)) as threads:
        yield from zip(wanted, threads.map(lambda each: png(picture(*each)), wanted.values()), strict=True)


def pictures_zip(measured: MeasuredVisit) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, picture_bytes in picture_files(measured):
            archive.writestr(name, picture_bytes)
    return content.getvalue()


def _file_word(text: str) -> str:
    return re.sub(r"\W+", "-", text).strip("-")[:40] or "trial"
