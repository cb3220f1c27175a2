"""A cohort's measures and group table as a workbook, and a label sheet to fill in."""

from collections.abc import Iterator, Sequence

from ..cohorts.differences import Difference, group_table
from ..cohorts.study import Study
from ..measures import MEASURES
from ..records import Groups, MeasuredTrial, MeasuredVisit
from .spreadsheet import workbook

METHOD = (
    "Each person counts once, with the mean of their usable visits. Differences are cases minus controls, at equal age "
    "where ages are known, with 95% intervals that allow unequal spread. The effect size is the difference in pooled "
    "standard deviations. Corrected p-values are Holm's, over all the measures in the table."
)
SIMULATED = "These people are simulated. The figures show how EyeMap works, and say nothing about any disease."


def template_sheet(ids: Sequence[str] = ()) -> bytes:
    """Without `ids`, it has only the heading."""
    return workbook({"Participants": [("participant", "group", "age", "sex", "site"), *((each,) for each in ids)]})


def group_rows(rows: Sequence[Difference], groups: Groups) -> Iterator[Sequence[object]]:
    sides = [f"{name} {figure}" for name in (groups.control, groups.case) for figure in ("n", "mean", "SD")]
    intervals = [f"{name}{end}" for name in ("difference", "effect size") for end in ("", " 95% low", " 95% high")]
    yield ("measure", "unit", *sides, *intervals, "adjusted for age", "p", "p corrected")
    for row in rows:
        yield (
            row.measure.title,
            row.measure.unit,
            *(figure for side in (row.controls, row.cases) for figure in (side.n, side.mean, side.sd)),
            *(figure for each in (row.difference, row.effect) for figure in (each.value, each.low, each.high)),
            "yes" if row.age_adjusted else "no",
            row.p,
            row.p_corrected,
        )


def study_workbook(study: Study) -> bytes:
    about = ["EyeMap study table. Research use only.", METHOD, *[SIMULATED] * study.simulated]
    about += [f"Assumed, not measured: {each}." for each in study.assumed]
    return workbook(
        {
            "By participant": _by_participant(study),
            "By visit": _by_visit(study, per_trial=False),
            "By stimulus": _by_visit(study, per_trial=True),
            "Group table": group_rows(group_table(study), study.cohort.groups),
            "Left out": [("participant or file", "reason"), *study.left_out.items()],
            "Measures": [
                ("column", "measure", "unit", "definition"),
                *((each.key, each.title, each.unit, each.definition) for each in MEASURES.values()),
            ],
            "About": [(line,) for line in about],
        }
    )


def _by_participant(study: Study) -> Iterator[Sequence[object]]:
    yield ("participant", "group", *study.detail_columns, "usable visits", *MEASURES)
    for person in study.cohort.participants:
        details = map(person.details.get, study.detail_columns)
        values = (study.value(person, key) for key in MEASURES)
        yield (study.name(person), study.group(person), *details, len(study.usable_visits(person)), *values)


def _by_visit(study: Study, per_trial: bool) -> Iterator[Sequence[object]]:
    yield ("participant", "group", "visit", "date", "medication", *["stimulus"] * per_trial, "quality", *MEASURES)
    for person in study.cohort.participants:
        for number, measured in enumerate(study.measured[person.id], 1):
            visit = measured.visit
            whose = (study.name(person), study.group(person), visit.name or number, visit.date, visit.medication)
            holders: Sequence[MeasuredTrial | MeasuredVisit] = measured.trials if per_trial else [measured]
            for each in holders:
                stimulus = [each.stimulus.name] if isinstance(each, MeasuredTrial) else []
                yield (*whose, *stimulus, each.quality.verdict, *(each.measures[key] for key in MEASURES))
