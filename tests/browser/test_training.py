"""From a clinic's files to an active model, and what happens when a training is cut short."""

import io
import re
import zipfile

import numpy as np
import pytest
from playwright.sync_api import expect

from eyemap_core.cohorts.simulator import simulate_cohort
from eyemap_core.readers import read_visit
from eyemap_core.scoring import analyze
from eyemap_core.store import open_store
from eyemap_core.store.jobs import Jobs
from eyemap_core.training import train
from tests.browser.cohort_steps import open_clinic, press
from tests.browser.driving import serve, settle
from tests.cohorts.clinic import begaze_table, write_clinic
from tests.store.clinic import ADMIN
from tests.store.training import COHORT, QUICK
from tests.waiting import is_alive, until

TRAINING_MS = 600_000


def approve(page, opener, action):
    press(page, opener)
    page.get_by_label("Approved by").fill("Dr Example")
    page.get_by_role("button", name=action, exact=True).click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    settle(page)


def plotted(page, chart, field):
    plot = page.locator(f".st-key-chart-{chart} .js-plotly-plot")
    plot.locator(".main-svg").first.wait_for()
    return plot.evaluate(f"plot => plot.data[0].{field}")


def training_processes(server):
    """Once the worker has started its own."""
    return until(lambda: len(found := server.process.children(recursive=True)) > 2 and found)


@pytest.fixture
def store(tmp_path):
    """With an active model."""
    opened = open_store()
    train(COHORT, tmp_path / "old", QUICK)
    opened.models.activate(ADMIN, opened.models.add(ADMIN, tmp_path / "old", "Old").id, "Dr Example")
    return opened


def test_a_clinic_gets_from_its_files_to_scoring_with_its_own_model(page, dashboard, tmp_path):
    open_clinic(page, dashboard.url, write_clinic(tmp_path / "clinic", effect=2))
    page.get_by_role("link", name="Train a model").click()
    expect(page.get_by_text("with 120 trials on 3 stimuli")).to_contain_text("12 ")
    expect(page.get_by_text("No recording appears under two ids")).to_be_visible()
    page.get_by_text("Expert settings").click()
    page.get_by_role("spinbutton", name="Repeats").fill("1")
    page.get_by_role("spinbutton", name="Repeats").press("Enter")
    settle(page)
    page.get_by_role("button", name="Start training").click()
    expect(page.get_by_text(re.compile(r"Training: \d+ of 18"))).to_be_visible(timeout=TRAINING_MS)
    page.reload()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    page.get_by_role("button", name="See how it did").click(timeout=TRAINING_MS)

    counts = np.array(plotted(page, "confusion-matrix", "text"), int)
    store = open_store()
    (stored,) = store.models.all()
    model = store.models.load(stored.id)
    fused = model.evaluation.fused
    assert np.array_equal(counts, fused.confusion) and counts.sum(axis=1).tolist() == [12, 28]
    page.get_by_text(f"recognised ({counts[1, 1]})").first.click()
    settle(page)
    person = page.locator("[class*=st-key-person-][class*=True--True]").get_by_role("combobox")
    person.scroll_into_view_if_needed()
    settle(page)  # A list closes if the page is still scrolling.
    person.fill("H_")
    page.get_by_role("option").first.click()
    expect(page.get_by_text(re.compile(r"H_\d\d: where they looked"))).to_be_visible()
    expect(page.locator("[class*=st-key-chart-gaze]")).to_have_count(3)
    page.get_by_role("tab", name="Classifiers").click()
    assert plotted(page, "radar", "r")[:3] == pytest.approx(
        [counts.trace() / 40, counts[1, 1] / counts[:, 1].sum(), counts[1, 1] / 28]
    )
    approve(page, "Activate…", "Activate")
    assert store.models.all()[0].active

    newcomer = tmp_path / "newcomer.txt"
    newcomer.write_text(begaze_table("N1", simulate_cohort(1, 0, seed=9).participants[0].visits[0]), newline="")
    page.get_by_role("link", name="Analyze").click()
    page.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(newcomer)
    expect(page.locator(".st-key-heading h3")).to_have_text("N1")
    expected = analyze(read_visit([newcomer])[0], model).score.fused
    expect(page.locator(".st-key-result .number").first).to_have_text(f"{expected:.2f}")


def test_a_training_cut_short_says_why_and_leaves_no_process_and_the_old_model(page, data_dir, store):
    def check(state, reason, processes):
        expect(page.locator("[class*=st-key-job-]")).to_contain_text(re.compile(f"{state}.*{reason}", re.DOTALL))
        until(lambda: not any(map(is_alive, processes)))
        assert [(model.name, model.active) for model in store.models.all()] == [("Old", True)]

    with serve(data_dir) as server:
        page.goto(f"{server.url}/cohort")
        press(page, "Try the simulated cohort")
        page.get_by_role("link", name="Train a model").click()
        page.get_by_text("Expert settings").click()
        page.get_by_role("spinbutton", name="Repeats").fill("100")
        page.get_by_text("File these people as patients").click()
        page.get_by_role("button", name="Start training").click()
        processes = training_processes(server)
        page.get_by_role("button", name="Cancel").click()
        check("Cancelled", "Cancelled by", processes)

        page.get_by_role("button", name="Start again").click()
        processes = training_processes(server)
        server.process.children()[0].kill()
        check("Failed", "ended from outside", processes)

        page.get_by_role("button", name="Start again").click()
        processes = training_processes(server)
        server.process.kill()
    with serve(data_dir) as server:
        page.goto(f"{server.url}/train")
        check("Interrupted", "closed or restarted", processes)
        expect(page.get_by_role("button", name="Start again")).to_be_visible()
        press(page, "Dismiss")
    assert Jobs(store).all() == [] and not list(data_dir.rglob("*.pickle"))


def test_a_model_is_imported_compared_activated_rolled_back_and_exported(page, dashboard, store, tmp_path):
    train(COHORT, tmp_path / "New", QUICK.model_copy(update={"seed": 1}))
    page.goto(f"{dashboard.url}/models")
    press(page, "Import…")
    page.get_by_text("It is a folder").click()
    page.locator("input[webkitdirectory]").set_input_files(tmp_path / "New")
    expect(page.get_by_role("textbox", name="Name")).to_have_value("New")
    settle(page)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Not active")).to_be_visible()
    page.get_by_role("tab", name="Versions").click()
    expect(page.get_by_role("row").filter(has_text="(active)")).to_contain_text("Old")

    approve(page, "Activate…", "Activate")
    assert [(model.name, model.active) for model in store.models.all()] == [("New", True), ("Old", False)]
    approve(page, "Roll back…", "Roll back")
    assert [(model.name, model.active) for model in store.models.all()] == [("New", False), ("Old", True)]

    page.get_by_test_id("stPopoverButton").click()
    for label, member in [("The model itself", "manifest.json"), ("Every table and figure", "figures.html")]:
        with page.expect_download() as started:
            page.get_by_role("button", name=label).click()
        assert member in zipfile.ZipFile(io.BytesIO(started.value.path().read_bytes())).namelist()
