import numpy as np
import pytest
from sklearn import svm, tree
from sklearn.feature_selection import SelectFromModel

import boundary_lab
from algorithms import RandomForest
from boundary_lab.sklearn import SVC, DecisionTreeClassifier, RandomForestClassifier
from tests.samples import blobs

X, Y = blobs(500)


def test_the_svc_is_weighted_as_scikit_learns():
    ours, theirs = SVC(class_weight={0: 3.3}).fit(X, Y), svm.SVC(class_weight={0: 3.3}, tol=1e-9).fit(X, Y)
    assert ours.decision_function(X) == pytest.approx(theirs.decision_function(X), abs=1e-3)


def test_the_tree_is_weighted_and_pruned_as_scikit_learns():
    settings = {"class_weight": {0: 3.3}, "ccp_alpha": 0.01, "min_weight_fraction_leaf": 0.05}
    ours, theirs = DecisionTreeClassifier(**settings), tree.DecisionTreeClassifier(**settings, random_state=0)
    path, expected = ours.cost_complexity_pruning_path(X, Y), theirs.cost_complexity_pruning_path(X, Y)
    assert not hasattr(ours, "feature_importances_")
    assert np.unique(path.ccp_alphas.round(10)) == pytest.approx(np.unique(expected.ccp_alphas.round(10)))
    assert path.impurities[[0, -1]] == pytest.approx(expected.impurities[[0, -1]])
    assert ours.fit(X, Y).predict_proba(X) == pytest.approx(theirs.fit(X, Y).predict_proba(X))
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_)


def test_the_forests_importances_select_features():
    wide = np.hstack([np.random.default_rng(0).normal(size=(len(X), 3)), X])
    forest = RandomForestClassifier(10, class_weight={0: 3}, random_state=1)
    selector = SelectFromModel(forest).fit(wide, Y)
    assert selector.get_support(indices=True).tolist() == [3, 4]
    plain = RandomForest(10, max_features=2, random_state=1, class_weight={0: 3}).fit(wide, Y)
    assert selector.estimator_.feature_importances_.tolist() == plain.feature_importances_.tolist()


def test_a_weighted_model_can_be_plotted():
    forest = RandomForest(3, class_weight={np.int64(0): 50}).fit(X, Y)
    weighted, plain = (boundary_lab.plot(model, X, Y) for model in (forest, RandomForest(3).fit(X, Y)))
    assert weighted._repr_png_() != plain._repr_png_()
