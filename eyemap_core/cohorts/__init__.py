"""Cohort folders, picture cohorts and the simulator."""
