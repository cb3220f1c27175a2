"""Cohort folders, picture cohorts and the simulator."""

from ..records import LabelMapping
from .assembly import read_cohort
