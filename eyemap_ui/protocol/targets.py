"""Marking a stimulus's targets by clicking them in order."""

from dataclasses import astuple, replace
from pathlib import Path

import numpy as np
import streamlit as st

from eyemap_core.figures.backdrop import backdrop_uri
from eyemap_core.records import Box, Floats, Stimulus, Target, stimulus_key
from eyemap_core.stimuli import LAYOUTS, stimulus_title
from eyemap_core.stimuli.editing import share_on_targets, target_labels, with_stimulus
from eyemap_ui.page import refusals, the_store
from eyemap_ui.text import plain

from .saving import Editing

MAX_TARGETS = 200
_KINDS = {"numbers": "1, 2, 3", "letters": "A, B, C", "alternating": "1, A, 2, B"}
_MOST_DOTS = 3000


def mark_targets(editing: Editing, stimulus: Stimulus, box: Box) -> None:
    with refusals(), st.spinner("Gathering fixations…"):
        pooled = the_store().pooled_fixations(editing.version.protocol_key)
        _dialog(editing, stimulus, box, pooled.get(stimulus_key(stimulus.name), np.empty((0, 2))))


@st.dialog("Targets", width="large", on_dismiss="rerun")
def _dialog(editing: Editing, stimulus: Stimulus, box: Box, fixations_px: Floats) -> None:
    picture, side = st.columns([2.2, 1], gap="medium")
    own, old = stimulus.name not in LAYOUTS, stimulus.targets
    with side:
        st.markdown(f"**{plain(stimulus_title(stimulus.name))}**")
        st.write("Click the centre of each item, in order." if own else "The targets of EyeMap's trails are fixed.")
        labels = _labels(old) if own else [target.label for target in old]
        usual = round(old[0].radius_px if old else 0.035 * min(box.width_px, box.height_px)) or 1
        radius = st.slider("Radius of an item (pixels)", 1, max(150, usual), usual) if own else usual
    with picture:
        points = _clicked(stimulus, box, fixations_px, labels, radius, own)
    radii = {(target.x_px, target.y_px): target.radius_px for target in old if radius == usual}
    targets = tuple(
        Target(label, x, y, radii.get((x, y), radius)) for label, (x, y) in zip(labels, points, strict=False)
    )
    with side:
        if not len(fixations_px):
            st.caption("Once visits are saved, their fixations appear here as a check.")
        else:
            share = f" {share_on_targets(targets, fixations_px):.0%} lie on a target." if targets else ""
            st.caption(f"The blue dots are fixations from the latest visits, and should gather on the items.{share}")
        if own:
            marked = replace(stimulus, targets=targets)
            editing.offer_to_save(lambda: with_stimulus(editing.protocol, marked), disabled=targets == old)


def _labels(old: tuple[Target, ...]) -> list[str]:
    """Labels that came with an imported protocol are kept, unless the user chooses others."""
    given = [target.label for target in old]
    kinds = [kind for kind in _KINDS if target_labels(kind, len(old)) == given]
    kind = st.segmented_control("Order", _KINDS, format_func=_KINDS.__getitem__, default=kinds[0] if kinds else None)
    labels = target_labels(kind or "numbers", max(MAX_TARGETS, len(old)))
    return labels if kind else given + labels[len(given) :]


def _clicked(
    stimulus: Stimulus, box: Box, fixations_px: Floats, labels: list[str], radius: int, editable: bool
) -> list[list[float]]:
    """The points are kept in the browser, so that no quick click is lost while the script runs."""
    source = {kind: Path(__file__).with_suffix(f".{kind}").read_text("utf-8") for kind in ("html", "js")}
    points = [[target.x_px, target.y_px] for target in stimulus.targets]
    data = {
        "picture": backdrop_uri(stimulus, box),
        "box": astuple(box),
        "dots": fixations_px[:_MOST_DOTS].round().tolist(),
    }
    return st.components.v2.component("eyemap_targets", html=source["html"], js=source["js"])(
        key="protocol.targets",
        data=data | {"points": points, "labels": labels, "radius": radius, "editable": editable},
        default={"points": points},
        on_points_change=lambda: None,
    )["points"]
