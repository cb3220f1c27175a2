"""Where a visit's measures stand among those of controls. No model is needed."""

from .controls import Control, Reference, age_of, load_reference, save_reference
from .standing import FEWEST_CONTROLS, Standing, standings
