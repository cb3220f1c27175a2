"""What a file says about itself, in header lines, in a table of metadata or in columns."""

import datetime as dt
import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise

from ..records import Geometry, GeometryError, Recording
from .cells import is_missing, key
from .dialect import Dialect

_RESOLUTION = "(sizeof)?calibrationarea(px)?|(screen|recording)resolution"
_WIDTH, _HEIGHT = "recordingresolutionwidth(px)?", "recordingresolutionheight(px)?"
_SIZE, _DISTANCE = "stimulusdimensionmm", "headdistancemm"
_RATE = "sampl(e|ing)rate(hz)?"
_VALIDATION, _CALIBRATION = "averagevalidationaccuracydegrees", "averagecalibrationaccuracydegrees"
_DATE = "(recording)?date"
_SIMULATED, _TIMED = "simulated", "timed"
FACT_COLUMNS = (
    *(_RESOLUTION, _WIDTH, _HEIGHT, _SIZE, _DISTANCE, _RATE),
    *(_VALIDATION, _CALIBRATION, "recordingdate", _SIMULATED, _TIMED),
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

Facts = Mapping[str, str]
"""Values by the key of their name."""


def preamble_facts(lines: list[str], dialect: Dialect) -> dict[str, str]:
    """From "name: value" lines, and from rows of names with a row of values below."""
    rows = [dialect.cells(line) for line in lines if line.strip()]
    facts: dict[str, str] = {}
    for names, values in pairwise(rows):
        if len(names) == len(values) > 1 and not any(":" in name for name in names):
            facts |= dict(zip(map(key, names), values, strict=True))
    for row in rows:
        name, colon, value = " ".join(row).partition(":")
        if colon:
            facts[key(name)] = value.strip()
    return facts


def fact(facts: Facts, pattern: str) -> str:
    return next((value for name, value in facts.items() if re.fullmatch(pattern, name) and not is_missing(value)), "")


def _figures(facts: Facts, pattern: str, count: int = 1) -> list[float]:
    text = fact(facts, pattern)
    found = [float(each.replace(",", ".")) for each in re.findall(r"\d{1,9}(?:[.,]\d+)?", text)]
    if len(found) < count:
        found = [float(each) for each in re.findall(r"\d{1,9}", text)]
    return found[:count] if len(found) >= count else []


def geometry_from(**stated: float | None) -> Geometry:
    """The possible ones of these values. A far corner such as 1919, 1079 is taken for 1920 × 1080."""
    geometry = Geometry()
    for name, value in stated.items():
        with suppress(GeometryError, ValueError, OverflowError):
            if value and name.endswith("_px"):
                value = round(value) + round(value) % 2
            geometry = geometry.filled_from(Geometry(**{name: value or None}))  # type: ignore[arg-type]
    return geometry


def describe(facts: Facts, name: str, format: str, tracker: str) -> Recording:
    size_px = _figures(facts, _RESOLUTION, 2) or [*_figures(facts, _WIDTH), *_figures(facts, _HEIGHT)]
    stated = dict(zip(("width_px", "height_px"), size_px, strict=False)) if len(size_px) == 2 else {}
    stated |= dict(zip(("width_mm", "height_mm"), _figures(facts, _SIZE, 2), strict=False))
    stated |= dict(zip(("distance_mm",), _figures(facts, _DISTANCE), strict=False))
    return Recording(
        name,
        format,
        tracker,
        geometry_from(**stated),
        next(iter(_figures(facts, _RATE)), None) or None,
        next(iter(_figures(facts, _VALIDATION) or _figures(facts, _CALIBRATION)), None),
        parse_date(fact(facts, _DATE)),
        fact(facts, _SIMULATED).casefold() in ("eyemap", "true", "1"),
        fact(facts, _TIMED).casefold() != "false",
    )


def parse_date(text: str) -> dt.date | None:
    """The date, unless it has two readings, as 01/02/2024 has. With dots, the day comes first."""
    text = text.casefold()
    year = re.search(r"(?<!\d)(19|20)\d\d(?!\d)", text)
    month = next((index for index, name in enumerate(_MONTHS, 1) if name in text), None)
    if found := re.search(r"(?<!\d)(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)", text):
        readings = {(found[1], found[2], found[3])}
    elif found := re.search(r"(?<!\d)(\d\d?)([-/.])(\d\d?)\2(\d{4})(?!\d)", text):
        readings = {(found[4], found[3], found[1]), *([(found[4], found[1], found[3])] * (found[2] != "."))}
    elif year and month and (day := re.search(r"(?<![\d:])\d\d?(?![\d:])", text)):
        readings = {(year[0], str(month), day[0])}
    else:
        return None
    dates = set()
    for reading in readings:
        with suppress(ValueError):
            dates.add(dt.date(*map(int, reading)))
    return dates.pop() if len(dates) == 1 else None
