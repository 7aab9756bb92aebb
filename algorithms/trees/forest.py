"""The random forest.

A full tree fits its training points perfectly and changes a lot when they change a little. A forest
averages that variance away: it grows many trees, makes them differ, and takes their majority vote.

- Each tree trains on a bootstrap sample: `max_samples` points drawn with replacement.
- Each node chooses its split among `max_features` features drawn without replacement.

n draws from n points miss a given point with probability (1 − 1/n)ⁿ ≈ 37%. The trees that missed a point
have never seen it, so their vote on it is a test that costs no data: the out-of-bag estimate.

The same on one page, without the speed: `algorithms/textbook/random_forest.py`.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats, Ints, Labels
from algorithms.base import Classifier
from algorithms.checks import (
    ClassWeight,
    as_class_weights,
    as_grid_axes,
    as_training_set,
    require_fitted,
    require_integer,
    require_number,
)
from algorithms.control import checkpoint
from algorithms.errors import TooManyDrawsError
from algorithms.slices import Slice
from algorithms.trees.batching import batches
from algorithms.trees.growth import Grower, Rules
from algorithms.trees.memory import require_memory
from algorithms.trees.out_of_bag import Bits, running_errors
from algorithms.trees.raster import first_largest, paint_votes
from algorithms.trees.routing import Nodes, Routes
from algorithms.trees.sampling import Bootstrap, Keys, WeightedBootstrap, tree_keys
from algorithms.trees.tree import Tree, tree_with_counts

MOST_DRAWS = 10_000_000


class RandomForest(Classifier):
    """A majority vote of randomised trees; a tied vote goes to the first class.

    n_estimators  the number of trees
    max_samples   draws for each tree: a count (int), a share of n (float), or None for n
    max_features  features drawn at each node; more are drawn only if these allow no split
    random_state  the seed
    class_weight  None, "balanced" or {label: weight}: a point is drawn in proportion to its class's weight

    `criterion`, `max_depth` and `min_samples_leaf` are those of DecisionTree. A point that is drawn several
    times has that much weight in impurities, but is one point to `min_samples_leaf`.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        max_samples: int | float | None = None,
        max_features: int = 1,
        random_state: int = 0,
        class_weight: ClassWeight = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.max_samples = max_samples
        self.max_features = max_features
        self.random_state = random_state
        self.class_weight = class_weight

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        warm_start: "RandomForest | None" = None,
        ids: ArrayLike | None = None,
    ) -> Self:
        """Grow the trees on points X (n, d) with labels y (n,).

        warm_start  an earlier forest, whose trees are kept where they would grow the same again
        ids         a lasting number for each point, from 1 (by default 1 … n). Samples go by these, so
                    deleting a point leaves the others' draws as they were. Weighted samples go by rows.
        """
        require_integer("n_estimators", self.n_estimators, 1)
        require_integer("random_state", self.random_state, 0)
        if warm_start is not None and not isinstance(warm_start, RandomForest):
            raise ValueError(f"warm_start must be a fitted RandomForest, not {type(warm_start).__name__}")
        rules = Rules(self.criterion, self.max_depth, self.min_samples_leaf, self.max_features)
        points, classes, codes = as_training_set(X, y)
        draws_for = partial(_sample_size, self.max_samples)
        bootstrap = Bootstrap.of(len(points), draws_for(len(points)), ids)
        if (weights := as_class_weights(self.class_weight, classes, codes)) is not None:
            bootstrap = WeightedBootstrap(len(points), bootstrap.n_draws, codes=codes, class_weights=weights)
        require_memory(points.shape, len(classes), rules, int(self.n_estimators), draws_for)

        keys = tree_keys(int(self.random_state), int(self.n_estimators))
        left_out = np.empty((len(keys), (len(points) + 7) // 8), dtype=np.uint8)
        is_kept = np.zeros(len(keys), dtype=bool)
        old_nodes: Iterable[Nodes] = ()
        if warm_start is not None and warm_start._grew_like(points, classes, keys, bootstrap, rules):
            kept = warm_start._unaffected_trees(points, codes, len(keys))
            is_kept[kept], left_out[kept] = True, warm_start._left_out[kept]
            old_nodes = (
                warm_start._routes.nodes_of(kept[some]) for some in batches(len(kept), len(points) // 8)
            )
        new = np.flatnonzero(~is_kept)
        new_nodes = _grow_batches(points, codes, len(classes), new, keys, bootstrap, rules, left_out)
        routes = Routes.to_classes(chain(old_nodes, new_nodes), len(classes), points.shape[1])
        stored_order = np.concatenate([np.flatnonzero(is_kept), new])
        self._routes: Routes = replace(routes, roots=routes.roots[stored_order.argsort()])
        self._points: Floats = np.ascontiguousarray(points)
        self._codes: Ints = codes
        self._left_out: Bits = left_out
        self._keys, self._bootstrap, self._rules = keys, bootstrap, rules
        self._oob_errors: Floats | None = None
        self._importances: Floats | None = None
        self._finish_fit(X, points, classes)
        return self

    def predict(self, X: ArrayLike) -> Labels:
        """The label with the most votes at each point, shape (n,)."""
        winners = self._votes(X).argmax(axis=1)
        return self.classes_[winners]

    def predict_training(self) -> Labels:
        """`predict` at the training points.

        A full tree is right about every point that it drew, unless two points coincide. So only those that
        half of the trees left out need a vote.
        """
        require_fitted(self)
        points, labels = self._points, self.classes_[self._codes]
        is_full = self._rules.max_depth is None and self._rules.min_samples_leaf == 1
        if not (is_full and np.diff(points[np.lexsort(points.T)], axis=0).any(axis=1).all()):
            return self.predict(points)
        missed = np.zeros(len(points), dtype=np.int64)
        for trees in batches(len(self._keys), len(points), large=True):
            missed += np.unpackbits(self._left_out[trees], axis=1, count=len(points)).sum(
                axis=0, dtype=np.int32
            )
        if (open_votes := 2 * missed >= len(self._keys)).any():
            labels[open_votes] = self.predict(points[open_votes])
        return labels

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The share of the trees that vote for each class, shape (n, classes)."""
        return self._votes(X) / len(self._keys)

    def predict_grid(self, xs: ArrayLike, ys: ArrayLike, on: Slice | None = None) -> Ints:
        """The prediction at every (x, y) as an index into `classes_`, shape (len(ys), len(xs))."""
        return first_largest(self.vote_grid(xs, ys, on))

    def vote_grid(self, xs: ArrayLike, ys: ArrayLike, on: Slice | None = None) -> Ints:
        """The votes for each class at every (x, y), shape (classes, len(ys), len(xs))."""
        require_fitted(self)
        return paint_votes(self._routes.sliced(on), *as_grid_axes(xs, ys, self._points.shape[1], on))

    def member(self, t: int) -> Tree:
        """Tree number t. The forest stores only its tests, so this recounts the points in its nodes."""
        weights = self.bootstrap_counts(t)
        feature, threshold, _ = self._routes.nodes_of(np.array([t]))
        return tree_with_counts(feature, threshold, self._points, self._codes, weights, len(self.classes_))

    def bootstrap_counts(self, t: int) -> Ints:
        """How often each training point was drawn for tree t, shape (n,)."""
        require_fitted(self)
        require_integer("t", t, 0)
        if t >= len(self._keys):
            raise ValueError(f"there is no tree {t}: the trees are numbered 0 to {len(self._keys) - 1}")
        return self._bootstrap.counts(self._keys[[t]])[0]

    def member_predictions(self, X: ArrayLike) -> Ints:
        """Each tree's vote at each point as an index into `classes_`, shape (trees, n)."""
        queries = self._queries(X)
        return self._routes.outcomes(queries)

    @property
    def feature_importances_(self) -> Floats:
        """The mean importances of the trees that decrease impurity, shape (d,); all 0 if none does."""
        if self._importances is None:
            totals = np.zeros(self._n_features)
            for t in range(len(self._keys)):
                checkpoint(t / len(self._keys))
                totals += self.member(t).feature_importances(self._rules.criterion)
            self._importances = totals / (totals.sum() or 1.0)
        return self._importances.copy()

    @property
    def oob_score_(self) -> float:
        """The out-of-bag accuracy over the points that some tree left out; NaN if there are none."""
        return 1 - float(self.oob_curve()[-1])

    def oob_curve(self) -> Floats:
        """The out-of-bag error of the first 1, 2, … trees, shape (trees,); NaN while no point is left out."""
        require_fitted(self)
        if self._oob_errors is None:
            self._oob_errors = running_errors(self._routes, self._left_out, self._points, self._codes)
        return self._oob_errors.copy()

    def _grew_like(
        self, points: Floats, classes: Labels, keys: Keys, bootstrap: Bootstrap, rules: Rules
    ) -> bool:
        """Whether this forest's trees had those samples and rules, so that only the points may differ."""
        require_fitted(self)
        return (
            (self._points.shape, self._keys[0], self._rules) == (points.shape, keys[0], rules)
            and len(self.classes_) == len(classes)
            and self._bootstrap.draws_as(bootstrap)
        )

    def _unaffected_trees(self, points: Floats, codes: Ints, n_trees: int) -> Ints:
        """Those of the first trees that drew no point which has since moved or changed its class."""
        changed = np.packbits((self._points != points).any(axis=1) | (self._codes != codes))
        return np.flatnonzero(~(changed & ~self._left_out[:n_trees]).any(axis=1))

    def _votes(self, X: ArrayLike) -> Ints:
        """The votes for each class, shape (n, classes)."""
        points = np.ascontiguousarray(self._queries(X))
        votes = np.zeros((len(points), len(self.classes_)), dtype=np.int64)
        row_starts = np.arange(len(points)) * len(self.classes_)
        for trees in batches(len(self._keys), len(points)):
            checkpoint(trees.start / len(self._keys))
            np.add.at(votes.ravel(), (row_starts + self._routes.outcomes(points, trees)).ravel(), 1)
        return votes


def _grow_batches(
    points: Floats,
    codes: Ints,
    n_classes: int,
    trees: Ints,
    keys: Keys,
    bootstrap: Bootstrap,
    rules: Rules,
    left_out: Bits,
) -> Iterator[Nodes]:
    """Grow these trees, and note in the bits of `left_out` which points each never drew."""
    n_points, n_features = points.shape
    grower = Grower(points, codes, n_classes, bootstrap.n_draws, rules)
    width = 1 + n_features // 8 + n_classes // 16  # many features or classes make each point cost more
    for some in batches(len(trees), n_points * width, large=True):
        span = some.start / len(trees), some.stop / len(trees)
        weights = bootstrap.counts(keys[trees[some]], span[0])
        left_out[trees[some]] = np.packbits(weights == 0, axis=1)
        nodes = grower.grow(weights, keys[trees[some]], span)
        yield nodes.feature, nodes.threshold, first_largest(nodes.counts, span[1])


def _sample_size(max_samples: int | float | None, n_points: int) -> int:
    if max_samples is None:
        return n_points
    require_number("max_samples", max_samples, above=0)
    size = max_samples if isinstance(max_samples, Integral) else float(max_samples) * n_points
    if size > MOST_DRAWS:
        raise TooManyDrawsError(MOST_DRAWS)
    return max(1, int(size))
