"""Picking the k nearest from tables of distances. Equal distances always go to the earlier point."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.neighbors.distances import just_above

SHORT_LIST = 28  # up to this length, comparing all pairs is quicker than sorting
HARMLESS_PADDING = 8  # a batch may waste one part in this many of its capacity


def nearest(table: Floats, points: Ints, k: int, tie: float) -> tuple[Floats, Ints]:
    """The k smallest distances of each row of `table` (m, w), in order, and their points, both (m, k).

    `points`, (w,) or (m, w), says which point each entry measures. `tie` is the metric's `tie_width`.
    """
    rows = np.arange(len(table))[:, None]
    points = np.broadcast_to(points, table.shape)
    if table.shape[1] > 2 * k + 48:
        table, columns = _shortlist(table, k)
        points = points[rows, columns]
    # NumPy's quick sort breaks ties anyhow. One extra entry shows the rows where that matters.
    columns = np.argsort(table, axis=1)[:, : k + 1]
    found = table[rows, columns]
    tied = np.flatnonzero((found[:, 1:] <= found[:, :-1] * (1 + 2 * tie)).any(axis=1))
    found, neighbors = found[:, :k], points[rows, columns[:, :k]]
    if len(tied):
        found[tied], neighbors[tied] = _earliest(table[tied], points[tied], found[tied, -1:], k, tie)
    return found, neighbors


def kth_bound(table: np.ndarray, k: int) -> np.ndarray:
    """A value (..., 1) that at least k entries of each row (..., w) do not exceed, and few more than k.

    The k-th smallest of the minima of many groups is such a value, and much quicker to find than the k-th
    smallest entry. A group takes entries from all along the row, in case the row is sorted.
    """
    size = table.shape[-1] // (4 * k + 32)
    if size > 1:
        groups = table.shape[-1] // size
        table = table[..., : size * groups].reshape(*table.shape[:-1], size, groups).min(axis=-2)
    return np.partition(table, k - 1)[..., k - 1 : k]


def packed(mask: Bools) -> tuple[Ints, Bools]:
    """The columns of each row's True entries, as a padded table, and which of its entries are real."""
    rows, columns = np.divmod(np.flatnonzero(mask), mask.shape[1])
    counts = np.bincount(rows, minlength=len(mask))
    real = np.arange(counts.max()) < counts[:, None]
    table = np.zeros(real.shape, np.intp)
    table[real] = columns
    return table, real


def _shortlist(table: Floats, k: int) -> tuple[Floats, Ints]:
    """A narrow table with the k smallest entries of each row and their ties, and their columns."""
    columns, real = packed(table <= just_above(kth_bound(table, k)))
    return np.where(real, table[np.arange(len(table))[:, None], columns], np.inf), columns


def _earliest(table: Floats, points: Ints, radius: Floats, k: int, tie: float) -> tuple[Floats, Ints]:
    """All points inside each row's radius and the earliest on it, k in all, by distance and then index."""
    rows = np.arange(len(table))[:, None]
    inside, outside = table < radius * (1 - tie), table > radius * (1 + tie)
    priority = np.where(inside, -1, np.where(outside, np.iinfo(np.intp).max, points))
    columns = np.argpartition(priority, k - 1, axis=1)[:, :k]
    columns = columns[rows, np.argsort(table[rows, columns], axis=1)]
    found, points = table[rows, columns], points[rows, columns]
    # Tied distances become the same number, so that they also weigh the same.
    found[:, 1:] *= found[:, 1:] > found[:, :-1] * (1 + tie)
    found = np.maximum.accumulate(found, axis=1)
    return found, points[rows, np.lexsort((points, found), axis=1)]


def mark_nearest(table: Floats, wanted: Ints, axis: int, tie: float = 0.0) -> Bools:
    """A mask of the `wanted` smallest entries along `axis` (0 or -1), where points are in index order.

    `wanted` has as many axes as `table`, and broadcasts against it with length 1 along `axis`.
    """
    in_all = wanted.sum() * (table.size // table.shape[axis] // wanted.size)
    if axis == 0 and len(table) <= SHORT_LIST:
        nearer = ((table * (1 + 3 * tie) if tie else table)[:, None] < table).view(np.uint8)
        marked = nearer.sum(axis=0, dtype=np.uint8) < wanted.astype(np.uint8)
    else:
        marked = table <= _kth_smallest(table, wanted, axis) * (1 + 3 * tie)
    if np.count_nonzero(marked) > in_all:  # only ties, or very nearly ties, mark too many
        _break_ties(marked.swapaxes(axis, -1), table.swapaxes(axis, -1), wanted.swapaxes(axis, -1), tie)
    return marked


def _kth_smallest(table: Floats, wanted: Ints, axis: int) -> Floats:
    k = int(wanted.max())
    if axis == -1 and table.shape[-1] > 8 * k + 200:
        table = _shortlist(table.reshape(-1, table.shape[-1]), k)[0].reshape(*table.shape[:-1], -1)
    if wanted.min() == k:
        return np.partition(table, k - 1, axis=axis).take([k - 1], axis=axis)
    return np.take_along_axis(np.sort(table, axis=axis), wanted - 1, axis=axis)


def _break_ties(marked: Bools, table: Floats, wanted: Ints, tie: float) -> None:
    """Mark afresh, by the rule of `_earliest`, the lists that have too many marks."""
    crowded = np.nonzero(marked.sum(axis=-1) > wanted[..., 0])
    table, wanted = table[crowded], np.broadcast_to(wanted, (*marked.shape[:-1], 1))[crowded]
    radius = _kth_smallest(table, wanted, axis=-1)
    inside = table < radius * (1 - tie)
    on_edge = ~inside & (table <= radius * (1 + tie))
    marked[crowded] = inside | (
        on_edge & (on_edge.cumsum(axis=1) <= wanted - inside.sum(axis=1, keepdims=True))
    )


def batches(lengths: Ints, capacity: int) -> Iterator[Ints]:
    """Groups of lists of similar length, longest first, that fill about `capacity` entries once padded."""
    order = np.argsort(-lengths)
    descending = lengths[order]
    start = 0
    while start < len(order):
        longest = descending[start]
        padding = np.cumsum(longest - descending[start : start + max(1, capacity // longest)])
        stop = start + int(padding.searchsorted(capacity // HARMLESS_PADDING, side="right"))
        yield order[start:stop]
        start = stop


def earlier_copies(X: Floats) -> Ints:
    """How many earlier points lie exactly on each point. One with k of them is never among the k nearest."""
    copies = np.zeros(len(X), np.intp)
    if all(most_repeats(column) > 1 for column in X.T):
        order = np.lexsort(X.T)
        is_new = np.zeros(len(X), bool)
        for column in X.T:
            is_new[1:] |= np.diff(column[order]) != 0
        places = np.arange(len(X))
        copies[order] = places - np.maximum.accumulate(places * is_new)
    return copies


def most_repeats(values: Floats) -> int:
    """How often the commonest value occurs."""
    return int(np.unique(values, return_counts=True)[1].max())
