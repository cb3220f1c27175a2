"""The clinic's patients and their visits."""

import streamlit as st

from eyemap_ui.page import open_page, place_for, refusals, the_store
from eyemap_ui.patients.erasure import erasure_notice
from eyemap_ui.patients.record import patient_record
from eyemap_ui.patients.search import choose_patient

user = open_page("Patients")
st.header("Patients", anchor=False)
with st.container():
    erasure_notice()

with refusals():
    if not (the_store().patients.count() or the_store().patients.count(simulated=True)):
        st.info("No patients yet. Upload a recording on the Analyze page and save it, or file a whole cohort.")
        st.stop()
    left, right = st.columns([1, 2.4], gap="large")
    with left:
        patient = choose_patient()
    with right, place_for(patient.key if patient else ""):
        if patient:
            patient_record(user, patient)
        else:
            st.info("Choose a patient to see their visits.")
