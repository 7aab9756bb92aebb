"""The support vector machine.

For two classes labelled yᵢ = ±1, the SVM finds the function f(x) = w·φ(x) + b with the widest margin:

    minimise  ½‖w‖² + C Σ ξᵢ    subject to    yᵢ f(xᵢ) ≥ 1 − ξᵢ  and  ξᵢ ≥ 0.

The slack ξᵢ is how far point i falls short of its margin, and C is the price of slack; C = ∞ allows
none. With a Lagrange multiplier αᵢ for each point and the kernel K(a, b) = φ(a)·φ(b), the dual is

    maximise  Σ αᵢ − ½ ΣΣ αᵢ αⱼ yᵢ yⱼ K(xᵢ, xⱼ)    subject to    0 ≤ αᵢ ≤ C  and  Σ αᵢ yᵢ = 0,

and f(x) = Σ αᵢ yᵢ K(xᵢ, x) + b. Only the support vectors, the points with αᵢ > 0, take part.
With class weights, each point has a C of its own: C times the weight of its class.
With more classes, each pair gets a machine of its own, and the machines vote (`voting`).

Where φ is short enough to write out, `feature_solver` works on the first problem. Otherwise
`kernel_solver` works on the second. `optimality` judges what either returns.

Two classes by plain SMO, on one page: `algorithms/textbook/svm.py`.
"""

import math
from itertools import combinations
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats, Ints, Labels
from algorithms.base import Classifier
from algorithms.checks import (
    ClassWeight,
    as_class_weights,
    as_grid_axes,
    as_training_set,
    require_choice,
    require_fitted,
    require_integer,
    require_number,
)
from algorithms.control import MEMORY_LIMIT, checkpoint
from algorithms.errors import MachinesTooLargeError, TooManyClassesError
from algorithms.slices import Slice
from algorithms.svm.feature_solver import fit_with_features, has_few_features
from algorithms.svm.kernel_solver import fit_with_kernel
from algorithms.svm.kernels import (
    Kernel,
    LinearKernel,
    PolynomialKernel,
    RBFKernel,
    require_finite_values,
    scale_gamma,
)
from algorithms.svm.machine import BinaryMachine, Problem
from algorithms.svm.optimality import GAP_LIMIT
from algorithms.svm.voting import OneVsOne
from algorithms.svm.warm_start import still_optimal

KERNELS = ("linear", "poly", "rbf")
PER_MACHINE = 4000  # bytes, apart from its points


class SVM(Classifier):
    """A support vector classifier. `C=math.inf` asks for a hard margin.

    `class_weight` is None, "balanced" or {label: weight}, and multiplies C for the points of each class.

    After `fit`:
        classes_      the sorted labels
        machines_     {(i, j): BinaryMachine} for class indices i < j; f is positive for class j
        support_      the sorted indices of the points that are a support vector of any machine
        gamma_        the value of gamma that was used
        duality_gap_  the largest relative duality gap of any machine
        converged_    whether that gap is at most 1e-7
    """

    def __init__(
        self,
        kernel: str = "rbf",
        C: float = 1.0,
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 1.0,
        class_weight: ClassWeight = None,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.class_weight = class_weight

    def fit(self, X: ArrayLike, y: ArrayLike, warm_start: "SVM | None" = None) -> Self:
        """Fit points X (n, d) with labels y (n,). A `warm_start` gives the same answer, often sooner."""
        self._check_parameters()
        points, classes, codes = as_training_set(X, y)
        weights = as_class_weights(self.class_weight, classes, codes)
        costs = np.ones(len(codes)) if weights is None or math.isinf(self.C) else weights[codes]
        gamma = scale_gamma(points) if isinstance(self.gamma, str) else float(self.gamma)
        kernel = self._make_kernel(gamma)
        require_finite_values(kernel, points)
        _require_memory(len(points), points.shape[1], len(classes))
        earlier = _machines_by_labels(warm_start)
        labels = classes.tolist()
        members = [codes == index for index in range(len(classes))]

        machines = {}
        is_support = np.zeros(len(points), dtype=bool)
        pairs = list(combinations(range(len(classes)), 2))
        for done, (i, j) in enumerate(pairs):
            checkpoint(done / len(pairs) if len(pairs) > 1 else None)
            rows = (members[i] | members[j]).nonzero()[0]
            signs = np.where(members[j][rows], 1.0, -1.0)
            problem = Problem(rows, points.take(rows, axis=0), signs, kernel, float(self.C), costs[rows])
            machines[i, j] = machine = _fit_pair(problem, earlier.get((labels[i], labels[j])))
            is_support[rows[machine.alpha > 0]] = True

        self.machines_: dict[tuple[int, int], BinaryMachine] = machines
        self.support_: Ints = is_support.nonzero()[0]
        self.gamma_ = gamma
        self.duality_gap_ = max((machine.duality_gap for machine in machines.values()), default=0.0)
        self.converged_ = self.duality_gap_ <= GAP_LIMIT
        self._finish_fit(X, points, classes)
        return self

    @property
    def dual_coef_(self) -> Floats:
        """αᵢ yᵢ, shape (machines, len(support_)); 0 where a point does not support that machine."""
        coefficients = np.zeros((len(self.machines_), len(self.support_)))
        for row, machine in zip(coefficients, self.machines_.values(), strict=True):
            supports = machine.alpha > 0
            row[self.support_.searchsorted(machine.rows[supports])] = (machine.alpha * machine.signs)[
                supports
            ]
        return coefficients

    @property
    def intercept_(self) -> Floats:
        """b, shape (machines,)."""
        return np.array([machine.bias for machine in self.machines_.values()])

    @property
    def coef_(self) -> Floats:
        """w, shape (machines, d), for the linear kernel."""
        weights = [machine.weights for machine in self.machines_.values()]
        if any(w is None for w in weights):
            raise AttributeError("coef_ exists only for the linear kernel")
        return np.array(weights).reshape(len(weights), self._n_features)

    def decision_function(self, X: ArrayLike) -> Floats:
        """f(x). Two classes: shape (n,), positive for `classes_[1]`. Otherwise (n, pairs), as `machines_`."""
        values = self._one_vs_one().values_at(self._queries(X))
        return values[0] if len(values) == 1 else values.T

    def predict(self, X: ArrayLike) -> Labels:
        winners = self._one_vs_one().winners_at(self._queries(X))
        return self.classes_[winners]

    def predict_grid(self, xs: ArrayLike, ys: ArrayLike, on: Slice | None = None) -> Ints:
        """The prediction at each pixel as an index into `classes_`, shape (len(ys), len(xs))."""
        return self._one_vs_one(on).on_grid(*as_grid_axes(xs, ys, self._n_features, on))

    def vote_grid(self, xs: ArrayLike, ys: ArrayLike, on: Slice | None = None) -> tuple[Ints, Floats]:
        """`predict_grid`, and the winner's lead: its least |f| against another class (∞ if alone).

        In a tied vote it is the least |f| of any tied class, or the gap that broke the tie if that is less.
        """
        one_vs_one = self._one_vs_one(on)
        columns, rows = as_grid_axes(xs, ys, self._n_features, on)
        lead = np.full((len(rows), len(columns)), np.inf)
        return one_vs_one.on_grid(columns, rows, lead), lead

    def _one_vs_one(self, on: Slice | None = None) -> OneVsOne:
        require_fitted(self)
        functions = {pair: machine.function_on(on) for pair, machine in self.machines_.items()}
        return OneVsOne(functions, len(self.classes_))

    def _make_kernel(self, gamma: float) -> Kernel:
        if self.kernel == "linear":
            return LinearKernel()
        if self.kernel == "poly":
            return PolynomialKernel(gamma, int(self.degree), float(self.coef0))
        return RBFKernel(gamma)

    def _check_parameters(self) -> None:
        require_choice("kernel", self.kernel, KERNELS)
        require_number("C", self.C, above=0, finite=False)
        if isinstance(self.gamma, str):
            if self.gamma != "scale":
                raise ValueError(f'gamma must be a positive number or "scale", not {self.gamma!r}')
        else:
            require_number("gamma", self.gamma, above=0)
        require_integer("degree", self.degree, 1)
        # With a negative coef0 the polynomial is no inner product, and the problem has no single optimum.
        require_number("coef0", self.coef0, at_least=0 if self.kernel == "poly" else -np.inf)


def _fit_pair(problem: Problem, earlier: BinaryMachine | None) -> BinaryMachine:
    if earlier is not None and (kept := still_optimal(problem, earlier)):
        return kept
    if has_few_features(problem):
        return fit_with_features(problem)
    return fit_with_kernel(problem, earlier)


def _require_memory(n: int, d: int, n_classes: int) -> None:
    """Each point belongs to a machine for every other class, which keeps it with its α, cost and score."""
    pairs = n_classes * (n_classes - 1) // 2
    room = MEMORY_LIMIT // 2  # the other half is for the solver
    budget = room - PER_MACHINE * pairs
    if budget <= 0:
        most = math.isqrt(2 * room // PER_MACHINE)
        raise TooManyClassesError(n_classes, most, "an SVM needs a machine for every pair")
    affordable = budget // (8 * (2 * d + 6) * max(1, n_classes - 1))
    if n > affordable:
        raise MachinesTooLargeError(n, n_classes, affordable)


def _machines_by_labels(model: SVM | None) -> dict[tuple[object, object], BinaryMachine]:
    if model is None:
        return {}
    if not isinstance(model, SVM):
        raise ValueError(f"warm_start must be a fitted SVM, not {type(model).__name__}")
    require_fitted(model)
    labels = model.classes_.tolist()
    return {(labels[i], labels[j]): machine for (i, j), machine in model.machines_.items()}
