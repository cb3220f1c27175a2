"""What a clinic really has: loose BeGaze tables on its own three pictures, and a label sheet in its own words."""

import numpy as np

from eyemap_core.cohorts.simulator import SCREEN, simulate_cohort
from eyemap_core.reports.spreadsheet import workbook
from eyemap_core.stimuli import STANDARD, trail_stimulus

PICTURES = dict(zip(STANDARD, ("TMT A.png", "TMT letters.png", "TMT dense.png"), strict=True))
_HEADER = (
    "Trial\tStimulus\tParticipant\tCategory\tEvent Start Trial Time [ms]\tEvent Duration [ms]\t"
    "Fixation Position X [px]\tFixation Position Y [px]"
)


def begaze_table(participant, visit):
    """Event statistics, which state no screen."""
    lines = [_HEADER]
    for number, trial in enumerate(visit.trials, 1):
        listed = trial.events.fixations
        for row in np.column_stack([listed.start_ms, listed.duration_ms, listed.x_px, listed.y_px]).round(1).tolist():
            cells = (f"Trial00{number}", PICTURES[trial.stimulus], participant, "Fixation", *row)
            lines.append("\t".join(map(str, cells)))
    return "\r\n".join(lines) + "\r\n"


def write_clinic(folder, n_cases=28, n_controls=12, effect=1.0):
    """The sheet writes H_07 for the recording of h7, and lists one person with a third diagnosis and no recording."""
    folder.mkdir(parents=True)
    rows = [("Movement clinic, spring",), (), ("Hospital No", "Name", "Date of birth", "Dx", "Age", "MDS-UPDRS")]
    for number, person in enumerate(simulate_cohort(n_cases, n_controls, seed=3, effect=effect).participants, 1):
        recorded = "h7" if number == 7 else f"H_{number:02}"
        (folder / f"export {number}.txt").write_text(begaze_table(recorded, person.visits[0]), newline="")
        diagnosis = ("pd ", "Parkinson", "PD")[number % 3] if person.is_case else "Healthy"
        score = 15 + number if person.is_case else ""
        rows.append((f"H_{number:02}", f"Person Number{number}", "1960-01-01", diagnosis, person.details["age"], score))
    rows.append(("H_99", "Person Absent", "1960-01-01", "Essential tremor", 70))
    (folder / "Patients 2024.xlsx").write_bytes(workbook({"Sheet1": rows}))
    for layout, name in PICTURES.items():
        (folder / name).write_bytes(trail_stimulus(layout, SCREEN.size_px).image)
    return folder
