"""What fitting and scoring share. Only the estimators, in `contract` and `classical`, import scikit-learn."""

from .calibration import Calibration
from .deciders import Decider, Neighbours, RbfMachine
from .lite import LiteNetwork
from .regression import fit_logistic, logistic
from .scaling import Scaler
