"""The Analyze page's first paint and its switch of trial, beside scanpath-studio and an empty Streamlit app."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from playwright.sync_api import Browser, Page

from eyemap_core.records.shipped import APP
from tests.browser.driving import chromium, free_port, new_page, running, settle

from ..bench import ROOT, Bench, peers_program
from ..browsing import DRAWING, IDLE, NO_GPU, press, shows, visit
from ..table import Row, against
from ..timing import Run, Timing

_OPTIONS = ("--server.address=127.0.0.1", "--browser.serverAddress=127.0.0.1", "--browser.gatherUsageStats=false")
_STEPS = ("First paint, server just started", "First paint, a later visitor", "Switching trial")


@dataclass(frozen=True)
class App:
    command: list[object]
    painted: str
    switch: Callable[[Page], Run]


def _redrawn(page: Page, button: str) -> Run:
    before = page.wait_for_function(DRAWING).json_value()
    return press(page, button, f"![undefined, '', {before!r}].includes({DRAWING})")


def _our_switch(page: Page) -> Run:
    return _redrawn(page, "[class*=st-key-analyze-trial] button:has-text('Letters')")


def _studio_switch(page: Page) -> Run:
    """In its still view, which is the one like ours."""
    for key in ("tour_sp_skip", "simple_view_scanpath"):
        page.locator(f".st-key-{key} button:visible").first.click()
        settle(page)
    page.wait_for_timeout(1000)
    return _redrawn(page, ".st-key-single_next_trial button:visible")


def _session(bench: Bench, browser: Browser, app: App) -> tuple[Run, Run, Run]:
    """Each visitor's browser has an empty cache."""
    port = free_port()
    with running([*app.command, f"--server.port={port}", *_OPTIONS], bench.new_folder() / "data", port) as server:
        paints = []
        for is_last in (False, True):
            page = new_page(browser)
            paints.append(visit(page, server.url, app.painted))
            page.wait_for_function(IDLE)
            if is_last:
                page.wait_for_timeout(1000)
                switch = app.switch(page)
            page.context.close()
    return *paints, switch


def _row(step: str, ours: Timing, peer: Timing, floor: Timing) -> Row:
    faster, over = peer.seconds / ours.seconds, ours.seconds / floor.seconds
    results = [against(f"{faster:.1f}× faster", "2×", faster >= 2)]
    if floor.seconds > peer.seconds / 2:
        results = [f"{faster:.1f}× faster", against(f"{over:.1f}× the floor", "at most 1.3×", over <= 1.3)]
    return Row(step, ours, "scanpath-studio", peer, floor, results)


def rows(bench: Bench) -> Iterator[Row]:
    streamlit, empty = [sys.executable, "-m", "streamlit", "run"], ROOT / "benchmarks/workloads/empty_app.py"
    apps = (
        App([*streamlit, APP], DRAWING, _our_switch),
        App([peers_program("scanpath-studio"), "--no-persist"], DRAWING, _studio_switch),
        App([*streamlit, empty], shows("Ready"), lambda page: press(page, ".stButton button", shows("Pressed"))),
    )
    with chromium(NO_GPU) as browser:
        rounds = [[_session(bench, browser, app) for app in apps] for _ in range(bench.rounds(3))]
    for step, title in enumerate(_STEPS):
        yield _row(title, *(Timing.of([session[step] for session in own]) for own in zip(*rounds, strict=True)))
