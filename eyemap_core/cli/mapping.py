"""Options that say what a table's columns and a label sheet's diagnoses are, for any command that reads them."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from ..records import CohortError, LabelMapping
from ..records.mapping import ColumnMapping, Origin, PositionUnit, TimeUnit

Command = Callable[..., None]


def _column(meaning: str) -> Any:
    return typer.Option(metavar="NAME", help=f"Column with {meaning}, by name or number.", show_default=False)


def _column_mapping(
    time_column: Annotated[str, _column("the time, or a fixation's start")] = "",
    x_column: Annotated[str, _column("gaze x (of the left eye, if there are two)")] = "",
    y_column: Annotated[str, _column("gaze y")] = "",
    x_right_column: Annotated[str, _column("the right eye's x")] = "",
    y_right_column: Annotated[str, _column("the right eye's y")] = "",
    duration_column: Annotated[str, _column("the duration, if each row is a fixation")] = "",
    kind_column: Annotated[str, _column("the event type")] = "",
    participant_column: Annotated[str, _column("the participant")] = "",
    stimulus_column: Annotated[str, _column("the stimulus")] = "",
    time_unit: Annotated[TimeUnit | None, typer.Option(help="Unit of the time column.")] = None,
    rate_hz: Annotated[float | None, typer.Option(help="Sampling rate of a table with no time column.")] = None,
    position_unit: Annotated[PositionUnit | None, typer.Option(help="Unit of x and y.")] = None,
    origin: Annotated[Origin | None, typer.Option(help="Where on the screen x and y are zero.")] = None,
) -> ColumnMapping | None:
    mapping = ColumnMapping(**{name.removesuffix("_column"): value for name, value in locals().items()})
    return None if mapping == ColumnMapping() else mapping


def _diagnoses(meaning: str) -> Any:
    return typer.Option(metavar="DIAGNOSIS", help=f"A diagnosis {meaning}. Can be repeated.")


def _label_mapping(
    id_column: Annotated[str, typer.Option(metavar="NAME", help="The label sheet's column of ids.")] = "",
    group_column: Annotated[str, typer.Option(metavar="NAME", help="The label sheet's column of diagnoses.")] = "",
    case: Annotated[list[str] | None, _diagnoses("that counts as a case")] = None,
    control: Annotated[list[str] | None, _diagnoses("that counts as a control")] = None,
    leave_out: Annotated[list[str] | None, _diagnoses("to leave out")] = None,
    match: Annotated[
        list[str] | None, typer.Option(metavar="pd7=PD_07", help="A recording's id, then its id in the label sheet.")
    ] = None,
) -> LabelMapping:
    pairs = [each.partition("=") for each in match or ()]
    if not all(map(all, pairs)):
        raise CohortError("--match needs a recording's id and the label sheet's id, as in --match pd7=PD_07.")
    matches = {recorded.strip(): listed.strip() for recorded, _, listed in pairs}
    return LabelMapping(
        id_column, group_column, tuple(case or ()), tuple(control or ()), tuple(leave_out or ()), matches
    )


def _option_group(parameter: str, build: Callable[..., object]) -> Callable[[Command], Command]:
    """A decorator that gives a command the options of `build`, and passes what that returns as `parameter`."""
    options = [each.replace(kind=each.KEYWORD_ONLY) for each in inspect.signature(build).parameters.values()]

    def attach(command: Command) -> Command:
        @wraps(command)
        def with_options(**given: object) -> None:
            built = build(**{option.name: given.pop(option.name) for option in options})
            command(**given, **{parameter: built})

        signature = inspect.signature(command, eval_str=True)
        parameters = [*(each for each in signature.parameters.values() if each.name != parameter), *options]
        with_options.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        with_options.__annotations__ = {each.name: each.annotation for each in parameters}
        return with_options

    return attach


column_options = _option_group("mapping", _column_mapping)
label_options = _option_group("labels", _label_mapping)
