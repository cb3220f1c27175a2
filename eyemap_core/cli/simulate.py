"""`eyemap simulate`."""

from typing import Annotated

import typer

from .options import Output, Seed
from .progress import progress_bars


def simulate(
    output: Output,
    seed: Seed = 0,
    cases: Annotated[int, typer.Option(min=0, max=10_000, help="People in the PD group.")] = 28,
    controls: Annotated[int, typer.Option(min=0, max=10_000, help="People in the control group.")] = 12,
    effect: Annotated[float, typer.Option(min=0, max=3, help="Scales the group difference; 0 removes it.")] = 1.0,
    raw: Annotated[bool, typer.Option("--raw", help="Write SMI text at 1250 Hz, not fixation tables.")] = False,
) -> None:
    """Write a cohort of simulated people."""
    from ..cohorts.simulator import write_cohort
    from ..records import counted

    with progress_bars() as progress:
        write_cohort(output, cases, controls, seed, effect, rate_hz=1250 if raw else None, progress=progress)
    typer.echo(f"Wrote {counted(cases + controls, 'simulated person', 'simulated people')} to {output}.")
