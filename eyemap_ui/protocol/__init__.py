"""The parts of the Protocol page."""

from .choosing import choose_protocol, out_of_date_notice
from .screen import screen_summary
from .stimuli import stimulus_gallery
