"""A protocol's stimuli: EyeMap's trails and the clinic's own pictures."""

from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import get_args

import streamlit as st

from eyemap_core.figures.backdrop import backdrop_uri
from eyemap_core.records import Box, Protocol, Stimulus, counted
from eyemap_core.stimuli import LAYOUTS, stimulus_title, trail_stimulus
from eyemap_core.stimuli.editing import Placement, with_picture, with_stimuli, with_stimulus
from eyemap_core.store.protocol_archive import INSTRUCTIONS, trail_pictures
from eyemap_ui.text import plain
from eyemap_ui.uploads import PICTURE_TYPES

from .saving import Editing
from .targets import mark_targets

_ACROSS, _PER_PAGE = 3, 9
_LARGEST_PICTURE_MB = 50
_PLACEMENTS = {"fitted": "As large as fits", "actual size": "Actual size, centred", "stretched": "Stretched to fill"}


def stimulus_gallery(editing: Editing) -> None:
    protocol, size_px = editing.protocol, editing.protocol.geometry.size_px
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Stimuli", anchor=False)
        if size_px and any(each.name in LAYOUTS and each.image for each in protocol.stimuli):
            label, content = f"Download trails ({size_px[0]} × {size_px[1]})", partial(trail_pictures, protocol)
            st.download_button(label, content, "eyemap-trails.zip", icon=":material/download:", on_click="ignore")
        if size_px and editing.button("Add stimuli", icon=":material/add:"):
            _add(editing, size_px)
    if not protocol.stimuli:
        st.info("No stimuli yet. Add the pictures that your tracker shows, or EyeMap's trails.")
    pages = -(-len(protocol.stimuli) // _PER_PAGE)
    page = st.pagination(pages) if pages > 1 else 1
    shown = protocol.stimuli[(page - 1) * _PER_PAGE : page * _PER_PAGE]
    for start in range(0, len(shown), _ACROSS):
        for column, stimulus in zip(st.columns(_ACROSS), shown[start : start + _ACROSS], strict=False):
            with column.container(border=True, gap="xsmall"):
                _card(editing, stimulus, size_px)
    with st.expander("How to run the test"):
        st.markdown(INSTRUCTIONS)


def _card(editing: Editing, stimulus: Stimulus, size_px: tuple[int, int] | None) -> None:
    box = size_px and (stimulus.box or Box(0, 0, *size_px))
    if box:
        st.image(backdrop_uri(stimulus, box), width="stretch")
    about = counted(len(stimulus.targets), "target") + ("" if stimulus.image else ", no picture")
    st.markdown(f"**{plain(stimulus_title(stimulus.name))}** · {about}")
    with st.container(horizontal=True):
        if box and editing.button("Targets", f"targets.{stimulus.name}"):
            mark_targets(editing, stimulus, box)
        if editing.button("Edit", f"edit.{stimulus.name}"):
            _edit(editing, stimulus)


def _placement() -> Placement:
    return st.radio("How the tracker shows a picture", get_args(Placement), 0, _PLACEMENTS.__getitem__, horizontal=True)


@st.dialog("Add stimuli", width="medium", on_dismiss="rerun")
def _add(editing: Editing, size_px: tuple[int, int]) -> None:
    uploads = st.file_uploader(
        "Your own pictures, named as the recordings name them", PICTURE_TYPES, True, max_upload_size=_LARGEST_PICTURE_MB
    )
    placement = _placement()
    unused = [name for name in LAYOUTS if not editing.protocol.find(name)]
    trails = st.multiselect("EyeMap's trails", unused, format_func=stimulus_title) if unused else []

    def added() -> Protocol:
        protocol = editing.protocol
        for name in trails:
            protocol = with_stimulus(protocol, trail_stimulus(name, size_px))
        for upload in uploads:
            protocol = with_picture(protocol, PurePath(upload.name).name, upload.getvalue(), placement)
        return protocol

    editing.offer_to_save(added, disabled=not (uploads or trails))


@st.dialog("Edit stimulus", width="medium", on_dismiss="rerun")
def _edit(editing: Editing, stimulus: Stimulus) -> None:
    st.text(stimulus.name)
    aliases = st.multiselect(
        "Other names that recordings give it",
        stimulus.aliases,
        stimulus.aliases,
        accept_new_options=True,
        placeholder="Type a name, then press Enter",
    )
    upload, placement = None, None
    if stimulus.name not in LAYOUTS and editing.protocol.geometry.size_px:
        upload, placement = (
            st.file_uploader("Picture", PICTURE_TYPES, max_upload_size=_LARGEST_PICTURE_MB),
            _placement(),
        )

    def edited() -> Protocol:
        protocol = with_stimulus(editing.protocol, replace(stimulus, aliases=tuple(aliases)))
        return with_picture(protocol, stimulus.name, upload.getvalue(), placement) if upload and placement else protocol

    editing.offer_to_save(edited)
    if st.button("Remove from the protocol", type="tertiary", icon=":material/delete:"):
        editing.save(lambda: with_stimuli(editing.protocol, [s for s in editing.protocol.stimuli if s != stimulus]))
