"""How good a model is, in a few numbers and sentences."""

import streamlit as st

from eyemap_core.figures import evaluation as figures
from eyemap_core.records import Estimate
from eyemap_core.scoring.evaluation import Evaluation
from eyemap_ui.charts import show_chart
from eyemap_ui.text import plain


def estimate_metric(label: str, estimate: Estimate | None, meaning: str, form: str = ".0%") -> None:
    if estimate is None:
        st.metric(label, "Nobody", help="At this threshold nobody in the cohort gets that result.")
        return
    span = f"likely {estimate.low:{form}} to {estimate.high:{form}}"
    explained = f"{meaning} The likely range is a 95% interval."
    st.metric(label, f"{estimate.value:{form}}", span, delta_color="off", delta_arrow="off", help=explained)


def summary(evaluation: Evaluation) -> None:
    fused, (control, case) = evaluation.fused, map(plain, (evaluation.groups.control, evaluation.groups.case))
    words, picture = st.columns([11, 9], gap="large")
    with words:
        with st.container(horizontal=True):
            ranked = f"How often a person in the {case} group scores above one in the {control} group."
            estimate_metric("Separation (AUC)", fused.auc, ranked, ".2f")
            estimate_metric("Sensitivity", fused.sensitivity, f"The share of the {case} group that was recognised.")
            estimate_metric("Specificity", fused.specificity, f"The share of the {control} group that was recognised.")
        st.markdown("\n".join(f"- {plain(finding)}" for finding in evaluation.findings))
    with picture:
        show_chart(figures.auc_intervals(evaluation), "AUC")
        st.caption(plain(f"{evaluation.scheme}: nobody is scored by a model that saw them."))
