"""The SVM's columns in the Points table: α, y·f and ξ."""

import numpy as np

from algorithms.svm import SVM
from playground.core.adapter import Columns, PointColumn
from playground.core.fit import Fit
from playground.core.geometry import Point
from playground.core.messages import tr
from playground.core.text import number, shortened
from playground.explain.columns import DIGITS, distances
from playground.models.svm.common import hinge, vector
from playground.models.svm.measures import hyperplane
from playground.models.svm.pairs import Pair

DECIMALS = 9  # of y·f, which is measured against a margin of 1; the rest is rounding


def is_on_boundary(fit: Fit[SVM], class_ids: tuple[int, int] | None, probe: Point) -> bool:
    """Of the two classes whose margins show, unless a third takes the spot."""
    if (pair := Pair.picked(fit, class_ids)) is None:
        return False
    score = float(pair.machine.decision_function(fit.to_model(probe))[0])
    winner = fit.predict(np.array([probe]))[0]
    return round(score, DECIMALS) == 0 and winner in fit.class_ids[[pair.negative, pair.positive]]


def columns(fit: Fit[SVM], class_ids: tuple[int, int] | None, probe: Point | None) -> Columns:
    pair = Pair.picked(fit, class_ids)
    if pair is None:
        return distances(fit, probe), ""
    dataset, machine = fit.dataset, pair.machine
    negative, positive = fit.class_ids[[pair.negative, pair.positive]]
    alpha, margins, slack = np.full((3, len(dataset)), np.nan)
    rows = fit.rows[machine.rows]
    alpha[rows], margins[rows], slack[rows] = machine.alpha, pair.margins, hinge(pair.margins)
    if (tested := dataset.is_test & np.isin(dataset.labels, (negative, positive))).any():
        scores = machine.decision_function(fit.inputs(np.flatnonzero(tested)))
        margins[tested] = np.where(dataset.labels[tested] == positive, scores, -scores)
    columns = [
        PointColumn("alpha", "α", tr("The point’s multiplier. Only support vectors have α > 0."), alpha),
        PointColumn(
            "margin", "y·f", tr("How far it lies on its own side: 1 on the margin, 0 on the boundary."),
            margins.round(DECIMALS),
        ),
        PointColumn("slack", "ξ", tr("Its slack, max(0, 1 − y·f)."), slack),
    ]  # fmt: skip
    return [*columns, *distances(fit, probe)], _svm_summary(pair)


def _svm_summary(pair: Pair) -> str:
    fit = pair.fit
    if len(fit.class_ids) > 2:
        first, second = (shortened(fit.class_name(index)) for index in (pair.positive, pair.negative))
        return tr("α, y·f and ξ are those of “{first}” against “{second}”.", first=first, second=second)
    if plane := hyperplane(fit):
        w, b = vector(np.array(plane[0]), DIGITS), number(plane[1], DIGITS)
        if fit.standardize:
            return tr("w = {w}, b = {b}, in the data’s own units", w=w, b=b)
        return tr("w = {w}, b = {b}", w=w, b=b)
    b = number(round(pair.machine.bias, DECIMALS), DIGITS)
    return tr("b = {b}. Choose the linear kernel to see w.", b=b)
