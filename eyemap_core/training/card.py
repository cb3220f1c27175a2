"""The model card: what a model was trained on, how it did, and what it must not be used for. It names nobody."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib.metadata import version

import numpy as np

from .. import __version__
from ..records import Protocol, first_few
from ..scoring.evaluation import Evaluation
from .evaluation import tables

LIBRARIES = ("numpy", "scikit-learn", "tensorflow", "keras", "ai-edge-litert", "optuna")
MOST_STIMULI_NAMED = 12
USE = (
    "For research only. The model says how much a visit's gaze resembles one group of this cohort rather than the "
    "other; it does not diagnose. The groups were weighted equally, so 0.5 means as like one as the other, and a "
    "probability is not a patient's risk. It applies only to this protocol, and to people like these."
)
LIMITS = (
    "**Feature confusion.** People in different groups can look at the same places in the same way.",
    "**No semantic context.** The classifiers see where gaze went, not what was there or what the person intended.",
    "**Poor localisation.** A classifier may rely on parts of the picture that have nothing to do with the task.",
    "**Little temporal analysis.** Heatmaps and grids keep how long, and lose most of when and in what order.",
    "**Weak generalisation.** Results may not hold for another clinic, tracker, age range or stage of disease.",
    "**Two groups only.** Any other condition that alters gaze will be called one of the two.",
    "**No external validation.** Every figure here comes from cross-validation within one cohort, and comparing "
    "known cases with healthy controls flatters a test.",
    "**Related streams.** All the streams come from the same fixations, so their agreement is not confirmation.",
)


def model_card(evaluation: Evaluation, protocol: Protocol, settings: Mapping[str, object]) -> str:
    """As Markdown."""
    origin = "**Simulated** people" if evaluation.simulated else "Real people"
    sections = {
        "Summary": _bullets([_plain(finding) for finding in evaluation.findings]),
        "Intended use": USE,
        "Data": f"{origin}. People or files left out: {evaluation.n_left_out}.\n\n{_table(_people(evaluation))}",
        "Protocol": _protocol(protocol),
        "Results": f"{_plain(evaluation.scheme)}. Brackets hold 95% intervals over people.\n\n"
        + _table(tables.overview(evaluation)),
        "Results by age, sex and site": _table(tables.subgroups(evaluation.fused, evaluation.groups))
        or "The label sheet gave no age, sex or site that varies.",
        "Limits": _bullets(LIMITS),
        "Settings": _table([{"Setting": name, "Value": str(value)} for name, value in settings.items()]),
        "Versions": ", ".join([f"EyeMap {__version__}", *(f"{name} {version(name)}" for name in LIBRARIES)]),
    }
    return "# Model card\n\n" + "\n".join(f"## {title}\n\n{text}\n" for title, text in sections.items())


def _people(evaluation: Evaluation) -> list[tables.Row]:
    rows = []
    for is_case in (False, True):
        people = [person for person in evaluation.people if person.is_case == is_case]
        ages = [person.age for person in people if person.age is not None]
        rows.append(
            {
                "Group": evaluation.groups.name(is_case),
                "People": str(len(people)),
                "Age": f"{np.mean(ages):.0f} ({min(ages):.0f} to {max(ages):.0f})" if ages else "not stated",
                "Sex": _counted([person.sex for person in people]),
                "Site": _counted([person.site for person in people]),
            }
        )
    return rows


def _counted(values: Sequence[str]) -> str:
    return ", ".join(f"{value or 'not stated'}: {n}" for value, n in Counter(values).most_common())


def _protocol(protocol: Protocol) -> str:
    names = [stimulus.name for stimulus in protocol.stimuli]
    screen = protocol.geometry
    facts = [
        f"Name: {protocol.name}" if protocol.name else "",
        f"Stimuli ({len(names)}): {first_few(names, MOST_STIMULI_NAMED)}",
        f"Screen: {screen.width_px} × {screen.height_px} px" if screen.size_px else "",
        f"Screen width: {screen.width_mm:.0f} mm" if screen.width_mm else "",
        f"Viewing distance: {screen.distance_mm:.0f} mm" if screen.distance_mm else "",
    ]
    return _bullets([_plain(fact) for fact in facts if fact])


def _plain(text: str) -> str:
    """Group, site and stimulus names are the user's text, and must not become links, pictures or table cells."""
    return re.sub(r"([\\`*_\[\]<>|$~&@]|:(?=\S)|(?<=www)\.)", r"\\\1", " ".join(text.split()))


def _bullets(lines: Sequence[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _table(rows: Sequence[tables.Row]) -> str:
    if not rows:
        return ""
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(row.values() for row in rows)]
    return "\n".join(f"| {' | '.join(map(_plain, line))} |" for line in lines)
