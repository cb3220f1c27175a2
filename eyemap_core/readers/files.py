"""One file as trials: its format is recognised by its content."""

from dataclasses import asdict, replace
from itertools import islice

from ..records import ColumnMapping, EyeMapError, GeometryError, ReadError, Trial
from .formats import LAYOUTS, READERS, plain
from .formats.guessing import guess_mapping
from .formats.head_worn import refuse_scene_gaze
from .layout import Layout
from .mapping import COLUMN_ROLES, Doubt, MappingNeeded, Preview, applied, lacking
from .naming import Hints
from .table import MAX_COLUMNS, Table, candidates
from .table_reader import read_table
from .text import Text

_PREVIEW_ROWS = 8
_NO_TABLE = (
    "holds no table of gaze: no time and position columns were found, so it is another kind of file "
    "or cut short. Export the samples or the fixations as text from the tracker's software."
)


class NotARecording(ReadError):
    """Text with no table of numbers in it."""


def read_text(text: Text, hints: Hints) -> list[Trial]:
    """A trial's participant is empty unless the file names one."""
    try:
        reader = next((read for recognises, read in READERS if recognises(text)), _read_table)
        trials = reader(text, hints)
        if not any(map(_has_gaze, trials)):
            raise ReadError("holds no valid gaze: the tracker never found the eyes. Record again.")
    except (ReadError, GeometryError) as error:
        raise _about(text, error) from None
    except Doubt as doubt:
        raise text.source.refusal(f"{doubt}. Check the units that it states.") from None
    return trials


def _about(text: Text, error: EyeMapError) -> EyeMapError:
    """Readers say what is wrong, and leave it to this to say with which file."""
    if not str(error).startswith(text.source.name):
        error.args = (f"{text.source.name} {error}",)
    return error


def _has_gaze(trial: Trial) -> bool:
    if trial.samples:
        return bool((trial.samples.x_px == trial.samples.x_px).any())
    return bool(trial.events and trial.events.fixations)


def _recognise(tables: list[Table]) -> tuple[Table, Layout]:
    for table in tables[:-1]:
        refuse_scene_gaze(table)
        for layout in LAYOUTS:
            if fitted := layout.fitted(table):
                return table, fitted
    layouts = [(table, plain.by_names(table)) for table in tables]
    headed = [each for each in layouts if sum(map(bool, each[0].header)) >= len(tables[-1].names) / 2]
    return next((each for each in layouts if each[1].points), (headed or layouts[-1:])[0])


def _read_table(text: Text, hints: Hints) -> list[Trial]:
    is_markup = text.head[0].lstrip().startswith(("{", "<"))
    if ".toml" in text.source.path.name.casefold() or (is_markup and text.head[0].count(",") >= MAX_COLUMNS):
        raise NotARecording(_NO_TABLE)
    table, layout = _recognise(candidates(text))
    is_plain = layout.format == plain.FORMAT
    if (is_markup and is_plain) or not (layout.points or _holds_numbers(table)):
        raise NotARecording(_NO_TABLE)
    mapping = hints.mapping or ColumnMapping()
    try:
        if absent := lacking(mapping, table):
            if not mapping.x or not layout.points:
                raise Doubt(f"has no column {absent[0]!r}")
            mapping = ColumnMapping()  # It was made for other tables in the same upload.
        elif mapping.x and mapping.time and is_plain:
            layout = replace(layout, duration="", end="")
        layout = applied(mapping, layout, table)
        if is_plain:
            plain.check_clear(table, layout, mapping)
        if layout.origin_shown_by and not (mapping.origin or table.has(layout.origin_shown_by)):
            raise Doubt("does not show whether its positions count from the top left or the bottom left")
        return read_table(table, layout, hints)
    except Doubt as doubt:
        raise _ask(table, layout, str(doubt)) from None


def _holds_numbers(table: Table) -> bool:
    columns = (column for column in range(len(table.names)) if len(table.glimpse(column)) > len(table.rows) / 20)
    return len(list(islice(columns, 2))) == 2


def _ask(table: Table, layout: Layout, doubt: str) -> MappingNeeded:
    guess, width = guess_mapping(table, layout), len(table.names)
    rows = tuple(tuple([*row, *[""] * width][:width]) for row in table.rows[:_PREVIEW_ROWS])
    options = [
        f'--{role.replace("_", "-")}-column "{value}"'
        if role in COLUMN_ROLES
        else f"--{role.replace('_', '-')} {value}"
        for role, value in asdict(guess).items()
        if value
    ]
    advice = " ".join(options if guess.time or guess.duration else [*options, "--rate-hz RATE"])
    name = table.text.source.name
    return MappingNeeded(
        f"{name} {doubt}. Say what its columns and units are: confirm them in the dashboard, or give options. "
        f"A guess, to be checked: {advice}",
        Preview(name, doubt, table.names, rows, guess),
    )
