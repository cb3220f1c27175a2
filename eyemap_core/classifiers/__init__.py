"""What fitting and scoring share. Only the estimators, in `contract` and `classical`, import scikit-learn."""

from .calibration import Calibration, logistic
from .deciders import Decider, Neighbours, RbfMachine
from .lite import LiteNetwork
from .scaling import Scaler
