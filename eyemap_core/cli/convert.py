"""`eyemap convert`."""

from pathlib import Path
from typing import Annotated

import typer

from ..records import ColumnMapping, counted
from .mapping import column_options
from .options import (
    DistanceMm,
    Output,
    ProtocolFile,
    ScreenMm,
    ScreenPx,
    prepare_output,
    say_left_out,
    stated_geometry,
    stated_protocol,
)


@column_options
def convert(
    file: Annotated[Path, typer.Argument(help="A recording, or a zip or folder of them.", show_default=False)],
    output: Output,
    screen: ScreenPx = None,
    screen_mm: ScreenMm = None,
    distance_mm: DistanceMm = None,
    protocol: ProtocolFile = None,
    *,
    mapping: ColumnMapping | None,
) -> None:
    """Write any recording as a tidy table of samples or of fixations."""
    from ..readers import read_recording
    from ..readers.tidy import write_tidy

    geometry = stated_geometry(screen, screen_mm, distance_mm)
    trials = read_recording(
        file, geometry=geometry, mapping=mapping, protocol=stated_protocol(protocol), skipped=say_left_out
    )
    prepare_output(output, file)
    write_tidy(trials, output)
    formats = ", ".join(dict.fromkeys(trial.recording.format for trial in trials))
    typer.echo(f"Wrote {counted(len(trials), 'trial')} to {output} ({formats}).")
