"""Write the sample data again. `make demo` runs this, then trains the demo model on it."""

import shutil

import numpy as np

from ...records.shipped import SAMPLE_COHORT, SAMPLE_VISITS
from . import draw_person, simulate_visit, write_cohort, write_visit

for folder in (SAMPLE_COHORT, SAMPLE_VISITS):
    shutil.rmtree(folder, ignore_errors=True)
write_cohort(SAMPLE_COHORT)
for number, (name, is_case) in enumerate([("SIM-case", True), ("SIM-control", False)]):
    rng = np.random.default_rng([0, 0, number])
    write_visit(simulate_visit(name, draw_person(rng, is_case), rng, rate_hz=1250), SAMPLE_VISITS)
