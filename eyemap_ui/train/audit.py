"""Who a training would learn from, and what the leak audit found."""

import streamlit as st

from eyemap_core.records import Groups, counted
from eyemap_core.training import Checked
from eyemap_core.training.audit import FEWEST_IN_A_GROUP
from eyemap_ui.text import plain


def who(checked: Checked, groups: Groups) -> None:
    selection = checked.selection
    n_cases, n_stimuli = int(selection.is_case.sum()), len(selection.scope.stimuli)
    st.markdown(
        f"**{len(selection.members) - n_cases} {plain(groups.control)}** and **{n_cases} {plain(groups.case)}**, with "
        f"{counted(len(selection.trials), 'trial')} on {counted(n_stimuli, 'stimulus', 'stimuli')}."
    )
    if selection.unused:
        st.caption(plain(f"Not learnt from, since few people saw them: {', '.join(selection.unused)}."))
    if selection.left_out:
        with st.expander(f"{len(selection.left_out)} left out"):
            rows = [{"Who or what": name, "Why": reason} for name, reason in selection.left_out.items()]
            st.dataframe(rows, hide_index=True)


def leak_audit(checked: Checked) -> bool:
    """Returns whether the user chose to train through a confound."""
    audit = checked.audit
    st.markdown("**Leak audit**")
    for stop in audit.stops:
        st.error(f"**{plain(stop.finding)}** {plain(stop.who)}\n\n{plain(stop.remedy)}", icon=":material/block:")
    for note in audit.notes:
        st.warning(plain(note), icon=":material/warning:")
    if not audit.stops:
        passed = [
            f"At least {FEWEST_IN_A_GROUP} people in each group.",
            "No recording appears under two ids.",
            "Site, tracker, sampling rate and kind of export, where known, do not give the group away.",
        ]
        st.markdown("  \n".join(f":green[:material/check:] {line}" for line in passed))
        st.caption("Afterwards the model is compared with viewing time, data quality, and age and sex, each alone.")
    return (
        bool(audit.stops)
        and all(stop.is_confound for stop in audit.stops)
        and st.checkbox("Train anyway, for research. This model can never be activated.")
    )
