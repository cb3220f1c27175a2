import csv
import io
import json
import re
from dataclasses import replace
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from eyemap_core.cohorts.simulator import SCREEN, smi_text, write_visit
from eyemap_core.measures import MEASURES, aoi
from eyemap_core.readers import read_visit
from eyemap_core.records.shipped import DEMO_MODEL
from eyemap_core.reports.wording import probability
from eyemap_core.scoring import analyze, load_model
from tests.browser.analyze_steps import analysis_of, download, heading, open_tab, pdf_text, simulated, upload
from tests.browser.driving import new_page, serve, settle


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("analyze") / "data") as running:
        yield running


@pytest.fixture
def opened(page, server):
    """Every test here also shows that the browser asks no other host for anything."""
    hosts = set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url.removeprefix("blob:")).hostname))
    page.goto(server.url)
    expect(heading(page)).to_have_text("SIM-case")
    settle(page)
    yield page
    assert hosts - {None} == {"127.0.0.1"}


def traces(page, chart):
    plot = page.locator(f".st-key-chart-{chart} .js-plotly-plot")
    plot.locator(".main-svg").first.wait_for()
    return plot.evaluate("""plot => plot._fullData.map(trace => ({
        name: trace.name, type: trace.type, x: Array.from(trace.x ?? []), y: Array.from(trace.y ?? []),
        z: Array.from(trace.z ?? [], row => Array.from(row))}))""")


def expect_probabilities(page, score):
    numbers = [
        probability(value)
        for value in (score.fused, *(stream.probability for stream in score.streams if stream.weight))
    ]
    expect(page.locator(".st-key-result .number")).to_have_text(numbers)


def test_a_simulated_visit_shows_its_overlays_probabilities_and_replay(opened, tmp_path):
    path = write_visit(simulated("SIM-raw", 2, rate_hz=1250), tmp_path)
    analysis = analysis_of(path)
    upload(opened, path, shows="SIM-raw")
    expect_probabilities(opened, analysis.score)
    expect(opened.locator(".st-key-result")).to_contain_text("Resembles this cohort's PD group")
    assert traces(opened, "fusion")[-1]["y"] == pytest.approx([1 - analysis.score.fused, analysis.score.fused])
    for part in (".st-key-result", ".st-key-chart-overlay"):
        expect(opened.locator(part)).to_be_in_viewport(ratio=1)

    letters = analysis.measured.trials[1]
    opened.get_by_text("Letters", exact=True).first.click()
    settle(opened)
    opened.locator(".st-key-analyze-layers").get_by_text("AOI grid").click()
    expect(opened.locator(".st-key-chart-overlay .hm")).to_have_count(2)
    drawn = traces(opened, "overlay")
    cells, heat = (np.array(trace["z"]) for trace in drawn if trace["type"] == "heatmap")
    assert cells == pytest.approx(aoi.grid(letters).dwell_ms / 1000, abs=1e-4)
    assert heat.max() >= letters.events.fixations.duration_ms.max() / 1000
    assert drawn[-1]["x"] == pytest.approx(letters.events.fixations.x_px, abs=0.01)
    expect_probabilities(opened, analysis.score)

    open_tab(opened, "Replay")
    sent = []
    opened.on("request", lambda request: sent.append(request.url))
    expect(opened.locator("#clock")).to_have_text(re.compile(r"^[1-9]\.\d of"))
    opened.locator("#play").click()
    first = analysis.measured.trials[0].events.fixations[10:11]
    opened.locator("#seek").fill(str(round(first.start_ms[0] + first.duration_ms[0] / 2)))
    dot = opened.locator("#scene").evaluate(
        "(canvas, [x, y]) => [...canvas.getContext('2d').getImageData(x, y, 1, 1).data]", [first.x_px[0], first.y_px[0]]
    )
    assert dot == [213, 94, 0, 255]
    assert not [url for url in sent if url.startswith("http")]


def test_a_real_recording_is_drawn_but_scored_only_as_a_demonstration(opened, tmp_path):
    text = smi_text(simulated("P*7*", 4, rate_hz=250), SCREEN).replace(b"## Simulated:\tEyeMap\n", b"")
    (tmp_path / "visit.txt").write_bytes(text)
    (tmp_path / "empty.csv").touch()
    upload(opened, tmp_path / "visit.txt", tmp_path / "empty.csv", shows="P*7*")
    expect(opened.get_by_test_id("stAlert")).to_contain_text(re.compile("empty.csv.*empty"))
    expect(opened.locator(".st-key-result")).to_contain_text(re.compile("Not scored.*simulated people", re.DOTALL))
    assert [traces(opened, f"{view}-0")[0]["type"] for view in ("heatmap", "scanpath", "aoi")] == [
        "heatmap",
        "scatter",
        "heatmap",
    ]
    opened.get_by_role("button", name="as a demonstration").click()
    expect(opened.locator(".st-key-result")).to_contain_text("Demonstration only")
    expect(opened.locator(".st-key-result .number")).to_have_count(4)
    expect(opened.get_by_role("button", name="Save visit").first).to_be_disabled()

    upload(opened, tmp_path / "empty.csv")
    expect(opened.locator(".st-key-result")).to_have_count(0)
    expect(opened.get_by_test_id("stAlert")).to_have_text([re.compile("empty.csv is empty")])


def test_a_table_without_a_screen_asks_for_it_and_marks_what_is_assumed(opened, tmp_path):
    rows = [f"T1,page,{300 * at},250,{100 + 20 * at},{200 + 90 * (at % 4)}" for at in range(30)]
    (tmp_path / "t.csv").write_text("\n".join(["participant,stimulus,start_ms,duration_ms,x_px,y_px", *rows]))
    upload(opened, tmp_path / "t.csv")
    main = opened.get_by_test_id("stMain")
    main.get_by_label("Width (pixels)").fill("800")
    main.get_by_label("Height (pixels)").fill("600")
    main.get_by_role("button", name="Use this screen").click()
    expect(heading(opened)).to_have_text("T1")
    expect(opened.locator(".st-key-quality")).to_contain_text("viewing distance 650 mm")


def save(page, date):
    page.get_by_role("button", name="Save visit").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_text(re.compile("New patient|Existing patient")).wait_for()
    dialog.get_by_role("spinbutton", name="year").click()
    page.keyboard.type(date)
    dialog.get_by_label("Notes").click()
    settle(page)
    dialog.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".st-key-heading")).to_contain_text("Saved")
    settle(page)


def test_two_saved_visits_give_a_trend_and_a_report_that_agrees_with_the_page(opened, tmp_path):
    paths = [write_visit(simulated("SIM-twice", seed), tmp_path / str(seed)) for seed in (6, 8)]
    analyses = [analysis_of(path) for path in paths]
    for path, analysis, date in zip(paths, analyses, ("20240305", "20250306"), strict=True):
        upload(opened, path)
        expect_probabilities(opened, analysis.score)
        save(opened, date)
    open_tab(opened, "Over time")
    (line,) = traces(opened, "trend-score")
    assert line["x"] == ["2024-03-05", "2025-03-06"]
    assert line["y"] == pytest.approx([each.score.fused for each in analyses])

    open_tab(opened, "Measures")
    on_page = [row.split("\t") for row in opened.locator("table.measures tr").all_inner_texts()[2:]]
    open_tab(opened, "Report")
    opened.get_by_label("Your name").fill("Dr Ærø")
    opened.get_by_role("button", name="Sign the report").click()
    pdf = pdf_text(download(opened, "Report signed by"))
    result = json.loads(download(opened, "JSON"))
    rows = list(csv.DictReader(io.StringIO(download(opened, "CSV").decode("utf-8-sig"))))
    table = {(row["trial"], row["key"]): float(row["value"] or "nan") for row in rows if row["key"] != "quality"}
    shown = opened.locator(".st-key-result .number").all_inner_texts()
    probabilities = {"fused": result["score"]["fused"]} | {
        each["view"]: each["probability"] for each in result["score"]["streams"] if each["weight"]
    }
    for (key, value), text in zip(probabilities.items(), shown, strict=True):
        assert (table["", key], probability(value)) == (value, text)
        assert re.search(rf"(?i){key}[^.]* {text}", pdf)
    headlines = [each for each in MEASURES.values() if each.headline]
    for measure, (title, *cells) in zip(headlines, on_page, strict=True):
        assert f"{title} {cells[0]}" in pdf
        for trial, part, cell in zip(("", "1", "2", "3"), [result, *result["trials"]], cells, strict=True):
            value = np.float64(part["measures"][measure.key])
            assert (measure.format(value), value) == (cell, pytest.approx(table[trial, measure.key], nan_ok=True))
    assert "Signed by Dr Ærø" in pdf

    opened.get_by_label("Comment").fill("Seen again.")
    opened.get_by_role("button", name="Sign an amendment").click()
    assert "Seen again." in pdf_text(download(opened, "Amendment 1 signed by"))
    assert pdf_text(download(opened, "Report signed by")) == pdf


def test_two_browsers_at_once_each_get_their_own_result(opened, browser, server, tmp_path):
    other = new_page(browser)
    other.goto(server.url)
    expect(heading(other)).to_have_text("SIM-case")
    visits = [simulated("SIM-one", 10), simulated("SIM-two", 11)]
    paths = [write_visit(visit, tmp_path / visit.participant) for visit in visits]
    paths = [path.rename(path.with_name("same name.csv")) for path in paths]
    for page, path in zip((opened, other), paths, strict=True):
        page.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(path)
    for page, path, visit in zip((opened, other), paths, visits, strict=True):
        expect(heading(page)).to_have_text(visit.participant)
        expect_probabilities(page, analysis_of(path).score)
    other.context.close()


def test_a_trial_can_be_ignored(opened, tmp_path):
    path = write_visit(simulated("SIM-practice", 12), tmp_path)
    upload(opened, path, shows="SIM-practice")
    opened.get_by_text("Trials and stimuli").click()
    opened.get_by_role("button", name="Use these trials").hover()  # A list closes if the sidebar moves under it.
    settle(opened)
    opened.get_by_role("combobox", name="Trial 1").fill("Ignore")
    opened.get_by_role("option", name="Ignore this trial").click()
    opened.get_by_role("button", name="Use these trials").click()
    expect(opened.locator(".st-key-heading")).to_contain_text("2 trials")
    visit = read_visit([path])[0]
    expect_probabilities(opened, analyze(replace(visit, trials=visit.trials[1:]), load_model(DEMO_MODEL)).score)
