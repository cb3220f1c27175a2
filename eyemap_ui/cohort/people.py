"""Who is in the cohort: counts, ages and quality by group, a table to fix labels in, and who was left out."""

from collections.abc import Mapping
from statistics import fmean, stdev

import streamlit as st

from eyemap_core.cohorts.study import GroupSummary, Study, age_or_nan
from eyemap_core.records import Participant, Verdict, counted
from eyemap_ui.text import plain

from .draft import Draft, revise
from .labels import add_sheet, label_form
from .opening import Opened

_NO_GROUP = "No group"
_QUALITY = {Verdict.USABLE: "usable", Verdict.CAUTION: "usable with caution", Verdict.RECORD_AGAIN: "not usable"}


def people(opened: Opened) -> None:
    study, draft = opened.study, opened.chosen.draft
    sheet = draft.sheet or (opened.files.sheets[0] if opened.files and opened.files.sheets else None)
    ids = [study.name(person) for person in study.cohort.participants]
    groups, table = st.columns([1, 2], gap="large")
    with groups:
        if opened.files and not sheet:
            st.info("There is no label sheet. Add one, or choose each person's group in the table.")
            add_sheet(draft, ids, "Label sheet")
        for is_case in (False, True, None):
            if (summary := study.summary(is_case)).size:
                _group_card(summary)
    with table:
        _label_table(study, draft, editable=opened.chosen.version is None)
    _reasons("Left out, and why", study.left_out, expanded=True)
    _reasons("Usable with caution, and why", study.cautions, expanded=False)
    if opened.files and sheet:
        with st.expander("Change how the label sheet is read"):
            label_form(opened.files, sheet, opened.labels)
            add_sheet(draft, ids, "Or use another label sheet")


def _reasons(title: str, reasons: Mapping[str, str], expanded: bool) -> None:
    if reasons:
        with (
            st.expander(f"{title} ({len(reasons)})", expanded),
            st.container(height=260 if len(reasons) > 8 else "content", border=False),
        ):
            lines = (f"**{plain(name)}**: {plain(why.removeprefix(f'{name} '))}" for name, why in reasons.items())
            st.markdown("  \n".join(lines))


def _group_card(group: GroupSummary) -> None:
    size = counted(group.size, "person", "people")
    lines = [f"**{plain(group.name)}: {size}**, {counted(group.visits, 'visit')}"]
    if ages := group.ages:
        spread = f" ± {stdev(ages):.0f} years ({min(ages):.0f} to {max(ages):.0f})" if len(ages) > 1 else ""
        unknown = f", {group.size - len(ages)} not known" if len(ages) < group.size else ""
        lines.append(f"Age {fmean(ages):.0f}{spread}{unknown}")
    lines.append(", ".join(f"{count} {plain(sex)}" for sex, count in sorted(group.sexes.items())[:4]))
    verdicts = [f"{group.verdicts[each]} {_QUALITY[each]}" for each in Verdict if group.verdicts.get(each)]
    st.container(border=True).markdown("  \n".join(filter(None, [*lines, ", ".join(verdicts)])))


def _quality(study: Study, person: Participant) -> str:
    visit = study.best_visit(person)
    return _QUALITY[visit.quality.verdict].capitalize() if visit else ""


def _label_table(study: Study, draft: Draft, editable: bool) -> None:
    everyone, groups = study.cohort.participants, study.cohort.groups
    choices = {groups.control: False, groups.case: True, _NO_GROUP: None}
    key = f"cohort.table.{draft.key}.{hash(tuple((each.id, each.is_case) for each in everyone))}"

    def take_edits() -> None:
        rows = st.session_state[key]["edited_rows"]
        revise(edits={**draft.edits, **{everyone[row].id: choices.get(cells["Group"]) for row, cells in rows.items()}})

    table = {
        "Participant": [study.name(person) for person in everyone],
        "Group": [study.group(person) or _NO_GROUP for person in everyone],
        "Age": [age_or_nan(person) for person in everyone],
        "Visits": [len(person.visits) for person in everyone],
        "Trials": [sum(len(visit.trials or visit.pictures) for visit in person.visits) for person in everyone],
        "Recording": [_quality(study, person) for person in everyone],
    }
    st.data_editor(
        table,
        height="auto",
        column_config={
            "Group": st.column_config.SelectboxColumn(options=list(choices), required=True),
            "Age": st.column_config.NumberColumn(format="%.0f") if any(map(_has_age, everyone)) else None,
        },
        disabled=[name for name in table if name != "Group" or not editable],
        key=key,
        on_change=take_edits,
        placeholder="",
    )
    st.caption("Double-click a group to change it." if editable else "Change a diagnosis on the Patients page.")


def _has_age(person: Participant) -> bool:
    return "age" in person.details
