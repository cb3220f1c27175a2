"""Running fits side by side."""

import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass

from ..records import EyeMapError, Progress, no_progress
from .fitting import Fit, Outcome, run

_USUAL_WORKERS = 2
"""Each one loads TensorFlow, which takes 0.6 GB."""


def worker_count(asked: int | None) -> int:
    import joblib

    return asked or min(joblib.cpu_count(), _USUAL_WORKERS)


@dataclass(frozen=True)
class Workers:
    """Spawned processes, or whichever joblib backend is active. With one worker, fits run in this process."""

    count: int | None = None
    progress: Progress = no_progress

    def run(self, stage: str, fits: Sequence[Fit]) -> Iterator[Outcome]:
        """The outcomes, in the order of the fits."""
        import joblib

        if not fits:
            return
        self.progress(stage, 0, len(fits))
        # joblib renews a worker that has grown, as on loading TensorFlow. No fit is lost.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        parallel = joblib.Parallel(worker_count(self.count), return_as="generator", batch_size=1)
        try:
            for done, outcome in enumerate(parallel(joblib.delayed(run)(fit) for fit in fits), 1):
                self.progress(stage, done, len(fits))
                yield outcome
        except (BrokenExecutor, MemoryError) as error:
            raise EyeMapError(
                "A training process ended early, most likely for lack of memory. No model was written. "
                "Close other programs, or train with fewer workers or smaller classifiers."
            ) from error
