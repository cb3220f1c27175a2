"""Choosing what to train."""

from collections.abc import Sequence
from typing import Any

import streamlit as st
from pydantic import ValidationError

from eyemap_core.records import VIEW_TITLES, VIEWS, View
from eyemap_core.training import CLASSIFIERS, PRESETS, Pairing, TrainingSettings
from eyemap_core.training.pairings import ClassifierName
from eyemap_ui.forms import typed_path

CHOICES = {
    "standard": "The paper's best three classifiers, averaged. Start here.",
    "compare": "The same three, and beside them every pairing that the paper names. Slow.",
    "thorough": "Chooses and tunes a classifier for each view. Slow.",
    "custom": "Your own classifiers, tuning and weights.",
}
TUNING = {"none": "None", "grid": "Grid search", "tpe": "Optuna TPE"}
SCHEMES = {"cross-validation": "Repeated cross-validation", "paper": "The paper's three 80/20 runs"}
STANDARD = PRESETS["standard"]
IMAGENET = {"vgg16", "resnet50"}


def training_settings() -> TrainingSettings | None:
    """None while the choices do not make a model; the reason is then on the page."""
    name = st.radio("What to train", list(CHOICES), format_func=str.capitalize, captions=list(CHOICES.values()))
    chosen = dict(PRESETS.get(name, STANDARD)) | (_custom() if name == "custom" else {})
    used = {each.classifier for each in (*chosen["fused"], *chosen["further"])}
    if used & IMAGENET:
        st.caption("VGG16 and ResNet50 download their ImageNet weights from Hugging Face once. No data is sent.")
    with st.expander("Expert settings"):
        chosen |= _expert(chosen, used)
    try:
        return TrainingSettings(**chosen)
    except ValidationError as error:
        st.warning(f"To go on, {error.errors()[0]['msg'].removeprefix('Value error, ')}.")
        return None


def _pairings(label: str, view: View, usual: Sequence[ClassifierName], key: str) -> list[Pairing]:
    names = st.multiselect(
        label,
        list(CLASSIFIERS),
        usual,
        lambda name: CLASSIFIERS[name].title,
        key=f"train.{key}.{view}",
        placeholder="None",
    )
    return [Pairing(view=view, classifier=name) for name in names]


def _custom() -> dict[str, Any]:
    fused, further, weights = [], [], []
    for column, view in zip(st.columns(len(VIEWS)), VIEWS, strict=True):
        with column:
            usual = [each.classifier for each in STANDARD.candidates(view)]
            own = _pairings(VIEW_TITLES[view], view, usual, "fused")
            weights.append(st.number_input("Weight", 0.0, 100.0, 1.0, 0.25, key=f"train.weight.{view}"))
            further += [each for each in _pairings("Also show", view, [], "further") if [each] != own]
            fused += own
    st.caption("With several classifiers on a view, the best is chosen among the training people of each fold.")
    left, right = st.columns([2, 1])
    tuning = left.selectbox("Tuning", list(TUNING), format_func=TUNING.__getitem__)
    metric = right.selectbox("Aim for", ["f1", "auc"], format_func=str.upper)
    return {"fused": fused, "further": further, "weights": weights, "tuning": tuning, "metric": metric}


def _expert(usual: dict[str, Any], used: set[str]) -> dict[str, Any]:
    chosen: dict[str, Any] = {"scheme": st.selectbox("Validation", list(SCHEMES), format_func=SCHEMES.__getitem__)}
    first, second, third = st.columns(3)
    chosen["repeats"] = first.number_input("Repeats", 1, 100, usual["repeats"], disabled=chosen["scheme"] == "paper")
    chosen["seed"] = second.number_input(
        "Seed", 0, 2**31 - 1, usual["seed"], help="The same seed gives the same model."
    )
    chosen["permutations"] = third.number_input(
        "Permutations", 0, 10_000, 0, 19, help="Trainings on shuffled labels, for a p-value. Each is a whole training."
    )
    if used & IMAGENET:
        chosen["imagenet_folder"] = typed_path(st.text_input("Folder of ImageNet weights, if this computer is offline"))
    if "alexnet" in used:
        chosen["alexnet_weights"] = typed_path(
            st.text_input("File of AlexNet weights; without one it is trained from scratch")
        )
    return chosen
