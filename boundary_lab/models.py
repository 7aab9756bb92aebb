"""Telling a child process which model the caller means."""

import copy
import inspect
import math
import sys
from collections.abc import Mapping
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boundary_lab.protocol import METHODS, Message, method_name

# By name, since importing `algorithms` here might find the caller's file of that name.
MODEL_OF = {
    "algorithms.svm.classifier.SVM": "svm",
    "algorithms.trees.decision_tree.DecisionTree": "tree",
    "algorithms.trees.forest.RandomForest": "forest",
    "algorithms.neighbors.classifier.KNN": "knn",
}
ESTIMATORS = "boundary_lab.sklearn"
METRIC_OF = {1: "manhattan", 2: "euclidean", math.inf: "chebyshev"}
# Sent only when they are in use, so that a model which has no control for one is refused only then.
UNUSED = {"class_weight": None, "ccp_alpha": 0, "min_weight_fraction_leaf": 0, "categorical_features": ()}


def adapter_of(model: object) -> str | None:
    """The name of the built-in model that this is. A subclass may predict otherwise, so it has none."""
    return MODEL_OF.get(f"{type(model).__module__}.{type(model).__qualname__}")


def plain_model(model: Any) -> Any:
    """The model of `algorithms` inside one of our fitted estimators; any other model itself."""
    return getattr(model, "model_", model) if type(model).__module__ == ESTIMATORS else model


def settings_of(model: Any) -> Message:
    """The arguments of one of our plain models, as its controls show them."""
    settings = {name: getattr(model, name) for name in inspect.signature(type(model)).parameters}
    if settings.get("metric") == "minkowski" and settings["p"] in METRIC_OF:
        settings["metric"] = METRIC_OF[settings.pop("p")]
    if isinstance(settings.get("class_weight"), Mapping):
        weights = (f"{label}: {weight:g}" for label, weight in settings["class_weight"].items())
        settings["class_weight"] = f"{{{', '.join(weights)}}}"  # as text, since a label may be any object
    return {name: value for name, value in settings.items() if (name, value) not in UNUSED.items()}


def model_to_show(model: Any, points: NDArray[np.float64] | None) -> Message:
    """The model's name and settings, as `--model` and `--set` take them."""
    if isinstance(model, str | Path):
        return {"name": str(model), "settings": {}}
    kind = model if isinstance(model, type) else type(model)
    if not all(method_name(kind, method) for method in METHODS):
        raise TypeError(f"model must be a name, or have fit and predict, which {kind.__name__} does not")
    if model is kind and (kind.__module__ == ESTIMATORS or f"{kind.__module__}.{kind.__name__}" in MODEL_OF):
        model = kind()
    model = plain_model(model)
    if type(model).__module__ == ESTIMATORS:
        model = _before_fitting(model, points)
    if adapter := adapter_of(model):
        return {"name": adapter, "settings": settings_of(model)}
    settings = {} if model is kind else _changed_arguments(model)
    session = vars(sys.modules["__main__"])
    if "get_ipython" in session and kind.__module__ == "__main__" and kind.__name__ in session:
        # A class in a cell has no file. IPython keeps the text of the cells that have been run, from 1.
        return {"name": kind.__name__, "settings": settings, "cells": session["_ih"][1:]}
    return {"name": _address_of(kind), "settings": settings}


def _before_fitting(estimator: Any, points: NDArray[np.float64] | None) -> Any:
    estimator = copy.copy(estimator)
    if not isinstance(getattr(estimator, "random_state", 0), Integral):
        estimator.random_state = 0  # drawing a seed would move the caller's generator
    if points is not None and len(points):
        return estimator._plain_model(points)
    if isinstance(getattr(estimator, "min_samples_leaf", 1), float):
        raise ValueError("min_samples_leaf is a share of the points, so show needs X")
    model = estimator._plain_model(np.zeros((1, 2)))
    if getattr(estimator, "gamma", None) == "scale":
        model.gamma = "scale"  # from the window's own points
    return model


def _address_of(kind: type) -> str:
    module = sys.modules.get(kind.__module__)
    file = getattr(module, "__file__", None)
    if not file or not Path(file).is_file() or getattr(module, kind.__name__, None) is None:
        raise ValueError(
            f"the window cannot load {kind.__name__}, which is not at the top level of a file. "
            "Define it at the top level of a .py file, or of a notebook's cell"
        )
    if getattr(module, "__package__", ""):  # it may import its neighbours relatively
        return f"{kind.__module__}:{kind.__name__}"
    return f"{Path(file).resolve()}:{kind.__name__}"


def _changed_arguments(model: object) -> Message:
    """The constructor's arguments are read from the attributes of the same names."""
    changed = {}
    for name, parameter in inspect.signature(type(model)).parameters.items():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        if not hasattr(model, name):
            raise ValueError(
                f"this {type(model).__name__} does not keep its argument {name} as self.{name}, so the "
                "window cannot copy it. Pass the class itself, and set its arguments in the window"
            )
        value = getattr(model, name)
        if value is parameter.default or repr(value) == repr(parameter.default):
            continue
        if not all(map(_can_be_typed, value if isinstance(value, tuple | list) else [value])):
            raise ValueError(
                f"the {name} of this {type(model).__name__} is not a number, text or a list of them, so the "
                "window cannot copy it. Wrap it in a class of your own, or use boundary_lab.plot"
            )
        changed[name] = repr(value) if isinstance(value, tuple | list) else value
    return changed


def _can_be_typed(value: object) -> bool:
    return value is None or isinstance(value, str | Real | np.bool_)
