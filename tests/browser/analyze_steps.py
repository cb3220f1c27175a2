"""Walking the Analyze page as a user would."""

import io

import numpy as np
from playwright.sync_api import expect
from pypdf import PdfReader

from eyemap_core.cohorts.simulator import draw_person, simulate_visit
from eyemap_core.readers import read_visit
from eyemap_core.records.shipped import DEMO_MODEL
from eyemap_core.scoring import analyze, load_model
from tests.browser.driving import settle


def simulated(name, seed, rate_hz=None):
    rng = np.random.default_rng(seed)
    return simulate_visit(name, draw_person(rng, seed % 2 == 0, effect=2), rng, rate_hz=rate_hz)


def analysis_of(path):
    return analyze(read_visit([path])[0], load_model(DEMO_MODEL))


def heading(page):
    return page.locator(".st-key-heading h3")


def upload(page, *paths, shows=None):
    page.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(paths)
    if shows:
        expect(heading(page)).to_have_text(shows)
    settle(page)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def download(page, label):
    if "signed" not in label:
        page.get_by_role("button", name="Draft report and data").click()
    with page.expect_download() as started:
        page.get_by_test_id("stDownloadButton").get_by_role("button", name=label).click()
    content = started.value.path().read_bytes()
    page.keyboard.press("Escape")
    settle(page)
    return content


def pdf_text(content):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(io.BytesIO(content)).pages).split())
