"""EyeMap's dashboard: `streamlit run app.py`."""

from eyemap_ui.charts import fetching_plotly
from eyemap_ui.navigation import declare_pages

page = declare_pages()
with fetching_plotly(page.title == "Analyze"):
    page.run()
