"""The `eyemap` command. Each command imports its libraries when it runs, so that the others stay quick."""

import gc
import sys

import typer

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


def main() -> None:
    gc.set_threshold(100_000)  # By default the collector goes over the libraries again and again while they load.
    try:
        cli(prog_name="eyemap")
    except EyeMapError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.")
