"""Running a page without a browser."""

from streamlit.testing.v1 import AppTest

from eyemap_core.records.shipped import APP


def opened(page, **state):
    app = AppTest.from_file(str(APP.parent / "pages" / f"{page}.py"), default_timeout=120)
    for key, value in state.items():
        app.session_state[key] = value
    assert not app.run().exception
    return app


def button(app, label):
    return next(each for each in app.button if each.label == label)


def press(app, label):
    assert not button(app, label).click().run().exception
    return app
