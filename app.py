"""EyeMap's dashboard: `streamlit run app.py`."""

from eyemap_ui.navigation import declare_pages

declare_pages().run()
