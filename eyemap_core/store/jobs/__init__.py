"""Trainings in the background: one at a time, each in its own process, and never touching the active model."""

from .job import Job, State
from .queue import Jobs
