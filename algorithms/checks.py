"""Argument checks shared by every model. Each failure is a ValueError that names its cause."""

import math
from collections.abc import Collection
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats, Ints, Labels
from algorithms.errors import Refusal

LARGEST_VALUE = 1e100  # squares and sums of such values still fit in float64


def as_points(X: ArrayLike, n_features: int | None = None) -> Floats:
    """A private float64 copy of X, shape (n, d), with finite values."""
    points = _as_numbers(X, "X")
    if points.ndim != 2 or points.shape[1] == 0:
        raise Refusal(f"X must have shape (points, features), not {points.shape}")
    if n_features is not None and points.shape[1] != n_features:
        raise Refusal(f"X has {points.shape[1]} features, but the model was fitted on {n_features}")
    return points


def as_training_set(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Labels, Ints]:
    """The points (n, d), the sorted distinct labels, and each point's index into them (n,)."""
    points = as_points(X)
    labels = np.asarray(y)
    if labels.shape != (len(points),):
        raise Refusal(f"y must hold one label for each of {len(points)} points, not shape {labels.shape}")
    if len(points) == 0:
        raise Refusal("there are no points to fit")
    if (labels != labels).any():
        raise Refusal("y contains NaN")
    try:
        in_order = np.sort(labels)
    except TypeError:
        raise Refusal("the labels in y cannot be sorted: use all integers or all text") from None
    classes = np.concatenate([in_order[:1], in_order[1:][in_order[1:] != in_order[:-1]]])
    return points, classes, classes.searchsorted(labels)


def as_grid_axes(xs: ArrayLike, ys: ArrayLike, n_features: int) -> tuple[Floats, Floats]:
    """The two axes of a grid, in any order and with any spacing."""
    if n_features != 2:
        raise Refusal(f"a grid needs a model of two features, not {n_features}")
    columns, rows = _as_numbers(xs, "xs"), _as_numbers(ys, "ys")
    if columns.ndim != 1 or rows.ndim != 1:
        raise Refusal("xs and ys must be one-dimensional")
    return columns, rows


def require_fitted(model: object) -> None:
    if not hasattr(model, "classes_"):
        raise Refusal(f"this {type(model).__name__} is not fitted yet: call fit first")


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise Refusal(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def require_integer(name: str, value: object, minimum: int) -> None:
    if isinstance(value, bool) or not isinstance(value, (int, Integral)) or int(value) < minimum:
        raise Refusal(f"{name} must be a whole number of at least {minimum}, not {value!r}")


def require_number(
    name: str, value: object, *, above: float = -math.inf, at_least: float = -math.inf, finite: bool = True
) -> None:
    if isinstance(value, bool) or not isinstance(value, (float, Real)) or math.isnan(value):
        raise Refusal(f"{name} must be a number, not {value!r}")
    if finite and math.isinf(value):
        raise Refusal(f"{name} must be finite, not {value!r}")
    if float(value) <= above:
        raise Refusal(f"{name} must be greater than {above:g}, not {value!r}")
    if float(value) < at_least:
        raise Refusal(f"{name} must be at least {at_least:g}, not {value!r}")


def _as_numbers(values: ArrayLike, name: str) -> Floats:
    try:
        numbers = np.array(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise Refusal(f"{name} must be a rectangular array of numbers") from None
    largest = np.abs(numbers).max(initial=0.0)
    if not math.isfinite(largest):
        raise Refusal(f"{name} contains NaN or infinity")
    if largest > LARGEST_VALUE:
        raise Refusal(f"{name} contains values beyond ±{LARGEST_VALUE:g}")
    return numbers
