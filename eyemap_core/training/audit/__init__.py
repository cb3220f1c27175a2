"""The leak audit: reasons why a cohort would teach a model something other than the eyes."""

from .audit import FEWEST_IN_A_GROUP, Audit, Stop, audit
from .profile import Profile, profile_of
