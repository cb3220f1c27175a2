"""What a positive result would mean in this clinic."""

import streamlit as st

from eyemap_core.figures import evaluation as figures
from eyemap_core.scoring.evaluation import CHANCE, FUSED
from eyemap_core.training.evaluation.thresholds import consequences
from eyemap_ui.charts import show_chart
from eyemap_ui.text import plain

from .choice import Shown
from .display import heading
from .sections import choose_stream
from .summary import estimate_metric


def thresholds(shown: Shown) -> None:
    evaluation, case = shown.evaluation, plain(shown.evaluation.groups.case)
    if evaluation.simulated:
        st.warning(
            "These people are simulated. The figures below show how this tab works, not what your clinic would see."
        )
    key = choose_stream(evaluation, list(evaluation.results))
    left, right = st.columns(2, gap="large")
    with left:
        prevalence = st.slider(
            f"Of the people whom you test, how many belong in the {case} group?", 1, 99, 30, format="%d%%"
        )
        threshold = st.slider("Call a result positive above", 0.05, 0.95, CHANCE, 0.01)
        show_chart(figures.people_by_probability(evaluation, key, threshold, shown.names), "people")
    found = consequences(evaluation, key, threshold, prevalence / 100)
    (cleared, alarmed), (missed, caught) = found.per_thousand
    with right:
        with st.container(horizontal=True):
            estimate_metric("A positive result is right", found.positive_predictive, "The positive predictive value.")
            estimate_metric("A negative result is right", found.negative_predictive, "The negative predictive value.")
        with st.container(horizontal=True):
            estimate_metric("Sensitivity", found.sensitivity, "At this threshold.")
            estimate_metric("Specificity", found.specificity, "At this threshold.")
        st.markdown(
            f"Of 1,000 people tested, **{caught + alarmed}** would be positive, and **{alarmed}** of those would be "
            f"false alarms. Among the {cleared + missed} negative results, **{missed}** would be missed {case} cases."
        )
        st.caption(
            f"This assumes that your patients are like this cohort. EyeMap itself always decides at {CHANCE}; "
            "a threshold picked by looking at these people will do less well on new ones."
        )
    left, right = st.columns(2, gap="large")
    with left:
        heading("ROC curve", "Every threshold at once. Nearer the top left is better.")
        show_chart(figures.roc_curves(evaluation, evaluation.fused_keys if key == FUSED else [key, FUSED]), "ROC")
    with right:
        heading("Calibration", "On the diagonal, probabilities mean what they say when the groups are equally common.")
        show_chart(figures.calibration_curve(evaluation, key), "calibration")
