"""From a label sheet to each person's group."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from ..readers.cells import key
from ..readers.naming import id_key
from ..records import CohortError, Groups, LabelMapping
from .details import is_personal, read_details
from .sheets import GROUP_COLUMN, ID_COLUMN, Sheet

_CONTROL = re.compile("(healthy|normal)?(controls?|ctrl|ctl)(group)?|hc|healthy(volunteers?|subjects?)?|normal")
_PARKINSONS = re.compile("(idiopathic|i)?(pd|parkinsons?(disease)?)(patients?|group)?")


@dataclass(frozen=True)
class Label:
    """`problem` says why the person has no group."""

    is_case: bool | None = None
    diagnosis: str = ""
    details: Mapping[str, str | float] = field(default_factory=dict)
    problem: str = ""


def diagnosis_key(diagnosis: str) -> str:
    """What spellings of one diagnosis share. Signs count, as in "PD+" and "PD-"."""
    signs = re.sub(r"[^+-]", "", diagnosis[-1:])
    name = key(diagnosis) + signs
    return "control" if _CONTROL.fullmatch(name) else "pd" if _PARKINSONS.fullmatch(name) else name


def diagnoses(sheet: Sheet, mapping: LabelMapping) -> dict[str, int]:
    """Each diagnosis in its commonest spelling, with its number of rows."""
    rows = zip(sheet.cells(mapping.id_column), sheet.cells(mapping.group_column), strict=True)
    spellings = Counter(cell for person, cell in rows if person and cell)
    usual: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for spelling, count in spellings.most_common():
        counts[usual.setdefault(diagnosis_key(spelling), spelling)] += count
    return dict(counts)


def with_columns(sheet: Sheet, mapping: LabelMapping, recorded: Collection[str] = ()) -> LabelMapping:
    """With the id and diagnosis columns filled in, where their names or their cells show them."""
    for name in filter(None, (mapping.id_column, mapping.group_column)):
        if not sheet.find(re.escape(key(name))):
            raise CohortError(f"{sheet.name} has no column {name!r}. It has {', '.join(sheet.columns)}.")
    keys = set(map(id_key, recorded))
    shared = {name: len(keys & set(map(id_key, filter(None, sheet.ids(name))))) for name in sheet.columns}
    named = sheet.find(ID_COLUMN)
    fullest = max((name for name in shared if not is_personal(name)), key=shared.__getitem__, default="")
    by_cells = fullest if not shared.get(named) and shared.get(fullest, 0) > len(keys) / 2 else ""
    id_column = sheet.find(re.escape(key(mapping.id_column))) if mapping.id_column else by_cells or named
    group_column = sheet.find(re.escape(key(mapping.group_column)) if mapping.group_column else GROUP_COLUMN)
    with_controls = (name for name in sheet.columns if "control" in map(diagnosis_key, set(sheet.cells(name))))
    return replace(mapping, id_column=id_column, group_column=group_column or next(with_controls, ""))


def with_diagnoses(sheet: Sheet, mapping: LabelMapping) -> LabelMapping:
    """With each plain diagnosis placed: controls and PD by their usual names, or the one that remains."""
    found = {diagnosis_key(each): each for each in diagnoses(sheet, mapping)}
    for each in (*mapping.case, *mapping.control, *mapping.leave_out):
        if diagnosis_key(each) not in found:
            raise CohortError(f"{sheet.name} has no diagnosis {each!r}. It has {', '.join(found.values())}.")
    if set(map(diagnosis_key, mapping.case)) & set(map(diagnosis_key, mapping.control)):
        raise CohortError("One diagnosis is given both as case and as control. Choose one.")
    if "control" in map(diagnosis_key, unplaced(sheet, mapping)) and not mapping.control:
        mapping = replace(mapping, control=(found["control"],))
    rest = unplaced(sheet, mapping)
    if not mapping.case and found.get("pd") in rest:
        return replace(mapping, case=(found["pd"],))
    if len(rest) == 1 and mapping.control and not mapping.case:
        return replace(mapping, case=tuple(rest))
    if len(rest) == 1 and mapping.case and not mapping.control:
        return replace(mapping, control=tuple(rest))
    return mapping


def unplaced(sheet: Sheet, mapping: LabelMapping) -> list[str]:
    placed = set(map(diagnosis_key, (*mapping.case, *mapping.control, *mapping.leave_out)))
    return [each for each in diagnoses(sheet, mapping) if diagnosis_key(each) not in placed]


def has_columns(sheet: Sheet, mapping: LabelMapping) -> bool:
    """A bare list of ids needs no column of diagnoses."""
    return bool(mapping.id_column and (mapping.group_column or len(sheet.columns) == 1))


def is_clear(sheet: Sheet, mapping: LabelMapping) -> bool:
    return has_columns(sheet, mapping) and not unplaced(sheet, mapping)


def group_names(mapping: LabelMapping) -> Groups:
    case, control = ({diagnosis_key(each): each for each in side} for side in (mapping.case, mapping.control))
    case_name = " or ".join("PD" if name == "pd" else each for name, each in case.items()) or "PD"
    usual_control = "HC" if case_name == "PD" else "control"
    control_name = " or ".join(usual_control if name == "control" else each for name, each in control.items())
    return Groups(control_name or usual_control, case_name)


def read_labels(sheet: Sheet, mapping: LabelMapping) -> dict[str, Label]:
    """By the sheet's id. A person may have several rows, as long as they agree."""
    groups = {diagnosis_key(each): False for each in mapping.control} | {
        diagnosis_key(each): True for each in mapping.case
    }
    details = read_details(sheet, mapping)
    rows: dict[str, list[int]] = {}
    ids, cells = sheet.ids(mapping.id_column), sheet.cells(mapping.group_column)
    for row, person in enumerate(ids):
        if person:
            rows.setdefault(person.casefold(), []).append(row)
    labels = {}
    for own in rows.values():
        said = {diagnosis_key(cells[row]): cells[row] for row in own if cells[row]}
        sides = {groups.get(name) for name in said}
        diagnosis = " and ".join(said.values())
        known = {name: values[row] for name, values in details.items() for row in reversed(own) if values[row] != ""}
        if len(sides) > 1:
            labels[ids[own[0]]] = Label(None, diagnosis, known, f"Has two labels: {diagnosis}.")
        elif sides in ({True}, {False}):
            labels[ids[own[0]]] = Label(sides.pop(), diagnosis, known)
        else:
            problem = f"The diagnosis {diagnosis} is left out." if said else "Has no diagnosis in the label sheet."
            labels[ids[own[0]]] = Label(None, diagnosis, known, problem)
    return labels
