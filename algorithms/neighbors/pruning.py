"""Which candidates a whole tile can do without. It all rests on one fact:

    If a is nearer than b at a tile's four corners, by a factor λ > 1, it is so all over the tile.

For λᵖ·d(q, a)ᵖ − d(q, b)ᵖ is a sum of one term for each axis, each of which falls and then rises along its
axis, so its maximum is at a corner. Chebyshev's distance follows as p → ∞. With λ a little above the rounding
error, what holds for the true distances holds for the computed ones. Say then that a *beats* b.

Take any team of as many candidates as the tile needs. Whoever is beaten by the whole team is out, and a
member that beats everyone outside the team is in. A good team is the choice of the tile's centre.

`from_corners` is each candidate's distance from each corner; the other tables are masks of candidates.
"""

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.neighbors.distances import just_above, just_below
from algorithms.neighbors.tiles import Batch

FAR = 1e300  # beyond any distance; multiplying a mask by it is quicker than np.where


def not_beaten(batch: Batch, from_corners: Floats, team: Bools) -> Bools:
    """The candidates that are as near to some corner as the team's farthest member."""
    worst = just_above((from_corners * team).max(batch.axis, keepdims=True))
    return np.logical_or.reduce(from_corners <= worst, batch.spot_axes, keepdims=True)


def sure_neighbors(batch: Batch, from_corners: Floats, team: Bools, keep: Bools) -> Bools:
    """The members of the team that beat all other kept candidates."""
    best_other = (from_corners + (team | ~keep) * FAR).min(batch.axis, keepdims=True)
    return team & (from_corners < just_below(best_other)).all(batch.spot_axes, keepdims=True)


def behind_in_a_tie(
    batch: Batch, coordinates: tuple[Floats, Floats], gaps: list[Floats], favoured: Floats
) -> Bools:
    """Candidates that Chebyshev's distance rules out by their index alone.

    Where the gap in y is the larger one all over a tile, it is the distance, and no point of the same y is
    nearer. After `need` such points, later points of that y are out. Likewise for x. The line to examine
    is that of the farthest favourite: `favoured` is each favourite's distance, and negative for the others.
    """
    axis = batch.axis
    last = favoured.argmax(axis, keepdims=True)
    behind = np.zeros_like(batch.real)
    for values, along, across in zip(coordinates, gaps, gaps[::-1], strict=True):
        on_line = batch.real & (values == np.take_along_axis(values, last, axis))
        least = np.maximum(
            along.min(batch.spot_axes, keepdims=True), -along.max(batch.spot_axes, keepdims=True)
        )
        level = on_line & (least >= np.abs(across).max(batch.spot_axes, keepdims=True))
        behind |= on_line & (np.cumsum(level, axis) - level >= batch.spread(batch.tiles.need))
    return behind
