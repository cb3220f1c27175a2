import numpy as np
import pytest

from eyemap_core.training.evaluation.auc import Ranking
from eyemap_core.training.evaluation.thresholds import consequences
from eyemap_core.training.evaluation.versus import verdict
from tests.training.evaluation import examples


def test_cross_validated_noise_is_rarely_called_better_than_chance():
    """The textbook interval does so for about one cohort in ten."""
    rng, is_case = np.random.default_rng(0), np.arange(70) % 2 == 0
    folds = np.arange(70) // 2 % 5
    estimates = []
    for _ in range(400):
        noise = rng.normal(size=(70, 16))
        scores = (noise @ noise.T * (folds[:, None] != folds)) @ (is_case - 0.5)
        estimates.append(Ranking.of(scores[None], is_case).estimate)
    assert np.mean([each.low > 0.5 for each in estimates]) < 0.05
    assert 0.91 < np.mean([each.low <= 0.5 <= each.high for each in estimates]) < 0.98


@pytest.mark.parametrize(("prevalence", "right"), [(0.7, 0.91), (0.3, 0.65), (0.01, 0.04)])
def test_a_positive_result_means_less_where_cases_are_rare(prevalence, right):
    """Sensitivity 0.85 and specificity 0.80."""
    evaluation = examples.evaluation(people=examples.profiles(20, 20))
    called = evaluation.fused.model_copy(update={"probabilities": [0.9] * 17 + [0.1] * 19 + [0.9] * 4})
    evaluation = evaluation.model_copy(update={"results": {"fused": called}})
    found = consequences(evaluation, "fused", 0.5, prevalence)
    assert found.positive_predictive.value == pytest.approx(right, abs=0.005)
    assert found.positive_predictive.low < right < found.positive_predictive.high
    assert np.sum(found.per_thousand) == 1000
    assert consequences(evaluation, "fused", 0.95, prevalence).positive_predictive is None


def test_two_models_are_compared_only_on_the_people_that_they_share():
    good, poor = examples.evaluation((3, 3, 3)), examples.evaluation((0, 0, 0))
    assert "40 people in both cohorts, this model is better" in verdict(good, poor)
    assert "is worse" in verdict(poor, good)
    assert "Too few" in verdict(good, poor.renamed({person.id: f"other {person.id}" for person in poor.people}))
