"""Straight lines, scored by the SVM's objective ½‖w‖² + CΣξ.

A line fixes w and b only up to a common factor. With dᵢ the distance of point i from the line, positive on
its own side, the objective at ‖w‖ = s is

    J(s) = ½s² + C Σ max(0, 1 − s·dᵢ),

and a dragged line is scored at the s that makes J least. The SVM is the best of all lines so scored.
With class weights, each term of a sum over the points is multiplied by its class's weight.
"""

import math
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from algorithms.svm import BinaryMachine
from playground.models.svm.common import hinge


@dataclass(frozen=True, eq=False)
class ScoredLine:
    """A line with its objective at the best ‖w‖, in the model's units."""

    through: Floats  # (2,) a point on the line
    normal: Floats  # (2,) of length 1, towards the positive class
    norm: float  # ‖w‖
    slack: float  # Σξ
    objective: float  # infinite where the line breaks a hard margin
    mistakes: int
    slacks: Floats  # ξ of each of the machine's points

    @classmethod
    def best_scaled(cls, through: Floats, normal: Floats, machine: BinaryMachine) -> "ScoredLine":
        """The line with that normal, facing whichever way costs less, on the machine's points at its C."""
        normal = normal / math.hypot(*normal)
        distances = machine.signs * ((machine.points - through) @ normal)
        if math.isinf(machine.C):
            flip = np.count_nonzero(distances < 0) > np.count_nonzero(distances > 0)
        else:
            flip = (machine.costs * distances).sum() < 0  # J′(0) = −CΣd, so this way J only rises from s = 0
        if flip:
            normal, distances = -normal, -distances
        mistakes = int(np.count_nonzero(distances <= 0))
        if math.isinf(machine.C):
            norm = math.inf if mistakes else 1 / float(distances.min())
            return cls(through, normal, norm, 0.0, norm * norm / 2, mistakes, np.zeros(len(distances)))
        norm = best_norm(distances, machine.bounds)
        slack = float(machine.costs @ (slacks := hinge(norm * distances)))
        return cls(through, normal, norm, slack, norm * norm / 2 + machine.C * slack, mistakes, slacks)

    @classmethod
    def given(cls, weights: Floats, scores: Floats, machine: BinaryMachine) -> "ScoredLine":
        """The line with this w, and these w·x + b. Where w = 0 there is none, and the normal is zero."""
        norm, margins = math.hypot(*weights), machine.signs * scores
        normal = weights / (norm or 1.0)
        through = machine.points[0] - normal * scores[0] / (norm or 1.0)
        slack = float(machine.costs @ (slacks := hinge(margins)))
        objective = norm * norm / 2 + (0.0 if math.isinf(machine.C) else machine.C * slack)
        return cls(through, normal, norm, slack, objective, int(np.count_nonzero(margins <= 0)), slacks)

    @classmethod
    def optimum(cls, machine: BinaryMachine) -> "ScoredLine":
        assert machine.weights is not None
        return cls.given(machine.weights, machine.scores, machine)

    @property
    def coefficients(self) -> Floats:
        """w₁, w₂ and b. A line that has no useful ‖w‖ takes 1."""
        weights = self.normal * (self.norm if 0 < self.norm < math.inf else 1.0)
        return np.append(weights, -weights @ self.through)

    @property
    def margin(self) -> float:
        return 2 / self.norm if self.norm else math.inf


def turned(direction: Floats) -> Floats:
    """The direction rotated by 90°, which gives a line's normal."""
    return np.array([-direction[1], direction[0]])


def best_norm(distances: Floats, C: Floats | float) -> float:
    """The s ≥ 0 that minimises J, exactly.

    As s grows, the points leave the margin one by one, the farthest first, each at s = 1/dᵢ. Until the
    next one leaves, J′(s) = s − C Σ dᵢ over those still inside. J is convex, so the answer is the furthest
    that any of these stretches gets before its slope reaches 0 or it ends.
    """
    order = np.argsort(distances)
    ordered, level_at = distances[order], (C * distances)[order].cumsum()
    leaves = ordered > 1e-300
    return float(np.minimum(level_at[leaves], 1 / ordered[leaves]).max(initial=0.0))
