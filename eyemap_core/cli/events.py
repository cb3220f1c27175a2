"""`eyemap events`."""

from pathlib import Path
from typing import Annotated

import typer

from ..records import ColumnMapping, Detector, DetectorSettings, GeometryError, counted, resolve_screen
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

_USUAL = DetectorSettings()


@column_options
def events(
    file: Annotated[Path, typer.Argument(help="A recording, or a zip or folder of them.", show_default=False)],
    output: Output,
    detector: Annotated[Detector, typer.Option(help="vendor keeps the file's own events.")] = _USUAL.detector,
    velocity_deg_s: Annotated[float, typer.Option(min=1, max=1000, help="For ivt.")] = _USUAL.velocity_deg_s,
    dispersion_deg: Annotated[float, typer.Option(min=0.1, max=20, help="For idt.")] = _USUAL.dispersion_deg,
    min_fixation_ms: Annotated[float, typer.Option(min=0, max=2000, help="For ivt and idt.")] = _USUAL.min_fixation_ms,
    screen: ScreenPx = None,
    screen_mm: ScreenMm = None,
    distance_mm: DistanceMm = None,
    protocol: ProtocolFile = None,
    *,
    mapping: ColumnMapping | None,
) -> None:
    """Write a recording's fixations, saccades, oscillations, blinks and loss as a table."""
    from ..events import detect_events, own_events
    from ..events.table import write_events
    from ..measures.placement import misplaced
    from ..readers import read_recording

    geometry, known = stated_geometry(screen, screen_mm, distance_mm), stated_protocol(protocol)
    settings = DetectorSettings(detector, velocity_deg_s, dispersion_deg, min_fixation_ms)
    trials = read_recording(file, geometry=geometry, mapping=mapping, protocol=known, skipped=say_left_out)
    prepare_output(output, file)
    found, faults, assumed = [], [], set[str]()
    for trial in trials:
        listed = own_events(trial, settings)
        if listed is None:
            display = resolve_screen(geometry, trial.recording.geometry, known.geometry)
            listed = detect_events(trial, display, settings)
            assumed.update(display.assumed)
            if trial.samples and (fault := misplaced(*trial.samples.points_px, display)):
                faults.append(f"{trial.stimulus}: {fault}")
        found.append((trial, listed))
    if 2 * len(faults) > len(trials):
        raise GeometryError(f"{file.name}, {faults[0]}")
    write_events(found, output)
    fixations = sum(len(each.fixations) for _, each in found)
    typer.echo(f"Wrote {counted(len(trials), 'trial')} to {output} ({counted(fixations, 'fixation')}).")
    for note in [*faults, *(f"Assumed, since nothing states it: {each}." for each in sorted(assumed))]:
        typer.echo(note, err=True)
