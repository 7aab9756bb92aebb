"""The library's promises, checked alike for every model."""

import ast
import inspect
import sys

import numpy as np
import pytest

import algorithms
from tests.samples import ROOT, grid_axes, grid_points, moons

SIGNATURES = {
    "SVM": {"kernel": "rbf", "C": 1.0, "gamma": "scale", "degree": 3, "coef0": 1.0, "class_weight": None},
    "DecisionTree": {
        "criterion": "gini", "max_depth": None, "min_samples_leaf": 1,
        "class_weight": None, "ccp_alpha": 0.0, "min_weight_fraction_leaf": 0.0, "categorical_features": (),
    },
    "RandomForest": {
        "n_estimators": 100, "criterion": "gini", "max_depth": None, "min_samples_leaf": 1,
        "max_samples": None, "max_features": 1, "random_state": 0, "class_weight": None,
    },
    "KNN": {"n_neighbors": 5, "metric": "euclidean", "p": 2.0, "weights": "uniform"},
    "Perceptron": {"max_iter": 1000, "random_state": 0},
}  # fmt: skip


@pytest.mark.parametrize("name", algorithms.__all__)
def test_the_common_interface(name):
    model, (X, y) = getattr(algorithms, name), moons(40)
    defaults = [(p.name, p.default) for p in inspect.signature(model).parameters.values()]
    assert defaults == list(SIGNATURES[name].items())
    fitted = model().fit(X.tolist(), np.array(["up", "down"])[y].tolist())
    xs, ys = grid_axes(X, 9, 5)
    assert fitted.classes_.tolist() == ["down", "up"]
    assert np.array_equal(
        fitted.classes_[fitted.predict_grid(xs, ys)], fitted.predict(grid_points(xs, ys)).reshape(5, 9)
    )
    assert model().fit(X, [7] * 40).predict(X[:2]).tolist() == [7, 7]
    with pytest.raises(ValueError, match="NaN"):
        model().fit([[0, np.nan], [1, 1]], [0, 1])


def test_the_library_imports_only_numpy_and_the_standard_library():
    imported = set()
    for path in (ROOT / "algorithms").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
                imported |= {name.split(".")[0] for name in names}
    assert imported - sys.stdlib_module_names == {"algorithms", "numpy"}
