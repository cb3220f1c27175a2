"""Waiting for a page, and timing it."""

import time
from collections.abc import Callable

from playwright.sync_api import Page

from .timing import Run

PATIENCE_MS = 300_000
NO_GPU = "--disable-gpu"
"""Without a GPU, Chromium would emulate one, on the cores that are being measured."""
IDLE = "document.querySelector('[data-testid=stApp]')?.dataset.testScriptState == 'notRunning'"
DRAWING = """[document, ...Array.from(document.querySelectorAll('iframe'), frame => frame.contentDocument)]
    .map(each => each?.querySelector('.js-plotly-plot:has(.main-svg .scatterlayer .trace)')).find(Boolean)
    ?._fullData.map(trace => Array.from(trace.x ?? []).slice(0, 3)).join()"""
"""Nothing until the first chart has traces on the screen; then a text that differs between trials."""


def shows(text: str) -> str:
    return f"document.querySelector('[data-testid=stMain]')?.textContent.includes({text!r})"


def until(page: Page, act: Callable[[], object], *conditions: str) -> Run:
    """From the action until every JavaScript condition holds."""
    start = time.perf_counter()
    act()
    page.wait_for_function(" && ".join(f"({each})" for each in conditions), polling=10, timeout=PATIENCE_MS)
    return Run(time.perf_counter() - start)


def visit(page: Page, url: str, *conditions: str) -> Run:
    return until(page, lambda: page.goto(url, wait_until="commit"), *conditions)


def press(page: Page, button: str, *conditions: str) -> Run:
    """The click is sent straight to the button, so that Playwright's own checks are not timed."""
    element = page.locator(button).first.element_handle(timeout=PATIENCE_MS)
    return until(page, lambda: element.dispatch_event("click"), *conditions)
