"""The points that a fit can be judged on without refitting."""

from typing import NamedTuple

from algorithms.arrays import Floats, Ints
from playground.core.evaluation import point_kinds
from playground.core.fit import Fit
from playground.core.messages import tr
from playground.core.params import Choice

KINDS = {"unseen": tr("Unseen points"), "test": tr("Test points"), "training": tr("Training points")}


class HeldOut(NamedTuple):
    kind: str
    name: str  # in a legend
    points: Floats  # with every feature that the model sees
    labels: Ints


def held_out_sets(fit: Fit) -> list[HeldOut]:
    """The held-out sets that exist. The scores beside the plane use the first."""
    dataset, test, sets = fit.dataset, fit.dataset.is_test, []
    if unseen := fit.unseen:
        sets.append(HeldOut("unseen", tr("unseen"), unseen.points, unseen.labels))
    if test.any():
        sets.append(HeldOut("test", tr("test"), dataset.values[test], dataset.labels[test]))
    return sets


def points_control(fit: Fit) -> Choice:
    kinds = point_kinds(fit)
    help = tr("Which points to count. Those that the model never saw give the fairer picture.")
    return Choice("points", tr("Count"), help, kinds[0], options={kind: KINDS[kind] for kind in kinds})
