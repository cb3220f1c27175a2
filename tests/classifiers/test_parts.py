import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from eyemap_core.classifiers import Calibration, Scaler, classical, logistic
from eyemap_core.classifiers.classical import Knn, Svm
from eyemap_core.classifiers.people import balanced_weights, deal_folds, row_folds


@pytest.mark.parametrize("seed", range(25))
def test_calibration_cannot_invert_a_ranking(seed):
    rng = np.random.default_rng(seed)
    is_case = np.arange(rng.integers(4, 40)) % 3 == 0
    decisions = (rng.normal(size=len(is_case)) + rng.uniform(-4, 1) * is_case) * 10.0 ** rng.integers(-6, 6)
    assert (np.diff(Calibration.fit(decisions, is_case)(np.sort(decisions))) > 0).all()


def test_decisions_that_point_the_wrong_way_or_nowhere_give_one_half():
    is_case = np.arange(20) < 14
    for decisions in (3.0 - is_case, np.full(20, 7.0)):
        assert logistic(Calibration.fit(decisions, is_case)(decisions)) == pytest.approx(0.5, abs=0.02)


def test_one_half_lies_between_the_groups_whatever_their_sizes():
    is_case = np.arange(4000) < 3600
    calibration = Calibration.fit(np.random.default_rng(0).normal(size=4000) + 2 * is_case, is_case)
    assert calibration.slope == pytest.approx(2, abs=0.15)
    assert calibration(1.0) == pytest.approx(0, abs=0.1)


def test_the_scaler_takes_away_each_stimulus_s_mean_and_keeps_constants_at_zero():
    inputs = np.array([[1, 0.1, 0], [3, 0.1, np.nan], [101, 0.1, 5], [103, 0.1, 7]], np.float32)
    stimulus = np.array([0, 0, 1, 1])
    scaler = Scaler.fit(inputs, stimulus, 3, np.ones(4))
    assert scaler(inputs, stimulus)[:, :2].tolist() == [[-1, 0], [1, 0], [-1, 0], [1, 0]]
    assert scaler(inputs, stimulus)[1, 2] == 0
    assert scaler.centres[2:, 0].tolist() == [52, 52]


def test_weights_are_equal_between_groups_and_between_their_people():
    weights = balanced_weights(np.array([0, 0, 0, 0, 1], bool), np.array([0, 0, 0, 1, 2]))
    np.testing.assert_allclose(weights, np.array([1, 1, 1, 3, 6]) * 5 / 12)


@pytest.mark.parametrize("seed", range(5))
def test_folds_are_stratified_and_keep_a_person_together(seed):
    rng = np.random.default_rng(seed)
    is_case = rng.permutation(40) < 28
    folds = deal_folds(is_case, 5, rng)
    assert np.bincount(folds).tolist() == [8] * 5
    assert set(np.bincount(folds[~is_case])) == {2, 3}
    person = rng.permutation(np.repeat(np.arange(40), 3))
    assert len(set(zip(person, row_folds(is_case[person], person, 5, rng), strict=True))) == 40


def test_the_stored_arrays_decide_as_scikit_learn_does():
    rng = np.random.default_rng(0)
    is_case = np.arange(60) < 30
    inputs, new = (rng.normal(size=(60, 4)).astype(np.float32) + is_case[:, None] for _ in range(2))
    svc = SVC(C=3, gamma=0.5 / inputs.var(axis=0).sum()).fit(inputs, is_case)
    ours = Svm(C=3, gamma=0.5).fit(inputs, is_case).exported()
    np.testing.assert_allclose(ours(new), svc.decision_function(new), atol=0.01)
    shares = KNeighborsClassifier(5).fit(inputs, is_case).predict_proba(new)[:, 1]
    np.testing.assert_allclose(Knn().fit(inputs, is_case).exported()(new), 2 * shares - 1, atol=1e-9)


@pytest.mark.parametrize("classifier", [Svm(C=100, gamma=3), Knn()], ids=["svm", "knn"])
def test_knowing_people_by_their_habits_earns_no_confidence(classifier):
    rng = np.random.default_rng(1)
    person = np.repeat(np.arange(60), 6)
    inputs = rng.normal(size=(60, 10))[person] + 0.05 * rng.normal(size=(360, 10))
    probabilities = classifier.fit(inputs, person % 2, person).predict_proba(rng.normal(size=(200, 10)))
    assert np.abs(probabilities - 0.5).mean() < 0.12


def test_a_large_cohort_is_sampled_evenly(monkeypatch):
    monkeypatch.setattr(classical, "MOST_ROWS", 30)
    person = np.repeat(np.arange(10), [3] * 9 + [100])
    rows = Knn().fit(person[:, None], person % 2, person).exported().rows
    assert np.bincount(rows.ravel().astype(int)).tolist() == [3] * 10
