"""The `eyemap` command. Each command imports its libraries when it runs, so that the others stay quick."""

import gc
import sys
from io import TextIOWrapper
from typing import Annotated

import typer

from .. import __version__
from ..records import EyeMapError
from .analyze import analyze
from .app import app
from .backup import backup, restore
from .convert import convert
from .events import events
from .score import score
from .simulate import simulate
from .train import train

cli = typer.Typer(
    help="Gaze overlays, measures and fused classifiers for eye-tracked trail making. Research use only.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
cli.command()(app)
cli.command()(analyze)
cli.command()(convert)
cli.command()(events)
cli.command()(train)
cli.command()(score)
cli.command()(simulate)
cli.command()(backup)
cli.command()(restore)


def _say_version(asked: bool) -> None:
    if asked:
        typer.echo(f"EyeMap {__version__}")
        raise typer.Exit


@cli.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_say_version, help="Show the version.")] = False,
) -> None:
    pass


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):  # Sent to a file on Windows, it would have no minus sign or Greek.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.set_threshold(100_000)  # By default the collector goes over the libraries again and again while they load.
    try:
        cli(prog_name="eyemap")
    except EyeMapError as error:
        sys.exit(str(error))
    except MemoryError:
        sys.exit("The computer ran out of memory. Close other programs, or give fewer or shorter recordings.")
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.")
