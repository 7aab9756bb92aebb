"""One point's role in an SVM, and the charts that place every point by its y·f."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.svm import SVM, BinaryMachine
from algorithms.svm.optimality import midpoint_bias
from playground.core.content import Axis, Chart
from playground.core.fit import Fit
from playground.core.geometry import AxisLimits, Box
from playground.core.marks import Boxes, Label, Lines, Mark, Points
from playground.core.messages import tr
from playground.core.text import Block, number, sentences, spans
from playground.explain.highlights import spotlight
from playground.models.svm.common import MOST_DRAWN, constant_sentence, hinge, ink_of, versus, weights_note
from playground.models.svm.pairs import ON_MARGIN, Pair


@dataclass(frozen=True, eq=False)
class PointRole:
    pair: Pair
    alpha: float
    margin: float  # y·f
    trains: bool
    limits_bias: bool = False  # in any of its pairs

    @classmethod
    def of(cls, fit: Fit[SVM], row: int) -> "PointRole | None":
        """In the pair where the point matters most. None if its class has no training points."""
        class_id, point = fit.dataset.labels[row], fit.inputs(np.array([row]))
        roles, limits_bias = [], False
        for (negative, positive), machine in fit.model.machines_.items():
            if class_id in fit.class_ids[[negative, positive]]:
                is_it = fit.rows[machine.rows] == row
                alpha = machine.alpha[is_it]
                limits_bias |= _limits_bias(machine, is_it)
                sign = 1 if class_id == fit.class_ids[positive] else -1
                margin = sign * float(machine.decision_function(point)[0])
                roles.append(
                    cls(Pair.of(fit, negative, positive), float(alpha.sum()), margin, len(alpha) > 0)
                )
        role = max(roles, key=lambda role: (role.alpha, -role.margin), default=None)
        return role and replace(role, limits_bias=limits_bias)

    @property
    def slack(self) -> float:
        return float(hinge(np.array(self.margin)))

    @property
    def sentence(self) -> Block:
        numbers = {"alpha": number(self.alpha), "margin": number(self.margin), "slack": number(self.slack)}
        if self.pair.machine.is_constant:
            own = tr("This point has α = {alpha}.", alpha=number(self.alpha)) if self.trains else ""
            return (sentences(constant_sentence(self.pair), own),)
        template = self._template()
        if self.alpha and weights_note(self.pair):
            template = sentences(template, tr("Each class has its own C, by its weight."))
        return spans(template, **numbers)

    def _template(self) -> str:
        on_boundary = self.pair.on_boundary(np.array(self.margin))
        if not self.trains and on_boundary:
            return tr("This is a **test point**, so it has no α; it lies on the boundary itself (y·f = 0).")
        if not self.trains and self.margin > 0:
            return tr(
                "This is a **test point**, so it has no α and cannot move the boundary; it lies on its "
                "own side (y·f = {margin})."
            )
        if not self.trains:
            return tr(
                "This is a **test point**, so it has no α and cannot move the boundary; it lies on the "
                "wrong side (y·f = {margin})."
            )
        if self.alpha == 0 and self.limits_bias:
            return tr(
                "This point has **α = 0** (y·f = {margin}), so it does not pull on w. But every α is 0 or C, "
                "which leaves b a range, and deleting this point would widen it and move the boundary."
            )
        if self.alpha == 0 and self.margin <= 1 + ON_MARGIN:
            return tr(
                "This point sits on the margin (y·f = {margin}, slack 0), yet **α = 0**: other points "
                "hold the boundary without it."
            )
        if self.alpha == 0 and self.pair.fit.standardize:
            return tr(
                "This point is clear of the margin (y·f = {margin}, slack 0), so **α = 0**: deleting it "
                "would change nothing but the standardising."
            )
        if self.alpha == 0:
            return tr(
                "This point is clear of the margin (y·f = {margin}, slack 0), so **α = 0**: you could "
                "delete it and the boundary would not move."
            )
        if self.margin >= 1 - ON_MARGIN:
            return tr(
                "This point is a **support vector**: it sits on the margin (y·f = {margin}, slack 0) and "
                "holds the boundary in place with α = {alpha}."
            )
        if on_boundary:
            return tr(
                "This point is a **support vector**: it is on the boundary itself (y·f = 0, slack 1), so it "
                "pulls as hard as C allows, with α = {alpha}."
            )
        if self.margin > 0:
            return tr(
                "This point is a **support vector**: it is inside the margin (y·f = {margin}, slack "
                "{slack}), so it pulls as hard as C allows, with α = {alpha}."
            )
        return tr(
            "This point is a **support vector**: it is on the wrong side (y·f = {margin}, slack {slack}), "
            "so it pulls as hard as C allows, with α = {alpha}."
        )


def _limits_bias(machine: BinaryMachine, is_it: Bools) -> bool:
    """With no α between its bounds, b is the middle of a range, which a point with α = 0 may end."""
    alpha, rest = machine.alpha, ~is_it
    if alpha[is_it].any() or ((alpha > 0) & (alpha < machine.bounds)).any() or not alpha.any():
        return False
    # The scores hold the present b, so what comes back is the change in it.
    return abs(midpoint_bias(alpha[rest], machine.signs[rest], machine.scores[rest])) > ON_MARGIN


def hinge_chart(pair: Pair, marked: float) -> Chart:
    """Each point's slack, with a ring at y·f = `marked`."""
    left, right = _range(pair, marked)
    curve = Lines([np.array([[left, 1 - left], [1, 0], [right, 0]])], "text", 1.4)
    ring = np.array([marked, float(hinge(np.array(marked)))])
    marks = [curve, *_class_marks(pair, hinge(pair.margins)), *spotlight(ring)]
    return _chart(pair, marks, (left, right), 1 - left, tr("Hinge loss"), tr("slack ξ"))


def alpha_chart(pair: Pair, marked: float, alpha: float) -> Chart:
    """Each point's multiplier: C inside the margin, 0 beyond it, and anything between only on it."""
    marks = [*_class_marks(pair, pair.machine.alpha), *spotlight(np.array([marked, alpha]))]
    top = float(pair.machine.alpha.max()) or 1.0
    return _chart(pair, marks, _range(pair, marked), top, tr("Which points matter"), tr("weight α"))


def _range(pair: Pair, marked: float) -> tuple[float, float]:
    low, high = min(float(pair.margins.min()), marked, -1.0), max(float(pair.margins.max()), marked, 2.0)
    return low - 0.06 * (high - low), high + 0.06 * (high - low)


def _chart(pair: Pair, marks: list[Mark], ends: tuple[float, float], top: float, title: str, y: str) -> Chart:
    (left, right), top = ends, 1.18 * top
    zones: list[Mark] = [
        Boxes(np.array([[0, 1, -np.inf, np.inf]]), "faint", 0.45),
        Lines([np.array([[0, -top], [0, top]])], "muted", 1.0),
        Lines([np.array([[1, -top], [1, top]])], "muted", 1.0, dashed=True),
    ]
    names = ((left, 0, tr("wrong side")), (0, 1, tr("in margin")), (1, right, tr("clear")))
    zones += [
        Label(((start + stop) / 2, top), name, "muted", anchor=(0.5, 1), offset=(0, -4))
        for start, stop, name in names
        if stop - start > 0.19 * (right - left)
    ]
    limits = AxisLimits(Box(left, right, -0.06 * top, top), None)
    x = Axis(tr("y·f(x): how far on its own side"))
    return Chart([*zones, *marks], limits, x, Axis(y), title, versus(pair))


def _class_marks(pair: Pair, heights: Floats) -> list[Mark]:
    """The classes take turns, so that neither buries the other."""
    spots = np.column_stack([pair.margins, heights])
    sides = {sign: spots[pair.machine.signs == sign] for sign in (-1, 1)}
    if len(spots) > MOST_DRAWN:
        # Points less than a pixel apart look like one.
        step = (np.ptp(spots, axis=0) + 1e-300) / (MOST_DRAWN / 3)
        sides = {s: xy[np.unique(xy // step, axis=0, return_index=True)[1]] for s, xy in sides.items()}
    return [Points(xy[turn::3], ink_of(pair, sign), 7) for turn in range(3) for sign, xy in sides.items()]
