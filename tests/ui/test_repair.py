from streamlit.testing.v1 import AppTest

from eyemap_core.records import Trim
from tests.ui.driving import press


def page():
    import streamlit as st

    from eyemap_ui.analyze.repair import accepted, repair
    from tests.measures.listed import measured, on_items

    def measure(corrections):
        return measured(on_items(range(20), offset_deg=2j), corrections=corrections)

    st.text(measure(accepted("visit")).quality.verdict)
    repair(measure, "visit")


def test_a_suggestion_is_previewed_accepted_and_undone():
    app = AppTest.from_function(page, default_timeout=60).run()
    assert {"**Now: record again**", "**Repaired: usable**"} <= {each.value for each in app.markdown}
    assert app.text[0].value == "record again"
    assert press(app, "Accept this repair").text[0].value == "usable"
    assert press(app, "Undo").text[0].value == "record again"


def test_a_trial_is_trimmed_by_hand():
    app = AppTest.from_function(page, default_timeout=60).run()
    app.radio[0].set_value("Keep only part of a trial").run()
    assert not app.button
    app.slider[0].set_range(1.0, 4.0).run()
    assert press(app, "Accept this repair").session_state["repair.visit"] == (Trim(0, 1000, 4000),)
