"""`eyemap backup` and `eyemap restore`: the only commands that touch the clinic's store."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..records import StoreError, User
from .progress import progress_bars


def backup(
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A new .zip file, or a folder. By default, the data folder's backups."),
    ] = None,
) -> None:
    """Write the clinic's patients, recordings, results and models to one file."""
    from ..store import Location, open_store

    location = Location.configured()
    if not (location.url or location.sqlite_file.exists()):
        raise StoreError(f"There is no store in {location.folder}. Run this as EyeMap's user, or set EYEMAP_DATA_DIR.")
    with progress_bars() as progress:
        made = open_store(location).backups.make(User.at_this_computer(), output, progress)
    typer.echo(f"Backed up to {made.path}")
    if made.warning:
        sys.exit(made.warning)


def restore(
    file: Annotated[Path, typer.Argument(help="A backup's .zip file.", show_default=False)],
    yes: Annotated[bool, typer.Option("--yes", help="Replace a store that holds patients without asking.")] = False,
) -> None:
    """Replace the clinic's store with a backup, after backing up what it holds now."""
    from ..store import open_store

    store = open_store()
    if not yes and (held := store.patients.count() + store.patients.count(simulated=True)):
        typer.confirm(f"The store in {store.location.folder} holds patients ({held}). Replace it?", abort=True)
    with progress_bars() as progress:
        restored = store.restore(User.at_this_computer(), file, progress)
    typer.echo(restored.summary)
