import os

import pytest
from playwright.sync_api import Error

from tests.browser.driving import chromium, new_page, serve


@pytest.fixture(scope="module")
def browser():
    try:
        with chromium() as launched:
            yield launched
    except Error:
        if os.environ.get("CI"):
            raise
        pytest.skip("no Chromium: install it, or run `playwright install chromium`")


@pytest.fixture
def page(browser):
    opened = new_page(browser)
    yield opened
    opened.context.close()


@pytest.fixture
def dashboard(data_dir):
    with serve(data_dir) as server:
        yield server
