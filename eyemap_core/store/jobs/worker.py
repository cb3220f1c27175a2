"""The process that trains. It is given a job's two folders, and touches nothing else of the clinic's."""

import os
import pickle
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from ...scoring.bundle import copy_bundle
from ...training import train
from .job import JobFiles, Report, Request, reason_for
from .processes import FAMILY, POLL_S, stop_family


class Reporter:
    """Collects the training's news. A thread writes it out, so a slow disk never holds the training up."""

    def __init__(self) -> None:
        self.report = Report()

    def progress(self, stage: str, done: int, total: int) -> None:
        self.report = self.report.model_copy(update={"stage": stage, "done": done, "total": total})

    def epoch(self, stream: str, epoch: int, train_loss: float, validation_loss: float) -> None:
        earlier = self.report.losses.get(stream, [])[: epoch - 1]
        losses = self.report.losses | {stream: [*earlier, (float(train_loss), float(validation_loss))]}
        self.report = self.report.model_copy(update={"losses": losses})

    def run(self, files: JobFiles) -> None:
        """Also ends the training when the server has gone: nobody would be left to cancel it or file its model."""
        written = None
        while files.is_attended:
            with suppress(OSError):  # On Windows a file cannot be replaced while a page is reading it.
                if (latest := self.report) is not written:
                    files.write(latest)
                    written = latest
            time.sleep(POLL_S)
        stop_family(os.environ[FAMILY])
        os._exit(1)


def main(files: JobFiles) -> None:
    reporter = Reporter()
    threading.Thread(target=reporter.run, args=[files], daemon=True).start()
    request = files.read(Request)
    assert request is not None
    try:
        cohort, patient_keys = pickle.loads(files.cohort.read_bytes())
        train(cohort, files.bundle, request.settings, reporter.progress, reporter.epoch, geometry=request.geometry)
        copy_bundle(files.bundle, files.bundle, {each.id: each.id for each in cohort.participants} | patient_keys)
    except Exception as error:
        files.failure.write_text(reason_for(error), encoding="utf-8")
        raise


if __name__ == "__main__":
    main(JobFiles(*map(Path, sys.argv[1:])))
