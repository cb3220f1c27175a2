"""The cohort's screen, and the stimuli that its recordings name."""

from collections.abc import Mapping

import streamlit as st

from eyemap_core.cohorts.files import CohortFiles
from eyemap_core.cohorts.stimuli import all_state_a_screen, recorded_geometry
from eyemap_core.records import Protocol, counted, resolve_screen, stimulus_key
from eyemap_core.stimuli import LAYOUTS, stimulus_for, stimulus_title
from eyemap_core.stimuli.picture import open_picture
from eyemap_ui.page import refusals
from eyemap_ui.screen import screen_form
from eyemap_ui.text import plain
from eyemap_ui.uploads import PICTURE_TYPES

from .draft import Draft, revise, state_screen

_MOST_CARDS = 12


def without_picture(protocol: Protocol, names: Mapping[str, int], draft: Draft) -> list[str]:
    unknown = (name for name in names if name not in LAYOUTS and name not in draft.ignored)
    return [name for name in unknown if not ((found := protocol.find(name)) and found.image)]


def stimuli_and_screen(draft: Draft, files: CohortFiles | None, protocol: Protocol, viewers: Mapping[str, int]) -> None:
    known = draft.geometry.filled_from(recorded_geometry(files)) if files else protocol.geometry
    listing, side = st.columns([2, 1], gap="large")
    with side:
        screen = resolve_screen(known)
        st.markdown(
            f"**Screen**  \n{screen.width_px} × {screen.height_px} pixels, {screen.width_mm:.0f} × "
            f"{screen.height_mm:.0f} mm, {screen.distance_mm:.0f} mm from the eyes"
        )
        if screen.assumed:
            st.warning(f"Assumed: {' and '.join(screen.assumed)}. Measures in degrees depend on it.")
        if files:
            with st.popover("Change the screen", icon=":material/edit:"):
                screen_form("cohort.screen", known, state_screen, all_state_a_screen(files))
            _add_pictures(draft, without_picture(protocol, viewers, draft))
    with listing:
        ignored = st.multiselect(
            "Stimuli to ignore", viewers, sorted(draft.ignored), stimulus_title, placeholder="Instructions, practice…"
        )
        if set(ignored) != draft.ignored:
            revise(ignored=frozenset(ignored))
            st.rerun()
        _cards({name: count for name, count in viewers.items() if name not in ignored}, protocol, screen.size_px)


def _cards(viewers: Mapping[str, int], protocol: Protocol, screen_px: tuple[int, int]) -> None:
    stimuli = {name: stimulus_for(name, protocol, screen_px) for name in viewers}
    if len(viewers) > _MOST_CARDS:
        pictures = ["yes" if each.image else "no" for each in stimuli.values()]
        table = {"Stimulus": list(map(stimulus_title, viewers)), "People": [*viewers.values()], "Picture": pictures}
        st.dataframe(table, height=380)
        return
    cells = st.grid(3, min_column_width=180)
    for name, stimulus in stimuli.items():
        with cells.container(border=True):
            st.markdown(f"**{plain(stimulus_title(name))}**  \nSeen by {viewers[name]}")
            if stimulus.image:
                st.image(open_picture(stimulus.image, name).convert("RGB"), width="stretch")
            else:
                st.caption("No picture: gaze is drawn on a plain canvas.")


def _add_pictures(draft: Draft, missing: list[str]) -> None:
    if not missing:
        return
    st.markdown("**Pictures**")
    key = f"cohort.pictures.{draft.key}.{len(draft.pictures)}"
    uploads = st.file_uploader(f"Add {counted(len(missing), 'missing picture')}", PICTURE_TYPES, True, key=key)
    st.caption("Each is centred and fills the screen. To place it otherwise or mark targets, use the Protocol page.")
    places, wanted = {}, set(map(stimulus_key, missing))
    for upload in uploads:
        name = upload.name
        if stimulus_key(name) not in wanted:
            name = st.selectbox(f"Which stimulus is {plain(name)}?", missing, None, key=f"{key}.{upload.file_id}") or ""
        places[stimulus_key(name)] = upload
    if uploads and st.button("Use these pictures", type="primary", disabled="" in places or len(places) < len(uploads)):
        with refusals():
            for upload in uploads:
                open_picture(upload.getvalue(), upload.name)
            revise(pictures={**draft.pictures, **{name: upload.getvalue() for name, upload in places.items()}})
            st.rerun()
