"""EyeMap's dashboard: `streamlit run app.py`."""

from eyemap_ui.navigation import declare_pages
from eyemap_ui.page import refusals
from eyemap_ui.preload import preload_plotly

page = declare_pages()
if page.title == "Analyze":
    preload_plotly()
with refusals():
    page.run()
