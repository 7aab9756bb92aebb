"""A fitted two-class SVM."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats, Ints
from algorithms.checks import as_grid_axes, as_points
from algorithms.slices import Slice
from algorithms.svm.kernels import Kernel
from algorithms.svm.optimality import GAP_LIMIT


class DecisionFunction(Protocol):
    """A form of f that is quick and accurate to evaluate."""

    @property
    def rounding(self) -> float:
        """The most by which `on_grid` and `at` can differ."""

    def at(self, points: Floats) -> Floats: ...

    def on_grid(self, xs: Floats, ys: Floats, out: Floats) -> None: ...

    def sliced(self, on: Slice) -> "DecisionFunction":
        """f on that plane, as a function of two features."""


@dataclass(frozen=True, eq=False)
class Problem:
    """One pair of classes to separate."""

    rows: Ints  # (n,) indices into the training set
    points: Floats  # (n, d)
    signs: Floats  # (n,) the labels yᵢ = ±1
    kernel: Kernel
    C: float
    costs: Floats  # (n,) the weight of each point's class, which multiplies the price of its slack

    @property
    def bounds(self) -> Floats:
        """Each point's own C, the most that its α can be, shape (n,)."""
        return self.C * self.costs


@dataclass(frozen=True, eq=False)
class BinaryMachine(Problem):
    """A problem with its solution, f(x) = Σ αᵢ yᵢ K(xᵢ, x) + b. Fits share these arrays: only read them."""

    alpha: Floats  # (n,) exactly 0 or exactly `bounds` at the bounds
    bias: float  # b
    scores: Floats  # (n,) f at the points
    norm_squared: float  # ‖w‖²; the margin is 2 / ‖w‖ wide
    weights: Floats | None  # (d,) w, for the linear kernel
    duality_gap: float  # relative to the objective
    function: DecisionFunction
    drift: float = 0.0  # rounding error that warm starts have added to `scores`

    @property
    def converged(self) -> bool:
        return self.duality_gap <= GAP_LIMIT

    @property
    def is_constant(self) -> bool:
        """Whether w = 0, so that f is b everywhere and there is neither a boundary nor a margin."""
        return self.norm_squared == 0 and bool((self.scores == self.bias).all())

    def decision_function(self, X: ArrayLike) -> Floats:
        """f at each row of X, shape (n,)."""
        return self.function.at(as_points(X, self.points.shape[1]))

    def decision_grid(self, xs: ArrayLike, ys: ArrayLike, on: Slice | None = None) -> Floats:
        """f on a grid, shape (len(ys), len(xs))."""
        columns, rows = as_grid_axes(xs, ys, self.points.shape[1], on)
        values = np.empty((len(rows), len(columns)))
        self.function_on(on).on_grid(columns, rows, values)
        return values

    def function_on(self, on: Slice | None) -> DecisionFunction:
        return self.function.sliced(on) if on else self.function
