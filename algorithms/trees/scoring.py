"""Class counts packed for speed, and scores that rank splits as their information gain does.

The parent's impurity is the same for all of a node's splits, so the best split has the least
n_left I(left) + n_right I(right). Dropping constants and changing sign, each child with counts n_c adds

    Gini                    Σ n_c² / n
    entropy                 Σ n_c log n_c − n log n
    classification error    max n_c

All sums are exact, so the order of the classes never decides between two splits.
"""

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.control import checkpoint
from algorithms.trees.batching import batches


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
    """Scores splits under one criterion; higher is better."""

    def __init__(self, criterion: str, n_classes: int, largest_count: int) -> None:
        self.packing = Packing(n_classes, largest_count)
        self._criterion = criterion
        self._largest_count = largest_count
        self._n_log_n = _n_log_n_table(largest_count if criterion == "entropy" else 1)

    def score(self, left: Ints, right: Ints, progress: float) -> Floats:
        """The scores (splits,) of children with these tallies (words, splits)."""
        scores = np.empty(left.shape[1])
        for part in batches(len(scores), self.packing.n_classes, large=True):
            checkpoint(progress)
            scores[part] = self._score(
                self.packing.unpack(left[:, part]), self.packing.unpack(right[:, part])
            )
        return scores

    def _score(self, left: Ints, right: Ints) -> Floats:
        if self._criterion == "gini":
            return _gini_score(left, right)
        if self._criterion == "entropy":
            return self._entropy_term(left) + self._entropy_term(right)
        # Most splits gain nothing in error. Taking the first of them would peel off one point a level, so
        # Gini, scaled to less than one point, breaks the ties.
        correct = left.max(axis=0) + right.max(axis=0)
        return correct + _gini_score(left, right) / (2 * self._largest_count)

    def _entropy_term(self, counts: Ints) -> Floats:
        return self._n_log_n.take(counts).sum(axis=0) - self._n_log_n.take(counts.sum(axis=0))


def _gini_score(left: Ints, right: Ints) -> Floats:
    """One fraction with one rounding, so that equally good splits get equal scores."""
    n_left, n_right = left.sum(axis=0).astype(np.float64), right.sum(axis=0).astype(np.float64)
    return ((left * left).sum(axis=0) * n_right + (right * right).sum(axis=0) * n_left) / (n_left * n_right)


def _n_log_n_table(largest: int) -> Floats:
    """n log n for n = 0 … largest, scaled and rounded to whole numbers that float64 adds exactly."""
    table = np.arange(largest + 1, dtype=np.float64)
    table[1:] *= np.log2(table[1:])
    table *= 2.0 ** (52 - int(table[-1]).bit_length())
    return np.rint(table, out=table)
