"""The model that ships with EyeMap."""

import streamlit as st

from eyemap_core.records.shipped import DEMO_MODEL
from eyemap_core.scoring import Model, load_model

DEMO = "demo"


@st.cache_resource(show_spinner=False)
def demo_model() -> Model:
    return load_model(DEMO_MODEL)
