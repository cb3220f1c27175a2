"""Simulated people who search for each next target. They test the software and support no accuracy claim."""

from .cohort import GEOMETRY, SCREEN, simulate_cohort, simulate_visit, write_cohort, write_visit
from .people import Person, draw_person
from .search import Truth, search_trail
from .smi import smi_text
from .tracker import render_samples
