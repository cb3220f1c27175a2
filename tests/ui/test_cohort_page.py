"""The Cohort page's questions and states, without a browser."""

from eyemap_core.store import Location, open_store
from eyemap_ui.cohort.draft import Draft
from tests.fuzz.mutations import zipped
from tests.readers.exports import table
from tests.ui.driving import opened, press

SCREEN = b"[screen]\nwidth_px = 1280\nheight_px = 1024\n"


def with_files(files):
    return opened("cohort", **{"cohort.draft": Draft("*Ours*", files)})


def choice(page, label):
    return next(each for each in page.selectbox if each.label == label)


def test_an_unclear_table_is_confirmed_once_and_can_be_corrected(data_dir):
    rows = [(4 * at, 300 + 200 * (at // 60 % 2), 200 + at % 2) for at in range(1500)]
    files = {"P1.csv": table("", rows).encode(), "protocol.toml": SCREEN}
    page = with_files(files)
    assert "Our guess" in str([each.value for each in page.markdown])
    assert choice(page, "Time is in").value == "ms"
    choice(page, "Time is in").select("s")
    press(page, "Confirm these columns")
    assert "time steps" in page.error[0].value and not page.tabs
    choice(page, "Time is in").select("ms")
    press(page, "Confirm these columns")
    assert page.session_state["cohort.chosen"].mapping.x == "column 2"

    again = with_files(files)
    assert again.tabs and "no label sheet" in again.info[0].value
    again.session_state[f"cohort.tab.{again.session_state['cohort.draft'].key}"] = "Stimuli and screen"
    press(again.run(), "Change the columns")
    assert choice(again, "Gaze x (or left eye x)").value == "column 2"
    assert open_store(Location(data_dir)).patients.groups() == {}


def test_an_upload_without_recordings_says_so_and_can_be_left():
    page = with_files({"a.zip": zipped({"participants.csv": "participant,group\n1,PD\n"})})
    assert "no recordings" in page.error[0].value
    press(page, "Open another cohort")
    assert page.subheader[0].value == "Open a cohort"
