"""What only a browser shows of a bad day: double clicks, half-drawn pages, and parts of a page that run alone."""

import re

import pytest
from playwright.sync_api import expect

from eyemap_core.cohorts.simulator import write_visit
from eyemap_core.reports.wording import probability
from eyemap_core.store import Location, PatientDetails, open_store
from tests.browser.analyze_steps import analysis_of, download, heading, open_tab, pdf_text, simulated, upload
from tests.browser.driving import serve, settle
from tests.store.clinic import ADMIN

WATCH = """() => {
    window.seen = new Set();
    const text = selector => document.querySelector(selector)?.textContent;
    new MutationObserver(() => seen.add([text('.st-key-heading h3'), text('.st-key-result .number')].join()))
        .observe(document.body, {subtree: true, childList: true, characterData: true});
}"""
TWO_TABS = """async ([first, second, delayMs]) => {
    const click = name => [...document.querySelectorAll('[role=tab]')].find(tab => tab.textContent == name).click();
    click(first);
    await new Promise(done => setTimeout(done, delayMs));
    click(second);
}"""


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bad day") / "data"
    store = open_store(Location(folder))
    with serve(folder, "--server.maxUploadSize=2") as server:
        yield store, server.url


def slow_double_click(page, name):
    """The second half comes when the page has answered the first."""
    page.get_by_role("button", name=name).last.click()
    settle(page)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    settle(page)


def held_upload_bytes(page, url):
    metrics = page.request.get(f"{url}/_stcore/metrics?families=cache_memory_bytes").text()
    return sum(map(int, re.findall(r'UploadedFileManager".* (\d+)', metrics)))


def test_nothing_of_one_patient_stays_under_the_next_and_nothing_typed_is_lost(page, clinic, tmp_path):
    store, url = clinic
    paths = {name: write_visit(simulated(name, seed), tmp_path) for name, seed in (("SIM-A", 2), ("SIM-B", 3))}
    scores = {name: probability(analysis_of(path).score.fused) for name, path in paths.items()}
    page.goto(url)
    upload(page, paths["SIM-A"], shows="SIM-A")
    open_tab(page, "Report")
    page.get_by_label("Comment").fill("About A.")
    assert "About A." in pdf_text(download(page, "Draft report"))

    page.evaluate(WATCH)
    upload(page, paths["SIM-B"], shows="SIM-B")
    seen = page.evaluate("[...seen]")
    assert f"SIM-B,{scores['SIM-B']}" in seen and f"SIM-B,{scores['SIM-A']}" not in seen
    assert held_upload_bytes(page, url) == 0
    open_tab(page, "Report")
    expect(page.get_by_label("Comment")).to_have_value("")
    page.get_by_label("Comment").fill("About B.")
    open_tab(page, "Measures")
    slow_double_click(page, "Save visit")
    page.get_by_role("dialog").get_by_role("button", name="Save", exact=True).dblclick()
    expect(page.locator(".st-key-heading")).to_contain_text("Saved")
    settle(page)
    open_tab(page, "Report")
    expect(page.get_by_label("Comment")).to_have_value("About B.")

    (visit,) = store.visits.of(store.patients.named("SIM-B", True).key)
    right = store.visits.move(ADMIN, visit, PatientDetails("SIM-right"))
    open_tab(page, "Measures")
    expect(heading(page)).to_have_text("SIM-right")
    store.erasure.erase(ADMIN, right)
    open_tab(page, "Report")
    expect(page.get_by_test_id("stAlert")).to_have_text([re.compile("has been erased")])
    expect(page.locator(".st-key-result")).to_have_count(0)


def test_a_double_click_backs_up_once_and_files_with_one_too_large_are_all_refused(page, clinic, tmp_path):
    store, url = clinic
    page.goto(f"{url}/admin")
    slow_double_click(page, "Back up now")
    expect(page.get_by_text("Backed up to")).to_be_visible()
    assert len(store.backups.all()) == 1

    page.get_by_role("link", name="Analyze").click()
    expect(heading(page)).to_have_text("SIM-case")
    (large := tmp_path / "large.csv").write_bytes(bytes(3_000_000))
    said = []
    page.on("dialog", lambda dialog: (said.append(dialog.message), dialog.accept()))
    upload(page, write_visit(simulated("SIM-part", 4), tmp_path), large)
    dropped = page.evaluate_handle(
        "() => { const d = new DataTransfer(); d.items.add(new File([new Uint8Array(3e6)], 'large.csv')); return d }"
    )
    page.get_by_test_id("stFileUploaderDropzone").dispatch_event("drop", {"dataTransfer": dropped})
    assert [each.partition(", so")[0] for each in said] == ["large.csv has 3 MB, and the limit is 2 MB"] * 2
    expect(heading(page)).to_have_text("SIM-case")


def test_of_two_quick_clicks_on_tabs_the_second_wins(page, clinic):
    page.goto(clinic[1])
    expect(heading(page)).to_have_text("SIM-case")
    for delay_ms in range(20, 100, 10):
        open_tab(page, "Decision")
        expect(page.locator("table.measures")).to_have_count(0)
        page.evaluate(TWO_TABS, ["Side by side", "Measures", delay_ms])
        settle(page)
        expect(page.locator("table.measures")).to_be_visible()
    page.get_by_role("tab", name="Measures").press("ArrowRight")
    page.wait_for_timeout(1000)
    expect(page.get_by_role("tab", selected=True)).to_have_text("Against controls")
