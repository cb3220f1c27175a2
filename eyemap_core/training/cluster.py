"""Running fits on a Dask cluster.

This uses Dask's client and not joblib's backend for it, which sends a table again with every fit.
"""

import threading
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from ..records import EyeMapError
from ..records.cache import source_digest
from .fitting import Fit, Outcome, Table, run

PATIENCE_S = 3
_ONE_AT_A_TIME = threading.Lock()


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """A client of a scheduler that has a worker."""
    try:
        from distributed import Client
    except ImportError:
        raise EyeMapError("Training on a cluster needs Dask. Install it with: pip install distributed") from None
    with ExitStack() as stack:
        try:
            client = stack.enter_context(Client(address, timeout=PATIENCE_S, set_as_default=False))
        except (OSError, ValueError, TypeError):
            raise EyeMapError(
                f"No Dask scheduler answers at {address}. Give the address that `dask scheduler` prints, "
                "or leave it out to train on this computer."
            ) from None
        try:
            client.wait_for_workers(1, timeout=PATIENCE_S)
        except TimeoutError:
            raise EyeMapError(f"The Dask scheduler has no workers. Start one: dask worker {address}") from None
        yield client


def run_on(client: Any, fits: Sequence[Fit]) -> Iterator[Outcome]:
    """The outcomes in order. Each table is sent once, as a task, so the scheduler can resend it if a worker dies."""
    from distributed import KilledWorker

    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            tables = {table: client.submit(_held, table, pure=False) for table in {fit.table for fit in fits}}
        bare: dict[str, Any] = {"table": None}
        futures = [
            client.submit(_fit, replace(fit, **bare), tables[fit.table], source_digest(), pure=False) for fit in fits
        ]
        while futures:
            yield futures.pop(0).result()
    except (KilledWorker, CancelledError, OSError, ImportError) as error:
        raise EyeMapError(
            f"The cluster could not finish the training ({type(error).__name__}). No model was written. Check that "
            "the scheduler is running, and that every worker has EyeMap installed and 1 GB of memory to spare."
        ) from error


def _held(table: Table) -> Table:
    return table


def _fit(fit: Fit, table: Table, source: str) -> Outcome:
    if source != source_digest():
        raise EyeMapError("A worker of the cluster has another version of EyeMap. Install this one on every worker.")
    with _ONE_AT_A_TIME:  # A fit limits the threads of its whole process.
        return run(replace(fit, table=table))
