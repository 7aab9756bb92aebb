"""A grid on a slice is the whole model's prediction at every pixel, and scikit-learn's."""

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from algorithms.neighbors import KNN
from algorithms.slices import UNUSED, Slice
from algorithms.svm import SVM
from algorithms.trees import DecisionTree, RandomForest

XS, YS = np.linspace(-3, 3, 61), np.linspace(-2.5, 3.5, 47)
MODELS = {
    "linear": lambda: SVM("linear"),
    "poly": lambda: SVM("poly", gamma=0.3),
    "rbf": lambda: SVM(gamma=0.1),
    "tree": DecisionTree,
    "forest": lambda: RandomForest(15),
    "knn": KNN,
    "manhattan": lambda: KNN(3, "manhattan", weights="distance"),
    "chebyshev": lambda: KNN(4, "chebyshev"),
    "minkowski": lambda: KNN(1, "minkowski", 3.5),
}


def problem(d, classes, axes):
    random = np.random.default_rng(d)
    y = np.arange(150) % classes
    X = random.normal(size=(150, d)) + random.normal(size=(classes, d))[y] * 0.7
    on = Slice(X[:classes].mean(axis=0), axes)
    pixels = np.tile(on.through, (len(XS) * len(YS), 1))
    for feature, values in zip(axes, np.meshgrid(XS, YS), strict=True):
        if feature != UNUSED:
            pixels[:, feature] = values.ravel()
    return X, y, on, pixels


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize(
    ("d", "classes", "axes"),
    [(1, 2, (0, UNUSED)), (2, 2, (1, 0)), (3, 3, (2, 0)), (5, 2, (UNUSED, 3)), (30, 3, (17, 4))],
)
def test_every_pixel_is_the_models_prediction(name, d, classes, axes):
    X, y, on, pixels = problem(d, classes, axes)
    model = MODELS[name]().fit(X, y)
    assert np.array_equal(model.predict_grid(XS, YS, on).ravel(), model.predict(pixels))


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("d", [4, 30])
def test_the_svms_scores_are_scikit_learns(kernel, d):
    X, y, on, pixels = problem(d, 2, (3, 1))
    ours = SVM(kernel, gamma=0.1).fit(X, y).machines_[0, 1].decision_grid(XS, YS, on)
    theirs = SVC(kernel=kernel, gamma=0.1, coef0=1, tol=1e-9).fit(X, y).decision_function(pixels)
    assert ours.ravel() == pytest.approx(theirs, abs=1e-3)


def test_the_vote_is_scikit_learns():
    X, y, on, pixels = problem(12, 2, (5, 9))
    winners, share, _ = KNN(7).fit(X, y).vote_grid(XS, YS, on)
    theirs = KNeighborsClassifier(7).fit(X, y).predict_proba(pixels)
    assert len(np.unique(winners)) == 2
    assert np.array_equal(winners.ravel(), theirs.argmax(axis=1))
    assert share.ravel() == pytest.approx(theirs.max(axis=1))
