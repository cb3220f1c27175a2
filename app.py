"""EyeMap's dashboard: `streamlit run app.py`."""

import streamlit as st

st.navigation(
    [
        st.Page("pages/analyze.py", title="Analyze", default=True),
    ],
    position="top",
).run()
