"""From neighbours to a verdict. Tallies have the classes on their first axis."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Bools, Floats, Ints

SHORTEST_DISTANCE = 1e-300  # keeps 1/d, and sums of it, finite


class VoteResult(NamedTuple):
    winners: Ints  # indices into classes_; the first of the leaders where they tie
    share: NDArray[np.float32]  # the winner's share of the vote
    tied: Bools  # whether another class has as many votes


def inverse_distance_weights(distances: Floats) -> Floats:
    """1/d for each neighbour, shape (..., k); but where some have d = 0, they get 1 and the others 0."""
    exact = distances == 0
    return np.where(exact.any(axis=-1, keepdims=True), exact, 1 / np.maximum(distances, SHORTEST_DISTANCE))


def tally(classes: Ints, weights: Floats, n_classes: int) -> Floats:
    """The votes (n_classes, m) of neighbours with these classes and weights, both (m, k)."""
    m = len(classes)
    slots = classes * m + np.arange(m)[:, None]
    votes = np.bincount(slots.ravel(), weights.ravel(), n_classes * m)
    return votes.reshape(n_classes, m).astype(np.float64, copy=False)


def verdict(votes: Floats | Ints, tolerance: float = 0.0) -> VoteResult:
    """Read tallies (n_classes, ...). Classes within a relative `tolerance` of the most votes are leaders."""
    most = votes.max(axis=0)
    leaders = votes >= (most * (1 - tolerance) if tolerance else most)
    # Counting down makes the first leader the largest; argmax is many times slower along a first axis.
    last = len(votes) - 1
    dtype = verdict_types(len(votes))[0]
    upward = np.arange(len(votes), dtype=dtype).reshape(-1, *[1] * most.ndim)
    winners = last - (leaders * upward[::-1]).max(axis=0)
    tied = (leaders * upward).max(axis=0) != winners
    return VoteResult(winners, (most / votes.sum(axis=0, dtype=votes.dtype)).astype(np.float32), tied)


def verdict_types(n_classes: int) -> list[np.dtype]:
    """The types of a verdict's arrays. The winners take the smallest that will do."""
    return [np.min_scalar_type(n_classes - 1), np.dtype(np.float32), np.dtype(np.bool_)]
