"""`eyemap app`."""

import runpy
import sys
from typing import Annotated

import typer

from ..records.shipped import APP


def app(port: Annotated[int, typer.Option(min=1, max=65535, help="Port on this computer.")] = 8501) -> None:
    """Start the dashboard."""
    sys.argv = ["streamlit", "run", str(APP), "--server.port", str(port)]
    runpy.run_module("streamlit", run_name="__main__")
