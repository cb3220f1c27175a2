"""Slow work, with a bar that shows how far it is."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from threading import Thread
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from eyemap_core.records import Progress

from .page import refusals

_POLL_S = 0.1


def _draw(place: DeltaGenerator, stage: str, done: int, total: int) -> None:
    place.progress(done / max(done, total, 1), f"{stage}: {done:,} of {total:,}" if total else f"{stage}…")


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """For work that changes nothing, since any click ends it. The bar goes when the block ends."""
    place = st.empty()

    def report(stage: str, done: int, total: int) -> None:
        if done % max(1, total // 100) == 0:
            _draw(place, stage, done, total)

    try:
        yield report
    finally:
        place.empty()


class _Run:
    def __init__(self, title: str, work: Callable[[Progress], object]) -> None:
        self.report: tuple[str, int, int] = title, 0, 0
        self.future: Future = Future()
        self.thread = Thread(target=self._see_through, args=[work])

    def _see_through(self, work: Callable[[Progress], object]) -> None:
        try:
            self.future.set_result(work(self._note))
        except Exception as error:
            self.future.set_exception(error)

    def _note(self, stage: str, done: int, total: int) -> None:
        self.report = stage, done, total


class Task:
    """A change to the records. It has its own thread, so no click, change of page or reload cuts it short."""

    def __init__(self, title: str) -> None:
        self._title, self._key = title, f"task.{title}"

    def begin(self, work: Callable[[Progress], object]) -> None:
        """Does nothing until this tab has had the outcome of the last one. `work` must not call Streamlit."""
        if self._key not in st.session_state:
            # Streamlit may end the script at any use of the session, so the thread starts after the last one.
            st.session_state[self._key] = run = _Run(self._title, work)
            run.thread.start()

    def outcome(self) -> Any:
        """Waits for the work, and gives its result once. None if there is no work, or its refusal has been shown."""
        if (run := st.session_state.get(self._key)) is None:
            return None
        place = st.empty()
        while not wait([run.future], _POLL_S).done:
            _draw(place, *run.report)
        place.empty()
        del st.session_state[self._key]
        with refusals():
            return run.future.result()
