"""`eyemap app` from another folder. EYEMAP_TEST_COMMAND names an installed `eyemap` to try in place of this one."""

import os
import sys

from playwright.sync_api import expect

from tests.browser.driving import free_port, running, settle


def test_the_dashboard_opens_on_a_scored_sample_and_listens_on_loopback_only(page, data_dir):
    installed, port = os.environ.get("EYEMAP_TEST_COMMAND"), free_port()
    command = [installed] if installed else [sys.executable, "-m", "eyemap_core"]
    with running([*command, "app", "--port", str(port)], data_dir, port) as server:
        page.goto(server.url)
        expect(page.locator(".st-key-result .number")).to_have_count(4)
        for title in ("Patients", "Cohort", "Train", "Models", "Protocol", "Admin"):
            page.get_by_role("link", name=title).first.click()
            expect(page).to_have_title(f"{title} · EyeMap")
            settle(page)
        listening = {each.laddr.ip for each in server.process.net_connections() if each.status == "LISTEN"}
    assert listening == {"127.0.0.1"}


def test_the_preloaded_plotly_is_the_one_that_draws(page, dashboard):
    fetched = []
    page.on("response", lambda response: fetched.append(response))
    page.goto(dashboard.url)
    expect(page.locator(".st-key-chart-overlay .scatterlayer .trace").first).to_be_visible()
    (plotly,) = (each for each in fetched if "PlotlyChart" in each.url)
    assert plotly.ok
    assert page.locator("#preload").text_content() == f"import('.{plotly.url.removeprefix(dashboard.url)}');"
