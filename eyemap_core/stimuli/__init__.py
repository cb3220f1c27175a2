"""Trail layouts, their pictures, and protocol files."""

from .layouts import ALTERNATING, DENSE, LAYOUTS, LETTERS, NUMBERS, STANDARD
from .trails import stimulus_for, stimulus_title, trail_protocol, trail_stimulus, trial_titles
