import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from eyemap_core.classifiers import fit_logistic


@pytest.mark.parametrize("seed", range(24))
def test_the_fit_is_scikit_learn_s_even_for_groups_that_do_not_overlap(seed):
    rng = np.random.default_rng(seed)
    n_cases, n_controls = rng.choice([2, 10, 60, 2000], 2)
    is_case = np.repeat([True, False], [n_cases, n_controls])
    inputs = rng.standard_t(3, (len(is_case), rng.integers(1, 8))) + rng.choice([0, 1, 100]) * is_case[:, None]
    inputs = (inputs - inputs.mean(axis=0)) / inputs.std(axis=0)
    reference = LogisticRegression(class_weight="balanced", tol=1e-10, max_iter=10_000).fit(inputs, is_case)
    assert fit_logistic(inputs, is_case) == pytest.approx([*reference.intercept_, *reference.coef_[0]], abs=1e-3)
