"""Options that several commands share."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..records import Geometry, GeometryError, Protocol, ReadError
from ..records.shipped import DEMO_MODEL

if TYPE_CHECKING:
    from ..scoring import Model

Output = Annotated[Path, typer.Option("--output", "-o", help="Where to write.", show_default=False)]
Seed = Annotated[int, typer.Option(min=0, max=2**31 - 1, help="The same seed gives the same result.")]
ScreenPx = Annotated[str | None, typer.Option("--screen", metavar="1280x1024", help="Screen resolution in pixels.")]
ScreenMm = Annotated[str | None, typer.Option("--screen-mm", metavar="376x301", help="Screen size in millimetres.")]
DistanceMm = Annotated[float | None, typer.Option("--distance-mm", help="From the eyes to the screen.")]
ProtocolFile = Annotated[Path | None, typer.Option("--protocol", help="A protocol.toml: the screen and its stimuli.")]
ModelChoice = Annotated[
    str | None, typer.Option("--model", metavar="BUNDLE|demo|none", help="The model that scores.", show_default=False)
]
Demonstrate = Annotated[
    bool, typer.Option("--demonstrate", help="Let a model of simulated people score a real one, as --model demo does.")
]


def _pair(text: str | None, option: str) -> tuple[float, float] | None:
    if text is None:
        return None
    found = re.fullmatch(r"\s*(\d{1,6}(?:\.\d+)?)\s*[x×*]\s*(\d{1,6}(?:\.\d+)?)\s*", text, re.IGNORECASE)
    if not found:
        raise GeometryError(f"{option} is {text!r}; expected a width and a height, such as 1280x1024.")
    return float(found[1]), float(found[2])


def stated_geometry(screen: str | None, screen_mm: str | None, distance_mm: float | None) -> Geometry:
    px, mm = _pair(screen, "--screen"), _pair(screen_mm, "--screen-mm")
    width_px, height_px = (round(px[0]), round(px[1])) if px else (None, None)
    width_mm, height_mm = mm or (None, None)
    return Geometry(width_px, height_px, width_mm, height_mm, distance_mm)


def stated_protocol(path: Path | None) -> Protocol:
    if path is None:
        return Protocol()
    from ..stimuli.protocol_file import read_protocol

    return read_protocol(path)


def chosen_model(choice: str) -> "Model | None":
    if choice == "none":
        return None
    from ..scoring import load_model

    return load_model(DEMO_MODEL if choice == "demo" else Path(choice))


def prepare_output(output: Path, recording: Path) -> None:
    if output.exists() and output.samefile(recording):
        raise ReadError(f"{output.name} is the recording itself, and would be overwritten. Choose another output.")
    if output.exists() and output.resolve().is_relative_to(recording.resolve()):
        raise ReadError(f"{output.name} is among the recordings, and would be overwritten. Choose another output.")
    output.parent.mkdir(parents=True, exist_ok=True)


def say_left_out(error: Exception) -> None:
    typer.echo(f"Left out: {error}", err=True)
