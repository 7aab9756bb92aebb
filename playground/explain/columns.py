"""A model's own numbers for each point, as columns of the Points table. Any model has its predictions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from playground.core.fit import Fit
from playground.core.geometry import Point
from playground.core.messages import tr, trc
from playground.core.text import number, shortened
from playground.models.svm.common import hinge, vector
from playground.models.svm.measures import hyperplane
from playground.models.svm.pairs import Pair

DIGITS = 4
DECIMALS = 9  # of y·f, which is measured against a margin of 1; the rest is rounding


@dataclass(frozen=True, eq=False)
class PointColumn:
    name: str
    title: str
    help: str
    values: Floats  # (n,) for the data set's rows; NaN where a point has none
    holds_classes: bool = False  # its values are class ids
    whole: bool = False


@dataclass(frozen=True, eq=False)
class PointNumbers:
    fit: Fit
    columns: Sequence[PointColumn]
    summary: str
    at_probe: int | None  # the class predicted there
    probe_on_boundary: bool  # so that class is only how a tie is settled


_Own = tuple[list[PointColumn], str]
_ClassIds = tuple[int, int] | None


def point_numbers(fit: Fit, pair: _ClassIds, probe: Point | None) -> PointNumbers:
    help = tr("The class that the model predicts. Mistakes are red.")
    predicted = PointColumn(
        "predicted", tr("predicted"), help, fit.predictions.astype(float), holds_classes=True
    )
    own, summary = _OWN.get(fit.adapter.name, _plain)(fit, pair, probe)
    at_probe = None if probe is None else int(fit.predict(np.array([probe]))[0])
    return PointNumbers(fit, [predicted, *own], summary, at_probe, _on_boundary(fit, pair, probe))


def _on_boundary(fit: Fit, class_ids: _ClassIds, probe: Point | None) -> bool:
    """Of the two classes whose margins show, unless a third takes the spot."""
    if probe is None or fit.adapter.name != "svm" or (pair := Pair.picked(fit, class_ids)) is None:
        return False
    score = float(pair.machine.decision_function(fit.to_model(probe))[0])
    winner = fit.predict(np.array([probe]))[0]
    return round(score, DECIMALS) == 0 and winner in fit.class_ids[[pair.negative, pair.positive]]


def _distances(fit: Fit, probe: Point | None, p: float = 2) -> list[PointColumn]:
    if probe is None:
        return []
    offsets = np.abs(fit.scaler.transform(fit.dataset.points) - fit.to_model(probe))
    longer = offsets.max(axis=1)  # divided out, or a high power would overflow
    distances = longer * np.linalg.norm(offsets / np.where(longer > 0, longer, 1)[:, None], ord=p, axis=1)
    help = tr("The distance to the probe, in the units that the model sees.")
    return [PointColumn("distance", tr("to probe"), help, distances)]


def _plain(fit: Fit, pair: _ClassIds, probe: Point | None) -> _Own:
    return _distances(fit, probe), ""


def _svm(fit: Fit, class_ids: _ClassIds, probe: Point | None) -> _Own:
    pair = Pair.picked(fit, class_ids)
    if pair is None:
        return _plain(fit, class_ids, probe)
    dataset, machine = fit.dataset, pair.machine
    negative, positive = fit.class_ids[[pair.negative, pair.positive]]
    alpha, margins, slack = np.full((3, len(dataset)), np.nan)
    rows = fit.rows[machine.rows]
    alpha[rows], margins[rows], slack[rows] = machine.alpha, pair.margins, hinge(pair.margins)
    if (tested := dataset.is_test & np.isin(dataset.labels, (negative, positive))).any():
        scores = machine.decision_function(fit.scaler.transform(dataset.points[tested]))
        margins[tested] = np.where(dataset.labels[tested] == positive, scores, -scores)
    columns = [
        PointColumn("alpha", "α", tr("The point’s multiplier. Only support vectors have α > 0."), alpha),
        PointColumn(
            "margin", "y·f", tr("How far it lies on its own side: 1 on the margin, 0 on the boundary."),
            margins.round(DECIMALS),
        ),
        PointColumn("slack", "ξ", tr("Its slack, max(0, 1 − y·f)."), slack),
    ]  # fmt: skip
    return [*columns, *_distances(fit, probe)], _svm_summary(pair)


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


def _tree(fit: Fit, pair: _ClassIds, probe: Point | None) -> _Own:
    tree = fit.model.tree_
    numbers, waiting, count = np.zeros(len(tree.feature)), [0], 0
    while waiting:
        node = waiting.pop()
        if tree.feature[node] < 0:
            numbers[node] = count = count + 1
        else:
            waiting += [tree.right[node], tree.left[node]]
    leaves = numbers[tree.apply(fit.scaler.transform(fit.dataset.points))]
    help = tr("The leaf that it falls in, counted from the left of the tree.")
    return [PointColumn("leaf", tr("leaf"), help, leaves, whole=True), *_distances(fit, probe)], ""


def _knn(fit: Fit, pair: _ClassIds, probe: Point | None) -> _Own:
    if probe is None:
        return [], tr("Place the probe to see each point’s distance to it.")
    nearest = fit.model.kneighbors(fit.to_model(probe))[1][0]
    ranks = np.full(len(fit.dataset), np.nan)
    ranks[fit.rows[nearest]] = np.arange(1, len(nearest) + 1)
    help = tr("Its place among the probe’s k neighbours.")
    rank = PointColumn("rank", trc("of a neighbour", "rank"), help, ranks, whole=True)
    return [*_distances(fit, probe, fit.model.p_), rank], ""


_OWN: Mapping[str, Callable[[Fit, _ClassIds, Point | None], _Own]] = {"svm": _svm, "tree": _tree, "knn": _knn}
