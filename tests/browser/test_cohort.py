import io
from pathlib import Path

from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from eyemap_core.store import Location, open_store
from tests.browser.cohort_steps import open_clinic, press
from tests.browser.driving import settle
from tests.cohorts.clinic import write_clinic


def test_a_clinics_loose_files_become_a_study_and_stored_patients(page, dashboard, data_dir, tmp_path):
    open_clinic(page, dashboard.url, write_clinic(tmp_path / "clinic", 5, 4))
    expect(page.get_by_text("PD: 5 people")).to_be_visible()
    expect(page.get_by_text("HC: 4 people")).to_be_visible()
    expect(page.get_by_text("Has a label but no recording")).to_contain_text("H_99")

    page.get_by_role("tab", name="Compare the groups").click()
    expect(page.get_by_test_id("stPlotlyChart")).to_have_count(4)
    page.get_by_role("tab", name="Study table").click()
    settle(page)
    with page.expect_download() as download:
        press(page, "Workbook of every measure")
    book = CalamineWorkbook.from_filelike(io.BytesIO(Path(download.value.path()).read_bytes()))
    rows = book.get_sheet_by_name("By participant", load_merged_cells=False).to_python()
    assert [row[0] for row in rows[1:]] == [f"H_0{number}" for number in range(1, 10)]
    assert "Person Number" not in str(rows) and "MDS-UPDRS" in rows[0]

    press(page, "File as patients")
    expect(page.get_by_role("button", name="Filed as patients")).to_be_disabled()
    assert open_store(Location(data_dir)).patients.groups() == {"HC": 4, "PD": 5}
