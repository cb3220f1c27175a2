"""The Cohort page's questions and states, without a browser."""

import io
import zipfile

from streamlit.testing.v1 import AppTest

from eyemap_core.records.shipped import APP
from eyemap_core.store import Location, open_store
from eyemap_ui.cohort.draft import Draft
from tests.readers.exports import table

SCREEN = b"[screen]\nwidth_px = 1280\nheight_px = 1024\n"


def opened(files):
    page = AppTest.from_file(str(APP.parent / "pages" / "cohort.py"), default_timeout=30)
    page.session_state["cohort.draft"] = Draft("*Ours*", files)
    page.run()
    assert not page.exception
    return page


def press(page, label):
    next(button for button in page.button if button.label == label).click().run()
    assert not page.exception


def choice(page, label):
    return next(each for each in page.selectbox if each.label == label)


def test_an_unclear_table_is_confirmed_once_and_can_be_corrected(data_dir):
    rows = [(4 * at, 300 + 200 * (at // 60 % 2), 200 + at % 2) for at in range(1500)]
    files = {"P1.csv": table("", rows).encode(), "protocol.toml": SCREEN}
    page = opened(files)
    assert "Our guess" in str([each.value for each in page.markdown])
    assert choice(page, "Time is in").value == "ms"
    choice(page, "Time is in").select("s")
    press(page, "Confirm these columns")
    assert "time steps" in page.error[0].value and not page.tabs
    choice(page, "Time is in").select("ms")
    press(page, "Confirm these columns")
    assert page.session_state["cohort.chosen"].mapping.x == "column 2"

    again = opened(files)
    assert again.tabs and "no label sheet" in again.info[0].value
    again.session_state[f"cohort.tab.{again.session_state['cohort.draft'].key}"] = "Stimuli and screen"
    press(again.run(), "Change the columns")
    assert choice(again, "Gaze x (or left eye x)").value == "column 2"
    assert open_store(Location(data_dir)).patients.groups() == {}


def test_an_upload_without_recordings_says_so_and_can_be_left():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as content:
        content.writestr("participants.csv", "participant,group\n1,PD\n")
    page = opened({"a.zip": archive.getvalue()})
    assert "no recordings" in page.error[0].value
    press(page, "Open another cohort")
    assert page.subheader[0].value == "Open a cohort"
