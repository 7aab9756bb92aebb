"""Argument checks shared by every model. Each failure is a ValueError that names its cause."""

import math
from collections.abc import Collection, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats, Ints, Labels
from algorithms.errors import NoPointsError, OutOfRangeError
from algorithms.slices import UNUSED, Slice

LARGEST_VALUE = 1e100  # squares and sums of such values still fit in float64
LARGEST_WEIGHT = 1e9  # of a class, and its inverse is the smallest

ClassWeight = Mapping[Any, float] | str | None


def as_points(X: ArrayLike, n_features: int | None = None) -> Floats:
    """A private float64 copy of X, shape (n, d), with finite values."""
    points = _as_numbers(X, "X")
    if points.ndim != 2 or points.shape[1] == 0:
        raise ValueError(f"X must have shape (points, features), not {points.shape}")
    if n_features is not None and points.shape[1] != n_features:
        raise ValueError(f"X has {points.shape[1]} features, but the model was fitted on {n_features}")
    return points


def as_training_set(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Labels, Ints]:
    """The points (n, d), the sorted distinct labels, and each point's index into them (n,)."""
    points = as_points(X)
    labels = as_labels(y, len(points))
    try:
        in_order = np.sort(labels)
    except TypeError:
        raise ValueError("the labels in y cannot be sorted: use all integers or all text") from None
    classes = np.concatenate([in_order[:1], in_order[1:][in_order[1:] != in_order[:-1]]])
    return points, classes, classes.searchsorted(labels)


def as_labels(y: ArrayLike, n_points: int) -> Labels:
    """One label for each of at least one point, with none missing."""
    labels = np.asarray(y)
    if labels.shape != (n_points,):
        raise ValueError(f"y must hold one label for each of {n_points} points, not shape {labels.shape}")
    if n_points == 0:
        raise NoPointsError
    if labels.dtype.kind in "OSTU":
        # Look at y as it was given: among text, NumPy has turned a NaN into the word "nan".
        missing = np.array([_is_missing(label) for label in np.asarray(y, dtype=object)])
    else:
        missing = labels != labels
    if missing.any():
        raise ValueError(f"y has a missing label (NaN, None or NA) at position {missing.argmax()}")
    return labels


def as_class_weights(class_weight: ClassWeight, classes: Labels, codes: Ints) -> Floats | None:
    """The weight of each class, or None if all are 1.

    "balanced" gives every class the same total weight: n / (classes × the points of the class).
    In {label: weight}, a class that is left out has weight 1.
    """
    if class_weight is None:
        return None
    if isinstance(class_weight, Mapping):
        labels = classes.tolist()
        # A fold may lack a class, so an unknown label is a slip only if some class goes without a weight.
        unknown = [label for label in class_weight if label not in labels]
        if unknown and not all(label in class_weight for label in labels):
            raise ValueError(f"class_weight names {unknown[0]!r}, but the classes are {labels}")
        for label, weight in class_weight.items():
            require_number(f"class_weight[{label!r}]", weight, at_least=1 / LARGEST_WEIGHT)
            if weight > LARGEST_WEIGHT:
                raise ValueError(
                    f"class_weight[{label!r}] must be at most {LARGEST_WEIGHT:g}, not {weight!r}"
                )
        weights = np.array([class_weight.get(label, 1) for label in labels], dtype=np.float64)
    elif isinstance(class_weight, str) and class_weight == "balanced":
        weights = len(codes) / (len(classes) * np.bincount(codes))
    else:
        raise ValueError(f'class_weight must be None, "balanced" or {{label: weight}}, not {class_weight!r}')
    return None if (weights == 1).all() else weights


def column_names(X: object) -> list[object] | None:
    """The names of a DataFrame's columns; None for an array."""
    columns = getattr(X, "columns", None)
    return None if columns is None else list(columns)


def require_columns(X: object, fitted: list[object] | None) -> None:
    """Features go by position, so a DataFrame must name them as at `fit`, and in the same order."""
    given = column_names(X)
    if given is None or fitted is None or given == fitted:
        return
    # pandas numbers the columns that were given no names.
    unnamed = list(range(len(given))) in (given, fitted)
    if not unnamed or set(given) == set(fitted):
        raise ValueError(f"X has the columns {given}, but the model was fitted on {fitted}, in that order")


def as_grid_axes(
    xs: ArrayLike, ys: ArrayLike, n_features: int, on: Slice | None = None
) -> tuple[Floats, Floats]:
    """The two axes of a grid, in any order and with any spacing. An unused axis of a slice is all 0."""
    if on is None and n_features != 2:
        raise ValueError(f"a grid needs a model of two features, not {n_features}, or a slice")
    if on is not None and on.through.shape != (n_features,):
        raise ValueError(f"the slice needs a value for each of the model's {n_features} features")
    columns, rows = _as_numbers(xs, "xs"), _as_numbers(ys, "ys")
    if columns.ndim != 1 or rows.ndim != 1:
        raise ValueError("xs and ys must be one-dimensional")
    return (columns * (on.axes[0] != UNUSED), rows * (on.axes[1] != UNUSED)) if on else (columns, rows)


def require_fitted(model: object) -> None:
    if not hasattr(model, "classes_"):
        raise ValueError(f"this {type(model).__name__} is not fitted yet: call fit first")


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def require_integer(name: str, value: object, minimum: int) -> None:
    if isinstance(value, bool) or not isinstance(value, (int, Integral)) or int(value) < minimum:
        raise ValueError(f"{name} must be a whole number of at least {minimum}, not {value!r}")


def require_number(
    name: str, value: object, *, above: float = -math.inf, at_least: float = -math.inf, finite: bool = True
) -> None:
    if isinstance(value, bool) or not isinstance(value, (float, Real)) or math.isnan(value):
        raise ValueError(f"{name} must be a number, not {value!r}")
    if finite and math.isinf(value):
        raise ValueError(f"{name} must be finite, not {value!r}")
    if float(value) <= above:
        raise ValueError(f"{name} must be greater than {above:g}, not {value!r}")
    if float(value) < at_least:
        raise ValueError(f"{name} must be at least {at_least:g}, not {value!r}")


def _is_missing(label: object) -> bool:
    try:
        return label is None or bool(label != label)
    except TypeError:  # pandas.NA will not say whether it equals itself
        return True


def _as_numbers(values: ArrayLike, name: str) -> Floats:
    try:
        numbers = np.array(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} must be a rectangular array of numbers") from None
    largest = np.abs(numbers).max(initial=0.0)
    if math.isnan(largest):
        raise ValueError(f"{name} contains NaN")
    if largest > LARGEST_VALUE:
        raise OutOfRangeError(name, LARGEST_VALUE)
    return numbers
