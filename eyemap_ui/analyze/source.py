"""Which visit is on the page: an upload, a stored visit or a sample."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import streamlit as st

from eyemap_core.readers import read_visit
from eyemap_core.records import Visit
from eyemap_core.records.shipped import SAMPLE_VISITS
from eyemap_ui.handover import chosen_visit, forget_visit
from eyemap_ui.memo import forget_remembered
from eyemap_ui.uploads import taken

_UPLOAD, _ROUND = "analyze.upload", "analyze.round"


@dataclass(frozen=True, eq=False)
class Source:
    """`key` changes with the visit, and is part of the key of every choice that concerns this visit alone."""

    key: str
    files: Mapping[str, bytes] = field(default_factory=dict)
    sample: Visit | None = None
    visit_key: str | None = None
    result_key: str | None = None


def choose_source() -> Source:
    """Each upload is a new visit, so that one patient's files are never added to another's."""
    uploader = f"analyze.files.{st.session_state.get(_ROUND, 0)}"
    st.file_uploader(
        "Open a visit",
        accept_multiple_files=True,
        key=uploader,
        on_change=_take_upload,
        args=(uploader,),
        help="Choose all of one person's files together, or a zip of them: SMI, EyeLink, Tobii, Gazepoint, "
        "Pupil Labs, BIDS or a plain table. Nothing is kept until you save the visit.",
    )
    if chosen := chosen_visit():
        st.session_state.pop(_UPLOAD, None)
        source = Source(f"{chosen.visit}.{chosen.result}", visit_key=chosen.visit, result_key=chosen.result)
    elif _UPLOAD in st.session_state:
        source = st.session_state[_UPLOAD]
    else:
        path = st.selectbox("Or a simulated sample", sorted(SAMPLE_VISITS.iterdir()), format_func=_sample_title)
        return _sample(path)
    st.button("Close this visit", icon=":material/close:", on_click=_close, width="stretch")
    return source


def _take_upload(uploader: str) -> None:
    if uploads := st.session_state[uploader]:
        _close()
        st.session_state[_UPLOAD] = Source(uploads[0].file_id, taken(uploads))
        st.session_state[_ROUND] = st.session_state.get(_ROUND, 0) + 1


def _close() -> None:
    forget_visit()
    forget_remembered("analyze.")
    st.session_state.pop(_UPLOAD, None)


def _sample_title(path: Path) -> str:
    return path.name.partition(".")[0]


@st.cache_resource(show_spinner=False)
def _sample(path: Path) -> Source:
    return Source(_sample_title(path), {path.name: path.read_bytes()}, read_visit([path])[0])
