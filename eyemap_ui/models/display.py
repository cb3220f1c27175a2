"""Headings, and tables with their downloads."""

from collections.abc import Sequence

import streamlit as st

from eyemap_core.reports.evaluation import table_csv
from eyemap_core.training.evaluation.tables import Row
from eyemap_ui.text import plain


def heading(title: str, caption: str = "") -> None:
    st.markdown(f"**{plain(title)}**" + (f"  \n:small[:gray[{plain(caption)}]]" if caption else ""))


def table(rows: Sequence[Row], name: str) -> None:
    st.table([{plain(column): plain(cell) for column, cell in row.items()} for row in rows], border="horizontal")
    st.download_button(
        "CSV", table_csv(rows), f"{name}.csv", on_click="ignore", type="tertiary", icon=":material/download:", key=name
    )
