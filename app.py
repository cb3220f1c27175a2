"""EyeMap's dashboard: `streamlit run app.py`."""

from importlib.resources import files

import streamlit as st

st.logo(files("eyemap_ui").joinpath("logo.svg").read_text("utf-8"), size="large")
st.navigation(
    [
        st.Page("pages/analyze.py", title="Analyze", default=True),
        st.Page("pages/patients.py", title="Patients"),
        st.Page("pages/cohort.py", title="Cohort"),
        st.Page("pages/train.py", title="Train"),
        st.Page("pages/models.py", title="Models"),
        st.Page("pages/protocol.py", title="Protocol"),
        st.Page("pages/admin.py", title="Admin"),
    ],
    position="top",
).run()
