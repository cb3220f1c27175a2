"""The parts of the Patients page."""

from .erasure import erasure_notice
from .record import patient_record
from .search import choose_patient
