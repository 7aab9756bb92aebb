"""Scaling, feature selection, PCA and scores, against scikit-learn."""

import numpy as np
import pytest
from sklearn import decomposition, feature_selection, metrics, preprocessing

from algorithms.reduction import PCA, best_features, class_separation
from algorithms.scaling import Scaler
from algorithms.scores import accuracy, confusion_matrix, stratified_folds


def sample(n, d, seed=0):
    """Three classes, on features that differ in offset, spread and use."""
    random = np.random.default_rng(seed)
    y = random.integers(0, 3, n)
    X = (random.normal(size=(n, d)) + y[:, None] * random.random(d)) * random.uniform(0.1, 9, d)
    return X + random.normal(0, 50, d), y


def test_standardising_new_points_and_back():
    (X, _), (new, _) = sample(60, 4), sample(9, 4, seed=1)
    scaler = Scaler.fit(X)
    assert scaler.transform(new) == pytest.approx(preprocessing.StandardScaler().fit(X).transform(new))
    assert scaler.inverse(scaler.transform(new)) == pytest.approx(new)
    assert np.array_equal(Scaler.identity(4).transform(new), new)


def test_a_constant_feature_becomes_exactly_zero():
    X = np.column_stack([np.full(7, 0.1), np.arange(7) + 1e12])
    assert Scaler.fit(X).transform(X).T.tolist() == [[0] * 7, [-1.5, -1, -0.5, 0, 0.5, 1, 1.5]]


@pytest.mark.parametrize("seed", range(3))
def test_class_separation_is_the_f_statistic(seed):
    X, y = sample(90, 12, seed)
    statistic, _ = feature_selection.f_classif(X, y)
    assert class_separation(X, y) * (90 - 3) / (3 - 1) == pytest.approx(statistic)
    assert best_features(X, y, 4).tolist() == np.argsort(-statistic)[:4].tolist()


def test_a_perfect_feature_comes_first_and_a_constant_one_last():
    X, y = np.array([[5.0, 0, 0], [5, 2, 0], [5, 1, 1], [5, 3, 1]]), np.array([0, 0, 1, 1])
    assert class_separation(X, y).tolist() == [0, 0.25, np.inf]
    assert best_features(X, y, 9).tolist() == [2, 1, 0]


@pytest.mark.parametrize(("n", "d"), [(80, 6), (15, 40)])
def test_principal_components(n, d):
    (X, _), (new, _) = sample(n, d), sample(5, d, seed=1)
    ours, theirs = PCA.fit(X, 3), decomposition.PCA(3, svd_solver="full").fit(X)
    signs = np.sign((ours.components * theirs.components_).sum(axis=1))
    assert ours.transform(new) == pytest.approx(theirs.transform(new) * signs)
    assert ours.variance_share == pytest.approx(theirs.explained_variance_ratio_)
    assert np.array_equal(ours.components.max(axis=1), np.abs(ours.components).max(axis=1))


def test_identical_points_have_no_variance_to_share():
    assert PCA.fit(np.ones((4, 3)), 2).variance_share.tolist() == [0, 0]


@pytest.mark.parametrize("classes", [[0, 3, 4, 31], ["ant", "bee", "cat", "dog"]])
def test_accuracy_and_the_confusion_matrix(classes):
    truth, predicted = np.random.default_rng(0).choice(classes[1:], (2, 50))  # the first class is absent
    expected = metrics.confusion_matrix(truth, predicted, labels=classes)
    assert np.array_equal(confusion_matrix(truth, predicted, np.array(classes)), expected)
    assert accuracy(truth, predicted) == metrics.accuracy_score(truth, predicted)


def test_folds_share_out_every_class_and_the_whole_evenly():
    y = np.random.default_rng(0).permutation(np.repeat([0, 1, 2], [41, 13, 3]))
    folds = stratified_folds(y, 5)
    for members in (y == 0, y == 1, y == 2, y >= 0):
        assert np.ptp(np.bincount(folds[members], minlength=5)) <= 1
    assert np.array_equal(folds, stratified_folds(y, 5))
    assert not np.array_equal(folds, stratified_folds(y, 5, seed=1))
