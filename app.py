"""EyeMap's dashboard: `streamlit run app.py`."""

import streamlit as st

st.navigation(
    [
        st.Page("pages/analyze.py", title="Analyze", default=True),
        st.Page("pages/patients.py", title="Patients"),
        st.Page("pages/protocol.py", title="Protocol"),
        st.Page("pages/admin.py", title="Admin"),
    ],
    position="top",
).run()
