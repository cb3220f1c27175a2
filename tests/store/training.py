"""A cohort and settings that train in moments, for tests of jobs and stored models."""

from eyemap_core.cohorts.simulator import simulate_cohort
from eyemap_core.records import VIEWS
from eyemap_core.stimuli import STANDARD
from eyemap_core.training import Pairing, TrainingSettings

COHORT = simulate_cohort(10, 10, effect=4, stimuli=STANDARD[:1])
QUICK = TrainingSettings(fused=[Pairing(view=view, classifier="knn") for view in VIEWS], repeats=1, workers=1)
