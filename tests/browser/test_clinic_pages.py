"""The Patients, Protocol and Admin pages, on one server."""

import io
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from eyemap_core.store import Location, VisitDetails, open_store
from eyemap_core.store.protocol_archive import imported_protocol
from tests.browser.driving import serve, settle
from tests.store.clinic import NURSE, files_of, places_holding, save

MARKUP = "**P7** <i>x</i> [a](b) :red[c] $d$"


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clinic") / "data"
    store = open_store(Location(folder))
    with serve(folder) as server:
        yield store, server.url


def press(within, name):
    within.get_by_role("button", name=name).last.click()


def finish(page, name):
    settle(page)
    press(page.get_by_role("dialog"), name)
    expect(page.get_by_role("dialog")).to_have_count(0)
    settle(page)


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name)
    return Path(download.value.path()).read_bytes()


def test_a_patient_is_found_edited_and_erased_and_a_backup_restored(page, clinic):
    store, url = clinic
    visit, dialog = save(store, MARKUP, 1), page.get_by_role("dialog")
    save(store, "P8", 2)
    page.goto(f"{url}/admin")
    press(page, "Back up now")
    expect(page.get_by_text("Backed up to")).to_be_visible()

    page.goto(f"{url}/patients")
    page.get_by_placeholder("Search by id").fill("p7")
    expect(page.get_by_text("1 patient found")).to_be_visible()
    press(page, "P7")
    expect(page.get_by_role("heading", level=3)).to_have_text(MARKUP.replace(":", ":\u2060"))
    page.get_by_text("Results, reports and files").click()
    assert [downloaded(page, "kB")] == list(files_of(MARKUP, 1).values())

    page.get_by_role("button", name="Edit", exact=True).click()
    dialog.get_by_label("Notes").fill("typed in this tab")
    store.visits.edit(NURSE, visit, VisitDetails(notes="![saved](first)"))
    press(dialog, "Save")
    expect(dialog.get_by_role("alert")).to_contain_text("Someone else changed")
    settle(page)
    press(dialog, "Close")
    expect(dialog).to_have_count(0)
    settle(page)

    press(page, "Change label")
    settle(page)
    dialog.get_by_role("combobox", name="Group").fill("PD")
    page.keyboard.press("Enter")
    finish(page, "Save")
    assert store.patients.get(visit.patient).group == "PD"
    expect(page.get_by_text("![saved](first)")).to_be_visible()

    press(page, "Erase")
    dialog.get_by_role("textbox").fill(MARKUP)
    finish(page, "Erase for good")
    expect(page.get_by_role("alert")).to_contain_text(store.backups.all()[0].path.name)
    assert places_holding(store, MARKUP.encode()) == []
    assert page.url == f"{url}/patients"

    save(store, "since the backup", 4)
    page.goto(f"{url}/admin")
    page.get_by_role("combobox", name="Backup").click()
    page.get_by_role("option", name="2 patients").click()
    press(page, "Restore…")
    finish(page, "Restore now")
    expect(page.get_by_text("Restored. Patients: 1.")).to_be_visible()
    assert [each.patient.details.pseudonym for each in store.patients.search()] == ["P8"]


def test_targets_are_marked_on_an_own_picture_and_results_analysed_again(page, clinic):
    store, url = clinic
    visit, dialog, picture = save(store, "P9", 3), page.get_by_role("dialog"), io.BytesIO()
    Image.new("L", (500, 500), 200).save(picture, "PNG")
    page.goto(f"{url}/protocol")
    press(page, "Add stimuli")
    upload = {"name": "Page.png", "mimeType": "image/png", "buffer": picture.getvalue()}
    dialog.locator("input[type=file]").set_input_files(upload)
    finish(page, "Save")

    press(page, "Targets")
    expect(dialog.locator("#dots circle").first).to_be_visible()
    settle(page)
    image = dialog.locator("svg image")
    side = image.bounding_box()["width"]
    for across, down in ((0.25, 0.25), (0.75, 0.5), (0.1, 0.1)):
        image.click(position={"x": across * side, "y": down * side})
    press(dialog, "Undo the last")
    finish(page, "Save")
    (stimulus,) = imported_protocol(downloaded(page, "Export")).stimuli
    assert [(target.label, target.x_px, target.y_px) for target in stimulus.targets] == [
        ("1", pytest.approx(384, abs=4), pytest.approx(256, abs=4)),
        ("2", pytest.approx(896, abs=4), pytest.approx(512, abs=4)),
    ]

    assert store.results.of(visit.key)[0].out_of_date
    press(page, "Analyse them again")
    expect(page.get_by_text("Out of date")).to_have_count(0)
    assert store.protocols.get(store.results.of(visit.key)[0].version).number == 3
