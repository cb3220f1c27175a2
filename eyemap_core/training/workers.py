"""Running fits side by side."""

import os
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

from ..records import EyeMapError, Progress, no_progress
from .cluster import connected, run_on
from .fitting import Fit, Outcome, run
from .settings import TrainingSettings

_USUAL_WORKERS = 2
"""Each one loads TensorFlow, which takes 0.6 GB."""


def worker_count(asked: int | None) -> int:
    import joblib

    return asked or min(joblib.cpu_count(), _USUAL_WORKERS)


@dataclass(frozen=True)
class Workers:
    """A Dask `client`'s cluster, else spawned processes. With one worker, fits run in this process."""

    count: int | None = None
    progress: Progress = no_progress
    client: Any = None

    def run(self, stage: str, fits: Sequence[Fit]) -> Iterator[Outcome]:
        """The outcomes, in the order of the fits."""
        if not fits:
            return
        self.progress(stage, 0, len(fits))
        for done, outcome in enumerate(run_on(self.client, fits) if self.client else self._run_here(fits), 1):
            self.progress(stage, done, len(fits))
            yield outcome

    def _run_here(self, fits: Sequence[Fit]) -> Iterator[Outcome]:
        import joblib

        # joblib renews a worker that has grown, as on loading TensorFlow. No fit is lost.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        parallel = joblib.Parallel(worker_count(self.count), return_as="generator", batch_size=1)
        try:
            yield from parallel(joblib.delayed(run)(fit) for fit in fits)
        except (BrokenExecutor, MemoryError) as error:
            raise EyeMapError(
                "A training process ended early, most likely for lack of memory. No model was written. "
                "Close other programs, or train with fewer workers or smaller classifiers."
            ) from error


@contextmanager
def workers_for(settings: TrainingSettings, progress: Progress = no_progress) -> Iterator[Workers]:
    """Refuses at once if there is to be a cluster, and it cannot be used."""
    address = settings.scheduler or os.environ.get("EYEMAP_SCHEDULER")
    with connected(address) if address else nullcontext() as client:
        yield Workers(settings.workers, progress, client)
