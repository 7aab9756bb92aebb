"""Class counts packed for speed, and scores that rank splits as their information gain does.

The parent's impurity is the same for all of a node's splits, so the best split has the least
n_left I(left) + n_right I(right). Dropping constants and changing sign, each child with counts n_c adds

    Gini                    Σ n_c² / n
    entropy                 Σ n_c log n_c − n log n
    classification error    max n_c

All sums are exact, so the order of the classes never decides between two splits. Class weights multiply
the counts just before they are scored, and then the sums are rounded.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Floats, Ints
from algorithms.control import checkpoint
from algorithms.trees.batching import batches
from algorithms.trees.impurity import ROUNDING

Counts = NDArray[Any]  # whole numbers, unless classes have weights


class Packing:
    """Holds several class counts side by side in the bits of each 64-bit word: a *tally*.

    No count exceeds `largest_count`, so none spills into its neighbour, and adding or subtracting
    tallies adds or subtracts all their counts at once.
    """

    def __init__(self, n_classes: int, largest_count: int) -> None:
        self.n_classes = n_classes
        bits = largest_count.bit_length()
        self._mask = (1 << bits) - 1
        self._word, field = np.divmod(np.arange(n_classes), 63 // bits)
        self._shift = field * bits
        self.n_words = int(self._word[-1]) + 1

    def pack(self, codes: Ints, weights: Ints) -> Ints:
        """Tallies (words, trees, n) of single points, from their classes (n,) and weights (trees, n)."""
        ones = np.zeros((self.n_words, len(codes)), dtype=np.int64)
        ones[self._word[codes], np.arange(len(codes))] = 1 << self._shift[codes]
        return ones[:, None, :] * weights

    def unpack(self, tallies: Ints) -> Ints:
        """Counts (classes, m) from tallies (words, m)."""
        counts = (tallies if self.n_words == 1 else tallies[self._word]) >> self._shift[:, None]
        counts &= self._mask
        return counts


class SplitScorer:
    """Scores splits under one criterion; higher is better. A child may not weigh under `least_weight`."""

    def __init__(
        self,
        criterion: str,
        n_classes: int,
        largest_count: int,
        class_weights: Floats | None,
        least_weight: float,
    ) -> None:
        self.packing = Packing(n_classes, largest_count)
        self.criterion, self.least_weight = criterion, least_weight
        self._class_weights = class_weights
        self._by_entropy = criterion in ("entropy", "gain_ratio")
        self._n_log_n = _n_log_n_table(largest_count if self._by_entropy else 1)
        # Gini's score over this is less than one point, or with weights, just more than rounding.
        self._tie_divisor = 2 * largest_count if class_weights is None else 1e9

    def counts(self, tallies: Ints) -> Counts:
        """The counts (classes, m) of tallies (words, m), each times the weight of its class."""
        counts = self.packing.unpack(tallies)
        return counts if self._class_weights is None else counts * self._class_weights[:, None]

    def score(self, left: Ints, right: Ints, progress: float) -> Floats:
        """The scores (splits,) of children with these tallies (words, splits)."""
        scores = np.empty(left.shape[1])
        for part in batches(len(scores), self.packing.n_classes, large=True):
            checkpoint(progress)
            children = self.counts(left[:, part]), self.counts(right[:, part])
            scores[part] = self._score(*children)
            if self.least_weight:
                lighter = np.minimum(*(counts.sum(axis=0) for counts in children))
                scores[part][lighter < self.least_weight * (1 - ROUNDING)] = -np.inf
        return scores

    def _score(self, left: Counts, right: Counts) -> Floats:
        if self.criterion == "gini":
            return _gini_score(left, right)
        if self._by_entropy:
            return self._entropy_term(left) + self._entropy_term(right)
        # Most splits gain nothing in error. Taking the first of them would peel off one point a level, so
        # Gini, scaled down, breaks the ties.
        correct = left.max(axis=0) + right.max(axis=0)
        return correct + _gini_score(left, right) / self._tie_divisor

    def _entropy_term(self, counts: Counts) -> Floats:
        if self._class_weights is not None:
            return (counts * np.log2(np.where(counts > 0, counts / counts.sum(axis=0), 1))).sum(axis=0)
        return self._n_log_n.take(counts).sum(axis=0) - self._n_log_n.take(counts.sum(axis=0))


def _gini_score(left: Counts, right: Counts) -> Floats:
    """One fraction with one rounding, so that equally good splits get equal scores."""
    n_left, n_right = left.sum(axis=0).astype(np.float64), right.sum(axis=0).astype(np.float64)
    return ((left * left).sum(axis=0) * n_right + (right * right).sum(axis=0) * n_left) / (n_left * n_right)


def _n_log_n_table(largest: int) -> Floats:
    """n log n for n = 0 … largest, scaled and rounded to whole numbers that float64 adds exactly."""
    table = np.arange(largest + 1, dtype=np.float64)
    table[1:] *= np.log2(table[1:])
    table *= 2.0 ** (52 - int(table[-1]).bit_length())
    return np.rint(table, out=table)
