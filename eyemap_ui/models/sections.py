"""The tabs of the Models page."""

import streamlit as st

from eyemap_core.figures import evaluation as figures
from eyemap_core.records import User
from eyemap_core.scoring.evaluation import FUSED, Evaluation
from eyemap_core.store import Store
from eyemap_core.training.evaluation import tables
from eyemap_ui.charts import show_chart

from .choice import Shown
from .display import heading, table
from .people import choose_person, person_gaze

MATRICES_IN_A_ROW = 4


def choose_stream(evaluation: Evaluation, keys: list[str]) -> str:
    """The choice is kept from tab to tab."""
    last = st.session_state.get("models.stream")
    key = st.selectbox(
        "Stream",
        keys,
        keys.index(last) if last in keys else 0,
        lambda key: evaluation.results[key].title,
        key=f"models.stream.{keys}",
        width=340,
        label_visibility="collapsed",
    )
    st.session_state["models.stream"] = key
    return key


def decisions(user: User, store: Store, shown: Shown) -> None:
    evaluation, groups = shown.evaluation, shown.evaluation.groups
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        key = choose_stream(evaluation, list(evaluation.results))
        normalised = st.toggle("As shares of each group")
        every = st.toggle("Every classifier")
    matrix, people, bars = st.columns(3, gap="large")
    with matrix:
        heading("Confusion matrix", "Each person is counted once.")
        show_chart(figures.confusion_matrix(evaluation.results[key], groups, normalised), "confusion matrix")
    with people:
        person = choose_person(shown, key)
    with bars:
        heading("Precision, recall and F1", "For each group, with 95% intervals.")
        show_chart(figures.class_bars(evaluation.results[key], groups), "by group")
    if person:
        person_gaze(user, store, shown, person)
    for place, result in enumerate(evaluation.results.values() if every else []):
        if place % MATRICES_IN_A_ROW == 0:
            row = st.columns(MATRICES_IN_A_ROW)
        with row[place % MATRICES_IN_A_ROW]:
            heading(result.title)
            show_chart(figures.confusion_matrix(result, groups, normalised, 220), f"confusion matrix {place + 1}")


def classifiers(evaluation: Evaluation) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        heading("Radar plot", f"Precision, recall and F1 are for the {evaluation.groups.case} group.")
        keys = evaluation.fused_keys
        if len(keys) < len(evaluation.results):
            keys = st.multiselect(
                "Streams",
                list(evaluation.results),
                keys,
                lambda key: evaluation.results[key].title,
                label_visibility="collapsed",
            )
        show_chart(figures.radar(evaluation, keys), "radar")
        heading("F1 of every classifier", "With unequal groups, calling everyone a case already scores well.")
        show_chart(figures.f1_by_classifier(evaluation), "F1 by classifier")
    with right:
        heading("F1 by view", "With 95% intervals.")
        show_chart(figures.f1_by_view(evaluation), "F1 by view")
        heading("The best classifier on each view", "Picked after the fact, so it looks a little better than it is.")
        table(tables.best_per_view(evaluation), "best per view")
    heading("Every pairing", "Brackets hold 95% intervals.")
    table(tables.pairings(evaluation), "pairings")


def checks(evaluation: Evaluation) -> None:
    heading(
        "Does the model beat something simpler?", "The difference in AUC is on the same people, with its 95% interval."
    )
    table(tables.baselines(evaluation), "baselines")
    heading("Results by age, sex and site", "Small subgroups give wide intervals.")
    result = evaluation.results[choose_stream(evaluation, list(evaluation.results))]
    if result.subgroups:
        table(tables.subgroups(result, evaluation.groups), "subgroups")
    else:
        st.info("Add age, sex or site columns to the label sheet and train again to see these.")
    heading("Every figure", "The Brier score is the mean squared error of the probability: lower is better.")
    table(tables.overview(evaluation), "results")


def training(evaluation: Evaluation) -> None:
    keys = [key for key in evaluation.results if key in evaluation.curves or key in evaluation.searches]
    key = choose_stream(evaluation, keys) if keys else FUSED
    if curve := evaluation.curves.get(key):
        left, right = st.columns(2, gap="large")
        with left:
            heading("Loss", "A wide gap between the lines means learning by heart.")
            show_chart(figures.training_curves(curve, "loss"), "loss")
        with right:
            heading("Accuracy", "Held-out people are few, so their line is rough.")
            show_chart(figures.training_curves(curve, "accuracy"), "accuracy")
    search = evaluation.searches.get(key)
    if search is None:
        st.info("This classifier was not tuned. Choose tuning on the Train page to see which settings matter.")
        return
    left, right = st.columns(2, gap="large")
    with left:
        heading("Which settings mattered", f"{search.method}, {len(search.trials)} trials.")
        if search.importance:
            show_chart(figures.importance_bars(search), "importance")
        else:
            st.info("Every trial did equally well.")
    with right:
        with st.container(horizontal=True):
            heading("Each trial's result", "Measured among the training people only.")
            parameter = st.selectbox("Setting", search.parameters, label_visibility="collapsed", width=200)
        show_chart(figures.slice_plot(search, parameter), "slice")


def card(shown: Shown) -> None:
    """An imported card may have been edited, and a picture in it would be fetched from another host."""
    text = shown.card.replace("![", "! [").removeprefix("# Model card")
    st.markdown(text.replace("\n## ", "\n#### "), anchors=False)
