"""The usual slips in working KNN by hand."""

import math
from collections.abc import Sequence

from playground.core.messages import tr
from playground.explain.questions import Slip
from playground.explain.worked.problems import Spot


def distance_slips(point: Spot, probe: Spot, metric: str) -> list[Slip]:
    a, b = point[0] - probe[0], point[1] - probe[1]
    if metric == "euclidean":
        hint = tr(r"The Euclidean distance is $\sqrt{\Delta_1^2 + \Delta_2^2}$.")
        other = Slip(tr("That is what the Manhattan distance gives."), abs(a) + abs(b), hint)
        own = Slip(tr("That is the squared distance."), a * a + b * b, tr("Take its square root."))
    else:
        hint = tr(r"The Manhattan distance is $|\Delta_1| + |\Delta_2|$.")
        other = Slip(tr("That is what the Euclidean distance gives."), math.hypot(a, b), hint)
        own = Slip(tr("That is what letting gaps of opposite signs cancel gives."), abs(a + b), hint)
    return [other, own, Slip(tr("That is what taking only the larger gap gives."), max(abs(a), abs(b)), hint)]


def neighbour_slips(points: Sequence[Spot], probe: Spot, metric: str, k: int) -> list[Slip]:
    """For each slip in the distance, the neighbours that it finds, unless a tie leaves them open."""
    slips = []
    for distances in zip(*(distance_slips(point, probe, metric) for point in points), strict=True):
        values = [slip.calculation for slip in distances]
        last = sorted(values)[k - 1]
        if len(near := frozenset(row for row, value in enumerate(values) if value <= last)) == k:
            slips.append(Slip(distances[0].sentence, near, distances[0].hint))
    return slips
