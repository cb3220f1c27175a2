"""The clinic's screens and stimuli."""

import streamlit as st

from eyemap_ui.page import open_page, refusals
from eyemap_ui.protocol.choosing import choose_protocol, out_of_date_notice
from eyemap_ui.protocol.screen import screen_summary
from eyemap_ui.protocol.stimuli import stimulus_gallery

user = open_page("Protocol")
st.header("Protocol", anchor=False)

with refusals():
    editing = choose_protocol(user)
    if editing is None:
        st.info("A protocol is your screen and the pictures shown on it. Start one to get trails that fit your screen.")
        st.stop()
    with st.container():
        out_of_date_notice(editing)
    left, right = st.columns([1, 3.4], gap="large")
    with left:
        screen_summary(editing)
    with right:
        stimulus_gallery(editing)
