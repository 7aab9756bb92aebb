"""Three-dimensional spaces to lift the points into, each with the plane that divides it."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from algorithms.svm import SVM, BinaryMachine, NotSeparableError
from algorithms.svm.kernels import PolynomialKernel
from playground.core.errors import UserError
from playground.core.messages import tr

LARGEST_COORDINATE = 1e30  # kernel values reach a coordinate's fourth power, and must not overflow


@dataclass(frozen=True)
class LiftingMap:
    """A map φ from the plane, and the kernel that gives φ(a)·φ(b) without it."""

    axes: tuple[str, str, str]
    features: Callable[[Floats, Floats], list[Floats]]
    kernel_tex: str
    kernel: Callable[[Floats, Floats], float]

    def __call__(self, X: Floats) -> Floats:
        return np.column_stack(self.features(X[:, 0], X[:, 1]))


SQUARES = LiftingMap(
    ("x₁²", "√2·x₁x₂", "x₂²"),
    lambda x1, x2: [x1 * x1, math.sqrt(2) * x1 * x2, x2 * x2],
    r"(a \cdot b)^2",
    lambda a, b: float(a @ b) ** 2,
)
BOWL = LiftingMap(
    ("x₁", "x₂", "x₁² + x₂²"),
    lambda x1, x2: [x1, x2, x1 * x1 + x2 * x2],
    r"a \cdot b + \|a\|^2 \|b\|^2",
    lambda a, b: float(a @ b + (a @ a) * (b @ b)),
)


@dataclass(frozen=True, eq=False)
class Space:
    """`lift` takes points (n, 2) in the model's units to (n, 3), where the plane is w·p + b = 0."""

    axes: tuple[str, str, str]
    lift: Callable[[Floats], Floats]
    weights: Floats | None  # None where a hard margin has no solution
    bias: float
    own: bool  # the plane is the model on the canvas

    def scores(self, lifted: Floats) -> Floats:
        return np.zeros(len(lifted)) if self.weights is None else lifted @ self.weights + self.bias


def is_squares_kernel(machine: BinaryMachine) -> bool:
    kernel = machine.kernel
    return isinstance(kernel, PolynomialKernel) and kernel.degree == 2 and kernel.coef0 == 0


def feature_space(phi: LiftingMap, machine: BinaryMachine) -> Space:
    """The machine's own plane if φ is its feature map. Otherwise a linear SVM is fitted there, at its C."""
    if np.abs(machine.points).max() > LARGEST_COORDINATE:
        raise UserError(tr("These coordinates are too large to square unless they are standardised."))
    if phi is SQUARES and is_squares_kernel(machine):
        assert isinstance(machine.kernel, PolynomialKernel)
        gamma = machine.kernel.gamma  # (γ a·b)² = γφ(a)·γφ(b)
        weights = (machine.alpha * machine.signs) @ (gamma * phi(machine.points))
        if machine.is_constant:
            weights = np.zeros(3)
        axes = ("γx₁²", "√2·γx₁x₂", "γx₂²")
        return Space(axes, lambda X: gamma * phi(X), weights, machine.bias, own=True)
    try:
        costs = dict(zip(machine.signs.tolist(), machine.costs.tolist(), strict=True))
        fitted = (
            SVM("linear", machine.C, class_weight=costs)
            .fit(phi(machine.points), machine.signs)
            .machines_[0, 1]
        )
    except NotSeparableError:
        return Space(phi.axes, phi, None, 0.0, own=False)
    return Space(phi.axes, phi, fitted.weights, fitted.bias, own=False)


def score_space(machine: BinaryMachine) -> Space:
    """A surface of height f(x), which crosses zero at the boundary. It is not a feature space."""

    def lift(X: Floats) -> Floats:
        return np.column_stack([X, machine.decision_function(X)])

    return Space(("x₁", "x₂", "f(x)"), lift, np.array([0.0, 0.0, 1.0]), 0.0, own=True)
