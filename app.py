"""EyeMap's dashboard: `streamlit run app.py`."""

from eyemap_ui.navigation import declare_pages
from eyemap_ui.page import refusals

with refusals():
    declare_pages().run()
