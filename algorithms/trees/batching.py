"""Cuts large jobs into pieces: large enough to share NumPy's overhead, small enough to stay in cache."""

from collections.abc import Iterator

SMALL_BATCH = 2**14  # for a few operations on each item; larger scratch arrays cost more in page faults
LARGE_BATCH = 2**16  # for growing and painting, where every level of a tree takes many NumPy calls


def batches(count: int, cost: int, *, large: bool = False) -> Iterator[slice]:
    """Slices that cover `count` items, each of which takes `cost` array entries."""
    step = max(1, (LARGE_BATCH if large else SMALL_BATCH) // max(1, cost))
    for first in range(0, count, step):
        yield slice(first, min(first + step, count))
