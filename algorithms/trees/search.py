"""The best split of many nodes at once.

A *trial* is one node with one feature. All trials are laid end to end in one array, each sorted by its
feature, so that one running sum gives the class counts to the left of every possible cut.

Most cuts need no score. As a cut moves through a run of points of one class, its gain is a convex function
of its position, so the best cut is at an end of the run: where the class changes, beside equal values, or at
the limit set by the minimum leaf size.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.control import checkpoint
from algorithms.trees.batching import batches
from algorithms.trees.frontier import Frontier, SortedColumns
from algorithms.trees.impurity import best_by_gain_ratio, information_gain, midpoint, split_information
from algorithms.trees.scoring import SplitScorer


class Splits(NamedTuple):
    """One split for each of some nodes."""

    score: Floats  # −inf for a node with no allowed split; its other entries then mean nothing
    feature: Ints
    left_size: Ints
    left_tally: Ints  # (words, nodes)

    def take(self, nodes: Ints) -> "Splits":
        return Splits(
            self.score[nodes], self.feature[nodes], self.left_size[nodes], self.left_tally[:, nodes]
        )

    def improve(self, nodes: Ints, rival: "Splits") -> None:
        """Adopt the strictly better splits of `rival`, which covers only `nodes`."""
        better = (rival.score > self.score[nodes]).nonzero()[0]
        for ours, theirs in zip(self, rival, strict=True):
            ours[..., nodes[better]] = theirs[..., better]


@dataclass
class SplitSearch:
    """Finds splits for a batch of trees that weigh the same points differently."""

    columns: SortedColumns
    scorer: SplitScorer
    codes: Ints  # (slots,)
    tallies: Ints  # (words, slots): what each slot adds to its node
    min_samples_leaf: int
    max_features: int

    def best_splits(self, frontier: Frontier, features: Ints, progress: float) -> tuple[Ints, Splits]:
        """The nodes that can be split, and the best split of each.

        A node tries the first `max_features` in its row of `features` (nodes, d). If none of those can split
        it, it goes on until one can. Ties go to the earlier feature, then to the lower threshold.
        """
        nodes = np.arange(len(features))
        tried = features[:, : self.max_features]
        if self.scorer.criterion == "gain_ratio":
            tried = self._chosen_by_gain_ratio(frontier, nodes, tried, progress)
        first, *rest = batches(tried.shape[1], frontier.slots.shape[1], large=True)
        best = self.search(frontier, nodes, tried[:, first], progress)
        for more in rest:
            best.improve(nodes, self.search(frontier, nodes, tried[:, more], progress))
        if best.score.min() > -np.inf:
            return nodes, best

        for spare in range(self.max_features, self.columns.n_features):
            stuck = nodes[best.score == -np.inf]
            if len(stuck) == 0:
                break
            best.improve(stuck, self.search(frontier, stuck, features[stuck, spare : spare + 1], progress))
        found = nodes[best.score > -np.inf]
        return found, best.take(found)

    def thresholds(self, frontier: Frontier, nodes: Ints, splits: Splits) -> Floats:
        """Halfway between the last point that goes left and the first that goes right."""
        first_right = frontier.first_positions(nodes, splits.feature) + splits.left_size
        neighbours = frontier.slots.take(first_right - [[1], [0]])
        below, above = self.columns.values.take(
            neighbours + self._slot_to_value(frontier, nodes, splits.feature)
        )
        return midpoint(below, above)

    def _chosen_by_gain_ratio(self, frontier: Frontier, nodes: Ints, features: Ints, progress: float) -> Ints:
        """One of each node's `features`, shape (nodes, 1). Each is judged at its cut of largest gain."""
        gains, informations = np.empty((2, *features.T.shape))
        for k, feature in enumerate(features.T):
            splits = self.search(frontier, nodes, feature[:, None], progress)
            left = self.scorer.counts(splits.left_tally).T
            right = self.scorer.counts(frontier.tally - splits.left_tally).T
            gains[k] = np.where(splits.score > -np.inf, information_gain(left, right, "entropy"), np.nan)
            informations[k] = split_information(left, right)
        return features[nodes, best_by_gain_ratio(gains, informations), None]

    def search(self, frontier: Frontier, nodes: Ints, features: Ints, progress: float) -> Splits:
        """Try every feature in `features` (nodes, k) on its node."""
        checkpoint(progress)
        k = features.shape[1]
        node, feature = nodes.repeat(k), features.ravel()  # (trials,)
        size, total = frontier.size.take(node), frontier.tally.take(node, axis=1)
        end = size.cumsum()
        start = end - size

        slots = frontier.sorted_slots(node, feature)
        running = self.tallies.take(slots, axis=1)
        running[:, start[1:]] -= total[:, :-1]  # restarts the sum at each trial
        running.cumsum(axis=1, out=running)

        values = None
        if self.columns.has_ties:
            values = self.columns.values.take(
                slots + self._slot_to_value(frontier, node, feature).repeat(size)
            )
        trial = np.arange(len(node)).repeat(size)
        cuts = self._candidate_cuts(self.codes.take(slots), values, start, end, trial)
        owner = trial.take(cuts)
        left = running.take(cuts, axis=1)
        scores = self.scorer.score(left, total.take(owner, axis=1) - left, progress)

        score, cut = _first_best(scores, cuts, owner if k == 1 else owner // k, end[k - 1 :: k] - 1)
        winner = trial.take(cut)
        return Splits(score, feature.take(winner), cut + 1 - start.take(winner), running.take(cut, axis=1))

    def _candidate_cuts(
        self, codes: Ints, values: Floats | None, start: Ints, end: Ints, trial: Ints
    ) -> Ints:
        """The positions after which the best cut of a trial may lie. `values` is None if all differ."""
        candidate = codes[1:] != codes[:-1]
        if self.scorer.least_weight:  # which may end a run anywhere
            candidate[:] = True
        smallest = self.min_samples_leaf
        if smallest > 1:
            candidate[start + smallest - 1] = candidate[end - smallest - 1] = True
        if values is not None:
            tied = values[1:] == values[:-1]
            candidate[1:] |= tied[:-1]
            candidate[:-1] |= tied[1:]
            candidate &= ~tied
        candidate[end[:-1] - 1] = False
        cuts = candidate.nonzero()[0]
        if smallest > 1:
            owner = trial.take(cuts)
            cuts = cuts[(cuts >= (start + smallest - 1).take(owner)) & (cuts < (end - smallest).take(owner))]
        return cuts

    def _slot_to_value(self, frontier: Frontier, nodes: Ints, feature: Ints) -> Ints:
        """What turns a slot t·n + i of each node into f·n + i, its place in the flattened columns."""
        return (feature - frontier.tree.take(nodes)) * self.columns.n_points


def _first_best(scores: Floats, cuts: Ints, node: Ints, last: Ints) -> tuple[Floats, Ints]:
    """Each node's highest score and the first cut that has it; with no cut, −inf and `last`."""
    top = np.full(len(last), -np.inf)
    np.maximum.at(top, node, scores)
    best = (scores == top.take(node)).nonzero()[0]
    first = last.copy()
    np.minimum.at(first, node.take(best), cuts.take(best))
    return top, first
