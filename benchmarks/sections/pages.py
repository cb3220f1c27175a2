"""Every page in Chromium, with a usual load and a heavy one."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path

from playwright.sync_api import Browser, Page, expect

from eyemap_core.cohorts.simulator import write_cohort
from tests.browser.driving import Server, chromium, new_page, serve, settle

from .. import inputs
from ..bench import Bench
from ..browsing import DRAWING, IDLE, NO_GPU, PATIENCE_MS, press, shows, until, visit
from ..table import Row, growth
from ..timing import Run, Timing, interleaved

_LOADED = {
    "Analyze": DRAWING,
    "Patients": shows("P00008"),
    "Cohort": shows("Try the simulated cohort"),
    "Train": shows("Choose a cohort"),
    "Models": "document.querySelector('.js-plotly-plot .main-svg')",
    "Protocol": shows("New protocol"),
    "Admin": shows("Audit log"),
}


def rows(bench: Bench) -> Iterator[Row]:
    with chromium(NO_GPU) as browser, serve(inputs.data_folder(bench, 100)) as usual:
        with serve(inputs.data_folder(bench, 10_000)) as heavy:
            yield from _stored_visits(bench, browser, (usual, heavy))
        with closing((page := new_page(browser)).context):
            yield _long_visit(bench, page, usual)
            yield from _large_cohort(bench, browser, usual)
            yield _while_training(bench, page, usual)


def _compared(what: str, usual: str, runs: list[list[Run]], most: float = 12) -> Row:
    return growth(what, Timing.of(runs[1]), usual, Timing.of(runs[0]), most)


def _warm_runs(bench: Bench, *contenders: Callable[[], Run]) -> list[list[Run]]:
    """After one round in which the server imports, and the browser fetches, what the page needs."""
    interleaved(1, *contenders)
    return interleaved(bench.rounds(3), *contenders)


def _stored_visits(bench: Bench, browser: Browser, servers: tuple[Server, Server]) -> Iterator[Row]:
    pages, names = [new_page(browser) for _ in servers], (f"P{number:05}" for number in count(20))

    def find(page: Page) -> Run:
        name, box = next(names), page.get_by_placeholder("Search by id")
        search = until(page, partial(box.fill, name), shows("1 patient found"), shows(name), IDLE)
        heading = f"[...document.querySelectorAll('h3')].some(each => each.textContent.includes('{name}'))"
        return Run(search.seconds + press(page, f"button:has-text('{name}')", heading, IDLE).seconds)

    for title, loaded in _LOADED.items():
        urls = [f"{server.url}/{title.lower().removeprefix('analyze')}" for server in servers]
        runs = _warm_runs(bench, *(partial(visit, *each, loaded, IDLE) for each in zip(pages, urls, strict=True)))
        yield _compared(f"{title}: load with 10,000 stored visits", "100 visits", runs, 2)
        if title == "Patients":
            runs = _warm_runs(bench, *(partial(find, page) for page in pages))
            yield _compared("Patients: find and open one among them", "100 visits", runs, 2)
    for page in pages:
        page.context.close()


def _upload(page: Page, server: Server, path: Path) -> Run:
    visit(page, server.url, DRAWING, IDLE)
    field = page.get_by_test_id("stSidebar").locator("input[type=file]")
    field.wait_for(state="attached")
    return until(page, partial(field.set_input_files, path), shows(path.stem), DRAWING, IDLE)


def _long_visit(bench: Bench, page: Page, server: Server) -> Row:
    uploads = (partial(_upload, page, server, inputs.visit_file(bench, each, f"V{each}")) for each in (3, 30))
    return _compared("Analyze: upload to result, 30 minutes", "3 minutes", interleaved(bench.rounds(3), *uploads))


def _large_cohort(bench: Bench, browser: Browser, server: Server) -> Iterator[Row]:
    def open_and_audit(people: int) -> tuple[Run, Run]:
        write_cohort(folder := bench.new_folder(), *inputs.group_sizes(bench, people), bench.seed)
        with closing((page := new_page(browser)).context):
            visit(page, f"{server.url}/cohort", _LOADED["Cohort"], IDLE)
            page.locator("input[type=file]").first.set_input_files(shutil.make_archive(str(folder), "zip", folder))
            expect(page.get_by_role("button", name="Open these files")).to_be_enabled()
            settle(page)
            opened = press(page, "button:has-text('Open these files')", shows("Study table"), IDLE)
            return opened, press(page, "a:has-text('Train a model')", shows("Start training"), IDLE)

    usual, large = open_and_audit(40), open_and_audit(400)
    for step, what in enumerate(("Cohort: open the fixation tables of 400 people", "Train: audit them")):
        yield _compared(what, "40 people", [[usual[step]], [large[step]]])


def _while_training(bench: Bench, page: Page, server: Server) -> Row:
    """Idle is the same training with its processes suspended, so that the two can take turns."""
    page.goto(f"{server.url}/cohort")
    page.get_by_role("button", name="Try the simulated cohort").click()
    page.get_by_role("link", name="Train a model").click()
    page.get_by_text("Expert settings").click()
    page.get_by_role("spinbutton", name="Repeats").fill("100")
    page.get_by_text("File these people as patients").click()
    settle(page)
    page.get_by_role("button", name="Start training").click()
    page.locator("[class*=st-key-job-] .js-plotly-plot").first.wait_for(timeout=PATIENCE_MS)
    training, path = server.process.children(recursive=True), inputs.visit_file(bench, 3, "V3")

    def upload(action: str) -> Run:
        for process in training:
            if process.is_running():
                getattr(process, action)()
        return _upload(page, server, path)

    runs = interleaved(bench.rounds(3), partial(upload, "suspend"), partial(upload, "resume"))
    return _compared("Analyze: upload to result, 3 minutes, while training", "idle", runs, 2)
