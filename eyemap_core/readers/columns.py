"""Chosen columns of a large table, parsed by pyarrow a block at a time so that the file is never held whole."""

from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
from pyarrow import csv

from ..records import Floats, ReadError
from .cells import number, tidied
from .dialect import Dialect
from .labels import Labels

_THREADS = min(4, pa.cpu_count())
_NULLS = ["", "-", "NA", "NaN", "nan", "n/a", *(" " * width + "." for width in range(8))]
_MAX_LINES_IN_A_CELL = 20


@dataclass
class Columns:
    """Columns by position, one row per line. `words` has, by column and row, the text that stood in for a number."""

    size: int = 0
    numbers: dict[int, Floats] = field(default_factory=dict)
    labels: dict[int, Labels] = field(default_factory=dict)
    words: dict[int, dict[int, str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Request:
    """`origins` are subtracted as integers, from columns such as nanosecond stamps that a float cannot hold."""

    dialect: Dialect
    numbers: Collection[int]
    labels: Collection[int] = ()
    decimal_mark: str = "."
    origins: Mapping[int, int] = field(default_factory=dict)


def load_columns(blocks: Iterable[tuple[bytes, Request]]) -> Columns:
    parts = list(_parsed(blocks))
    whole = Columns(sum(part.size for part in parts))
    for column in {column for part in parts for column in part.numbers}:
        pieces = [part.numbers.pop(column) if column in part.numbers else np.full(part.size, np.nan) for part in parts]
        whole.numbers[column] = np.concatenate(pieces)
    for column in list(parts[0].labels) if parts else ():
        codes: dict[str, int] = {}
        labels = [part.labels.pop(column) for part in parts]
        recoded = [[codes.setdefault(tidied(value), len(codes)) for value in each.values] for each in labels]
        kind = np.min_scalar_type(len(codes))
        joined = np.concatenate([np.array(new, kind)[each.codes] for new, each in zip(recoded, labels, strict=True)])
        whole.labels[column] = Labels(joined, list(codes))
    first = 0
    for part in parts:
        for column, words in part.words.items():
            whole.words.setdefault(column, {}).update({first + row: word for row, word in words.items()})
        first += part.size
    return whole


def _parsed(blocks: Iterable[tuple[bytes, Request]]) -> Iterator[Columns]:
    with ThreadPoolExecutor(_THREADS) as pool:
        pending: deque = deque()
        for block, request in blocks:
            if block:
                pending.append(pool.submit(_parse, block, request))
            if len(pending) > _THREADS:
                yield pending.popleft().result()
        for future in pending:
            yield future.result()


def _parse(block: bytes, request: Request) -> Columns:
    block = request.dialect.regular_block(block)
    if not block.isascii():
        block = block.decode(errors="replace").encode()
    try:
        table, ragged = _read(block, request, typed=True)
    except pa.ArrowInvalid:
        try:
            table, ragged = _read(block, request, typed=False)
        except pa.ArrowInvalid:
            raise ReadError("has lines that cannot be divided into cells. Export it again.") from None
    part = Columns(len(table) + len(ragged))
    places = np.array(list(ragged), int) - np.arange(len(ragged))
    for column in (*request.numbers, *request.labels):
        array = table[str(column)].combine_chunks()
        extra = [cells[column] if column < len(cells) else "" for cells in ragged.values()]
        if pa.types.is_dictionary(array.type):
            texts = [*array.dictionary.to_pylist(), "", *extra]
            codes = _values(array.indices, np.int32, len(array.dictionary))
            labels = Labels(np.insert(codes, places, np.arange(len(texts) - len(extra), len(texts))), texts)
            if column in request.labels:
                part.labels[column] = labels
            else:
                part.numbers[column], part.words[column] = _numbers(labels, request, column)
        else:
            values, words = _numbers(Labels(np.arange(len(extra)), extra), request, column)
            parsed = _values(array, np.float64, np.nan, request.origins.get(column))
            part.numbers[column] = np.insert(parsed, places, values)
            part.words[column] = {row: words[index] for index, row in enumerate(ragged) if index in words}
    return part


def _read(block: bytes, request: Request, typed: bool) -> tuple[pa.Table, dict[int, list[str]]]:
    """The rows of the usual width, and the cells of the others by row."""
    dialect, ragged = request.dialect, {}

    def set_aside(row: csv.InvalidRow) -> str:
        ragged[row.number - 1] = dialect.split(row.text)
        return "error" if row.text.count("\n") > _MAX_LINES_IN_A_CELL else "skip"

    lines = block[-8192:].decode(errors="replace").split("\n")[-12:]
    widths = Counter(len(dialect.split(line.rstrip("\r"))) for line in lines if line.strip())
    text = pa.dictionary(pa.int32(), pa.string())
    types = {str(column): text for column in (*request.numbers, *request.labels)}
    if typed:
        types |= {str(column): pa.int64() if column in request.origins else pa.float64() for column in request.numbers}
    names = [str(column) for column in range(max(widths, key=widths.__getitem__, default=1))]
    table = csv.read_csv(
        pa.BufferReader(block),
        csv.ReadOptions(use_threads=False, block_size=len(block) + 1, column_names=names),
        csv.ParseOptions(
            delimiter=dialect.delimiter,
            quote_char='"' if dialect.quoted else False,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        csv.ConvertOptions(
            check_utf8=False,
            column_types=types,
            null_values=_NULLS,
            decimal_point=request.decimal_mark or ".",
            include_columns=list(types),
            include_missing_columns=True,
        ),
        memory_pool=pa.system_memory_pool(),
    )
    return table, ragged


def _values(array: pa.Array, kind: type, missing: float, origin: int | None = None) -> np.ndarray:
    """Straight from the buffers, because pyarrow's own `to_numpy` imports pandas."""
    if array.null_count == len(array):
        return np.full(len(array), missing, kind)
    validity, data = array.buffers()
    values: np.ndarray = np.frombuffer(data, kind if origin is None else np.int64, len(array))
    if origin is not None:
        values = (values - origin).astype(kind)
    if array.null_count:
        valid = np.unpackbits(np.frombuffer(validity, np.uint8), count=len(array), bitorder="little")
        values = np.where(valid, values, missing)
    return values


def _numbers(labels: Labels, request: Request, column: int) -> tuple[Floats, dict[int, str]]:
    parsed = [number(value, request.decimal_mark) for value in labels.values]
    worded = np.flatnonzero(np.array([value is None for value in parsed], bool)[labels.codes])
    values = np.array(parsed, float) - request.origins.get(column, 0)
    return values[labels.codes], {row: labels.at(row).strip() for row in worded.tolist()}
