"""The points that a fit can be judged on without refitting."""

from typing import NamedTuple

from algorithms.arrays import Floats, Ints
from playground.core.fit import Fit
from playground.core.messages import tr


class HeldOut(NamedTuple):
    kind: str
    name: str  # in a legend
    points: Floats
    labels: Ints


def held_out_sets(fit: Fit) -> list[HeldOut]:
    """Those that there are. The first is the one that the scores beside the plane use."""
    dataset, test, sets = fit.dataset, fit.dataset.is_test, []
    if unseen := fit.unseen:
        sets.append(HeldOut("unseen", tr("unseen"), unseen.points, unseen.labels))
    if test.any():
        sets.append(HeldOut("test", tr("test"), dataset.points[test], dataset.labels[test]))
    return sets
