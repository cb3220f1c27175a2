"""The floor for any Streamlit page: a button and a word."""

import streamlit as st

st.text("Pressed" if st.button("Press") else "Ready")
