"""Picking the k nearest from tables of distances. Equal distances always go to the earlier point."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Bools, Floats, Ints

SHORT_LIST = 28  # up to this length, comparing all pairs is quicker than sorting
HARMLESS_PADDING = 8  # a batch may waste one part in this many of its capacity


def nearest(table: Floats, points: Ints, k: int) -> tuple[Floats, Ints]:
    """The k smallest distances of each row of `table` (m, w), in order, and their points, both (m, k).

    `points`, (w,) or (m, w), says which point each entry measures.
    """
    rows = np.arange(len(table))[:, None]
    points = np.broadcast_to(points, table.shape)
    if table.shape[1] > 2 * k + 48:
        table, columns = _shortlist(table, k)
        points = points[rows, columns]
    # NumPy's quick sort breaks ties anyhow. One extra entry shows the rows where that matters.
    columns = np.argsort(table, axis=1)[:, : k + 1]
    found = table[rows, columns]
    tied = np.flatnonzero((found[:, 1:] == found[:, :-1]).any(axis=1))
    found, neighbors = found[:, :k], points[rows, columns[:, :k]]
    if len(tied):
        neighbors[tied] = _earliest(table[tied], points[tied], found[tied, -1:], k)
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
    columns, real = packed(table <= kth_bound(table, k))
    return np.where(real, table[np.arange(len(table))[:, None], columns], np.inf), columns


def _earliest(table: Floats, points: Ints, radius: Floats, k: int) -> Ints:
    """All points inside each row's radius and the earliest on it, k in all, by distance and then index."""
    rows = np.arange(len(table))[:, None]
    priority = np.where(table == radius, points, np.where(table < radius, -1, np.iinfo(np.intp).max))
    columns = np.argpartition(priority, k - 1, axis=1)[:, :k]
    points = points[rows, columns]
    return points[rows, np.lexsort((points, table[rows, columns]), axis=1)]


def mark_nearest(table: Floats, wanted: Ints, axis: int) -> Bools:
    """A mask of the `wanted` smallest entries along `axis` (0 or -1), where points are in index order.

    `wanted` has as many axes as `table`, and broadcasts against it with length 1 along `axis`.
    """
    if axis == 0 and len(table) <= SHORT_LIST:
        nearer = (table[:, None] < table).view(np.uint8).sum(axis=0, dtype=np.uint8)
        marked = nearer < wanted.astype(np.uint8)
    else:
        marked = table <= _kth_smallest(table, wanted, axis)
    lists = table.size // table.shape[axis]
    if np.count_nonzero(marked) > wanted.sum() * (lists // wanted.size):
        _unmark_late_ties(marked.swapaxes(axis, -1), table.swapaxes(axis, -1), wanted.swapaxes(axis, -1))
    return marked


def _kth_smallest(table: Floats, wanted: Ints, axis: int) -> Floats:
    k = int(wanted.max())
    if axis == -1 and table.shape[-1] > 8 * k + 200:
        table = _shortlist(table.reshape(-1, table.shape[-1]), k)[0].reshape(*table.shape[:-1], -1)
    if wanted.min() == k:
        return np.partition(table, k - 1, axis=axis).take([k - 1], axis=axis)
    return np.take_along_axis(np.sort(table, axis=axis), wanted - 1, axis=axis)


def _unmark_late_ties(marked: Bools, table: Floats, wanted: Ints) -> None:
    surplus = marked.sum(axis=-1) - wanted[..., 0]
    crowded = np.nonzero(surplus)
    inside = np.where(marked[crowded], table[crowded], -np.inf)
    on_edge = inside == inside.max(axis=1, keepdims=True)
    place_from_end = np.cumsum(on_edge[:, ::-1], axis=1)[:, ::-1]
    marked[crowded] &= ~on_edge | (place_from_end > surplus[crowded][:, None])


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
