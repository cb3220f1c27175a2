"""Five clinicians at once: `python -m benchmarks.soak [--minutes 10] [--browsers 5]`.

Each keeps one tab open throughout, and sees one new simulated patient after another. Everything that the tab shows is
compared with that patient's analysis, made apart from the server. The exit status is 1 after any wrong value or
error, or if the server's memory grows steadily.
"""

import io
import re
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from statistics import median

import numpy as np
import typer
from playwright.sync_api import Page, expect
from pypdf import PdfReader

from eyemap_core.cohorts.simulator import draw_person, simulate_visit, write_visit
from eyemap_core.measures import MEASURES
from eyemap_core.readers import read_visit
from eyemap_core.records import Analysis
from eyemap_core.records.shipped import DEMO_MODEL
from eyemap_core.reports.wording import probability
from eyemap_core.scoring import Model, analyze, load_model
from eyemap_core.store import Location, open_store
from tests.browser.driving import chromium, new_page, serve, settle

from .browsing import NO_GPU

RATE_HZ = 500
SAMPLE_S = 2
MOST_GROWTH = 1.1
"""The last quarter's median memory over the second's. The first quarter loads libraries and fills caches."""
_OTHER_TABS = ("Side by side", "Replay", "Against controls", "Repair")
_DRAWN = """x => Math.abs(
    document.querySelector('.st-key-chart-overlay .js-plotly-plot')?._fullData?.at(-1).x.reduce((a, b) => a + b) - x
) < 0.1"""


@dataclass(frozen=True)
class Patient:
    id: str
    file: Path
    analysis: Analysis

    @property
    def probabilities(self) -> list[str]:
        score = self.analysis.score
        fused = [stream.probability for stream in score.streams if stream.weight]
        return [] if score.fused is None else [probability(each) for each in (score.fused, *fused)]


def _patient(model: Model, folder: Path, clinician: int, number: int) -> Patient:
    """Every file has the same name, as in a clinic that keeps a folder for each patient."""
    rng, id = np.random.default_rng([clinician, number]), f"SOAK-{clinician}-{number:04}"
    visit = simulate_visit(id, draw_person(rng, number % 2 == 0), rng, rate_hz=RATE_HZ)
    file = write_visit(visit, folder / id)
    file = file.rename(file.with_stem("gaze"))
    return Patient(id, file, analyze(read_visit([file])[0], model))


def _click(page: Page, role: str, name: str) -> None:
    page.get_by_role(role, name=name).last.click()
    settle(page)
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0, timeout=1000)


def _check_result(page: Page, patient: Patient) -> None:
    expect(page.locator(".st-key-heading h3")).to_have_text(patient.id)
    expect(page.locator(".st-key-result .number")).to_have_text(patient.probabilities)
    page.wait_for_function(_DRAWN, arg=float(patient.analysis.measured.usable[0].events.fixations.x_px.sum()))
    settle(page)


def _check_measures(page: Page, patient: Patient) -> None:
    _click(page, "tab", "Measures")
    measures = patient.analysis.measured.measures
    wanted = [each.format(measures[each.key]) for each in MEASURES.values() if each.headline]
    expect(page.locator("table.measures tr:nth-child(n+3) td:nth-child(2)")).to_have_text(wanted)


def _save(page: Page, patient: Patient) -> None:
    _click(page, "button", "Save visit")
    expect(page.get_by_role("textbox", name="Patient id")).to_have_value(patient.id)
    page.get_by_role("dialog").get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".st-key-heading")).to_contain_text("Saved")
    _check_result(page, patient)


def _open_again(page: Page, patient: Patient) -> None:
    _click(page, "link", "Patients")
    page.get_by_placeholder("Search by id").fill(patient.id)
    expect(page.get_by_text("1 simulated patient found")).to_be_visible()
    _click(page, "button", patient.id)
    expect(page.get_by_role("heading", level=3)).to_have_text(patient.id)
    for fused in patient.probabilities[:1]:
        expect(page.get_by_test_id("stMain")).to_contain_text(f"({fused})")
    page.get_by_role("button", name="Open", exact=True).click()
    _check_result(page, patient)


def _check_report(page: Page, patient: Patient) -> None:
    _click(page, "tab", "Report")
    _click(page, "button", "Draft report and data")
    with page.expect_download() as started:
        page.get_by_role("button", name="Draft report", exact=True).click()
    text = " ".join(each.extract_text() for each in PdfReader(io.BytesIO(started.value.path().read_bytes())).pages)
    assert set(re.findall(r"SOAK-\d+-\d+", text)) == {patient.id}, f"the report of {patient.id} names others"
    assert all(each in text for each in patient.probabilities), f"the report of {patient.id} has other values"
    page.keyboard.press("Escape")
    settle(page)


def _work(url: str, folder: Path, clinician: int, end: float) -> int:
    """Returns how many patients were seen."""
    model = load_model(DEMO_MODEL)
    with chromium(NO_GPU) as browser:
        page = new_page(browser)
        page.goto(url)
        expect(page.locator(".st-key-result")).to_be_visible()
        settle(page)
        for number in count():
            if time.monotonic() > end:
                break
            patient = _patient(model, folder, clinician, number)
            page.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(patient.file)
            _check_result(page, patient)
            _click(page, "tab", _OTHER_TABS[(clinician + number) % len(_OTHER_TABS)])
            for step in (_check_measures, _save, _open_again, _check_report):
                step(page, patient)
    return number


def soak(minutes: float = 10, browsers: int = 5) -> None:
    with tempfile.TemporaryDirectory() as scratch, serve(data := Path(scratch) / "data") as server:
        end, memory_mb = time.monotonic() + 60 * minutes, []
        with ThreadPoolExecutor(browsers) as pool:
            working = [pool.submit(_work, server.url, Path(scratch), each, end) for each in range(browsers)]
            while wait(working, SAMPLE_S).not_done and time.monotonic() < end:
                memory_mb.append(server.process.memory_info().rss / 1e6)
        stored = open_store(Location(data)).patients.count(simulated=True)
    errors = [error for each in working if (error := each.exception())]
    seen = [each.result() for each in working if not each.exception()]
    print(*errors, f"Errors: {len(errors)}. Patients seen: {sum(seen)} {seen}. Stored: {stored}.", sep="\n")
    tenths, quarters = ([median(part) for part in np.array_split(memory_mb, parts)] for parts in (10, 4))
    growth = quarters[3] / quarters[1]
    print(f"Server memory by tenth of the run, MB: {', '.join(f'{each:.0f}' for each in tenths)}.")
    print(f"Peak {max(memory_mb):.0f} MB. Last quarter over second: {growth:.3f} (at most {MOST_GROWTH}).")
    sys.exit(bool(errors) or stored != sum(seen) or bool(growth > MOST_GROWTH))


if __name__ == "__main__":
    typer.run(soak)
