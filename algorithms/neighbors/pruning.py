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
from algorithms.neighbors.selection import mark_nearest
from algorithms.neighbors.tiles import Batch

WORTH_THINNING = 100  # candidates beyond twice the need
MOST_ROUNDS = 6


def not_beaten(batch: Batch, from_corners: Floats, team: Bools) -> Bools:
    """The candidates that are as near to some corner as the team's farthest member."""
    worst = just_above((from_corners * team).max(batch.axis, keepdims=True))
    return np.logical_or.reduce(from_corners <= worst, batch.spot_axes, keepdims=True)


def sure_neighbors(batch: Batch, from_corners: Floats, team: Bools, keep: Bools) -> Bools:
    """The members of the team that beat all other kept candidates."""
    best_other = (from_corners + np.where(keep & ~team, 0.0, np.inf)).min(batch.axis, keepdims=True)
    return team & (from_corners < just_below(best_other)).all(batch.spot_axes, keepdims=True)


def thinned(batch: Batch, from_corners: Floats, keep: Bools) -> Bools:
    """`keep` after further teams have played, if the first one left most of some long lists standing.

    That happens far from the data, in a tile across a crease of the Manhattan or Chebyshev distance: the
    centre's choice is then poor at half of the corners. Each further team is picked to beat one survivor
    by the widest margin, and so takes out all the candidates behind that one.
    """
    tiles, axis = batch.tiles, batch.axis
    before = tiles.count
    if keep.shape[axis] <= WORTH_THINNING:
        return keep
    for turn in range(MOST_ROUNDS):
        count = keep.sum(axis).ravel()
        spare = count - 2 * tiles.need
        worthwhile = (count > 0.5 * before) if turn == 0 else (count < 0.8 * before)
        if 4 * spare[worthwhile & (spare > WORTH_THINNING)].sum() <= count.sum():
            break
        # Each round aims at a survivor from a different part of the list.
        places = np.cumsum(keep, axis)
        target = (places > batch.spread(count * (2 * turn + 1) // (2 * MOST_ROUNDS))).argmax(
            axis, keepdims=True
        )
        deficit = (from_corners - np.take_along_axis(from_corners, target, axis)).max(
            batch.spot_axes, keepdims=True
        )
        team = mark_nearest(np.where(keep, deficit, np.inf), batch.spread(tiles.need), axis)
        keep = keep & not_beaten(batch, from_corners, team)
        before = count
    return keep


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
