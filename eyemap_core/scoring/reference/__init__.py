"""Where a visit's measures stand among those of controls. No model is needed."""

from .controls import Control, Reference, load_reference, save_reference
from .standing import FEWEST_CONTROLS, Standing, standings
