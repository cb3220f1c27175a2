"""From out-of-fold probabilities to an evaluation. The person is the unit throughout."""

from .evaluate import OutOfFold, evaluate
from .permutation import permutation_test
