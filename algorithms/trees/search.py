"""The best split of many nodes at once.

A *trial* is one node with one feature. All trials are laid end to end in one array, each sorted by its
feature, so that one running sum gives the class counts to the left of every possible cut.

Most cuts need no score. As a cut moves through a run of points of one class, its gain is a convex function
of its position, so the best cut is at an end of the run: where the class changes, beside equal values, or at
the limit set by the minimum leaf size.
"""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.control import checkpoint
from algorithms.trees.impurity import midpoint
from algorithms.trees.scoring import Scorer

POINTS_AT_ONCE = 2**17


class SortedColumns:
    """Each feature sorted once. Entry f·n + r describes the point that has rank r in feature f."""

    def __init__(self, points: Floats, codes: Ints) -> None:
        self.n_points, self.n_features = points.shape
        order = np.empty(points.shape[::-1], dtype=np.intp)
        values = np.empty(order.shape)
        rank = np.empty(order.shape, dtype=np.int32)
        for feature, column in enumerate(points.T):
            checkpoint(0.0)
            order[feature] = column.argsort()
            values[feature] = column[order[feature]]
            rank[feature, order[feature]] = np.arange(self.n_points)
        self.point, self.value = order.ravel(), values.ravel()
        self.code = codes.astype(np.min_scalar_type(codes.max())).take(self.point)
        self.rank = rank.ravel()  # the inverse: entry f·n + i is the rank of point i
        self.has_ties = bool((values[:, 1:] == values[:, :-1]).any())


@dataclass
class Nodes:
    """Nodes that await a split. Node i holds the points pool[start[i] : start[i] + size[i]]."""

    pool: Ints
    start: Ints
    size: Ints
    tree: Ints
    tally: Ints  # (words, nodes)

    def take(self, index: Ints) -> "Nodes":
        return Nodes(
            self.pool, self.start[index], self.size[index], self.tree[index], self.tally.take(index, 1)
        )


@dataclass
class Splits:
    """Each node's best split. Its points begin at pool[start], those of the left child first."""

    pool: Ints
    start: Ints
    score: Floats  # −inf for a node with no allowed split; its other entries then mean nothing
    feature: Ints
    threshold: Floats
    left_size: Ints
    left_tally: Ints  # (words, nodes)

    def improve(self, index: Ints, rival: "Splits", size: Ints) -> None:
        """Adopt the strictly better splits of `rival`, which covers the nodes `index`, of these sizes."""
        better = np.flatnonzero(rival.score > self.score[index])
        nodes, size = index[better], size[better]
        self.pool[_ranges(self.start[nodes], size)] = rival.pool[_ranges(rival.start[better], size)]
        for name in ("score", "feature", "threshold", "left_size", "left_tally"):
            getattr(self, name)[..., nodes] = getattr(rival, name)[..., better]


@dataclass
class SplitSearch:
    """Finds splits for a batch of trees that weigh the same points differently."""

    columns: SortedColumns
    scorer: Scorer
    tallies: Ints  # (words, trees·n): what point i adds to a node of tree t is in column t·n + i
    min_samples_leaf: int
    max_features: int

    def best_splits(self, nodes: Nodes, features: Ints, progress: float) -> Splits:
        """The best split of each node among the first `max_features` in its row of `features` (nodes, d).

        Ties go to the earlier feature, then to the lower threshold. A node that none of those features
        can split goes on along its row until one can.
        """
        step = max(1, POINTS_AT_ONCE // int(nodes.size.sum()))
        drawn = features[:, : self.max_features]
        best = self._search(nodes, drawn[:, :step], progress)
        for first in range(step, self.max_features, step):
            rival = self._search(nodes, drawn[:, first : first + step], progress)
            best.improve(np.arange(len(features)), rival, nodes.size)
        for spare in range(self.max_features, self.columns.n_features):
            stuck = np.flatnonzero(best.score == -np.inf)
            if len(stuck) == 0:
                break
            rival = self._search(nodes.take(stuck), features[stuck, spare : spare + 1], progress)
            best.improve(stuck, rival, nodes.size[stuck])
        return best

    def _search(self, nodes: Nodes, features: Ints, progress: float) -> Splits:
        """Try every feature in `features` (nodes, k) on its node."""
        checkpoint(progress)
        n_nodes, k = features.shape
        trials = nodes if k == 1 else nodes.take(np.arange(n_nodes).repeat(k))
        feature = features.ravel()
        end = trials.size.cumsum()
        start = end - trials.size
        trial = np.arange(len(end)).repeat(trials.size)

        entry = self._sort(trials, feature, start, trial)
        pool = self.columns.point.take(entry)
        running = self.tallies.take(pool + (trials.tree * self.columns.n_points).take(trial), axis=1)
        running[:, start[1:]] -= trials.tally[:, :-1]  # restarts the sum at each trial
        running.cumsum(axis=1, out=running)

        cuts = self._candidate_cuts(entry, start, end, trial)
        owner = trial.take(cuts)
        left = running.take(cuts, axis=1)
        scores = self.scorer.score(left, trials.tally.take(owner, axis=1) - left, progress)
        score, cut = _first_best(scores, cuts, owner if k == 1 else owner // k, start[::k])

        winner = trial.take(cut)
        threshold = midpoint(
            self.columns.value.take(entry.take(cut)), self.columns.value.take(entry.take(cut + 1))
        )
        start = start.take(winner)
        return Splits(
            pool, start, score, feature.take(winner), threshold, cut + 1 - start, running.take(cut, 1)
        )

    def _sort(self, trials: Nodes, feature: Ints, start: Ints, trial: Ints) -> Ints:
        """Each trial's points in the order of its feature, as entries of the sorted columns."""
        n = self.columns.n_points
        points = trials.pool.take(np.arange(len(trial)) + (trials.start - start).take(trial))
        column_start = (feature * n).take(trial)
        # Sorting trial·n + rank keeps every trial in its place. 32-bit integers sort twice as fast.
        trial_base = trial.astype(np.int32 if len(start) * n < 2**31 else np.int64) * n
        keys = trial_base + self.columns.rank.take(column_start + points)
        keys.sort()
        keys -= trial_base
        return column_start + keys

    def _candidate_cuts(self, entry: Ints, start: Ints, end: Ints, trial: Ints) -> Ints:
        """The positions after which the best cut of a trial may lie."""
        codes = self.columns.code.take(entry)
        candidate = codes[1:] != codes[:-1]
        smallest = self.min_samples_leaf
        if smallest > 1:
            candidate[start + smallest - 1] = candidate[end - smallest - 1] = True
        if self.columns.has_ties:
            values = self.columns.value.take(entry)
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


def _first_best(scores: Floats, cuts: Ints, node: Ints, fallback: Ints) -> tuple[Floats, Ints]:
    """Each node's highest score and the first cut that has it; −inf and `fallback` if it has no cut."""
    top = np.full(len(fallback), -np.inf)
    np.maximum.at(top, node, scores)
    best = (scores == top.take(node)).nonzero()[0]
    first = np.where(top > -np.inf, np.iinfo(np.intp).max, fallback)
    np.minimum.at(first, node.take(best), cuts.take(best))
    return top, first


def _ranges(start: Ints, size: Ints) -> Ints:
    """The ranges start[i] … start[i] + size[i] − 1, end to end."""
    return np.arange(size.sum()) + (start - size.cumsum() + size).repeat(size)
