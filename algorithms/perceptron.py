"""Rosenblatt's perceptron.

With labels yᵢ = ±1 and f(x) = w·x + b, it visits the points in turn and corrects each mistake:

    if yᵢ f(xᵢ) ≤ 0:    w ← w + yᵢ xᵢ,    b ← b + yᵢ.

If a line separates the classes, this finds one after finitely many corrections. Which line depends on
the start and on the order of the points: unlike the SVM, the perceptron takes any that works.

The book's form, from w = 0 and in the data's own units: `algorithms/textbook/perceptron.py`.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Floats, Ints, Labels
from algorithms.base import Classifier
from algorithms.checks import as_grid_axes, as_training_set, require_fitted, require_integer
from algorithms.control import checkpoint
from algorithms.errors import TooManyClassesError

MAX_UPDATES = 20_000  # on overlapping classes the corrections never end
LOOK_AHEAD = 128  # points tested at once in the search for the next mistake


class Perceptron(Classifier):
    """A two-class linear classifier. It stops after `max_iter` epochs or 20,000 corrections.

    After `fit`: `classes_`, `coef_` (d,), `intercept_`, `n_updates_`, and `converged_`, which says whether
    the line separates the classes. If not, it is the line that ended an epoch with the fewest mistakes.
    """

    def __init__(self, max_iter: int = 1000, random_state: int = 0) -> None:
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        require_integer("max_iter", self.max_iter, 1)
        require_integer("random_state", self.random_state, 0)
        points, classes, codes = as_training_set(X, y)
        if len(classes) > 2:
            raise TooManyClassesError(len(classes), 2, "a perceptron is one line between two classes")

        # The corrections needed grow with the squared distance from the origin, so learn in standard units.
        self._centre = (points.min(axis=0) + points.max(axis=0)) / 2
        spread = np.ptp(points, axis=0) / 2
        varies = spread > 1e-200
        spread[~varies] = 1
        if len(classes) == 1:
            weights, self.n_updates_, self.converged_ = np.append(np.zeros(len(spread)), -1.0), 0, True
        else:
            rows = np.column_stack([(points - self._centre) / spread, np.ones(len(points))])
            rng = np.random.default_rng(self.random_state)
            start = rng.normal(size=rows.shape[1]) * np.append(varies, True)
            weights = self._learn(rows * (2.0 * codes - 1)[:, None], start, rng)

        self.coef_: Floats = weights[:-1] / spread
        self._value_at_centre = float(weights[-1])
        self.intercept_ = self._value_at_centre - float(self.coef_ @ self._centre)
        self._finish_fit(X, points, classes)
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """w·x + b, shape (n,), positive for `classes_[1]`."""
        return self._evaluate(list(self._queries(X).T))

    def predict(self, X: ArrayLike) -> Labels:
        is_second = self.decision_function(X) > 0
        return self.classes_[is_second.astype(np.intp)]

    def predict_grid(self, xs: ArrayLike, ys: ArrayLike) -> Ints:
        """The prediction at each pixel as an index into `classes_`, shape (len(ys), len(xs))."""
        require_fitted(self)
        columns, rows = as_grid_axes(xs, ys, len(self.coef_))
        return (self._evaluate([columns, rows[:, None]]) > 0).astype(np.uint8)

    def _learn(self, rows: Floats, weights: Floats, rng: np.random.Generator) -> Floats:
        """Row i is yᵢ (xᵢ, 1) and the weights are (w, b), so a mistake is a row with row·weights ≤ 0."""
        self.n_updates_ = 0
        best, fewest = weights, len(rows) + 1
        for epoch in range(self.max_iter):
            checkpoint(max(epoch / self.max_iter, self.n_updates_ / MAX_UPDATES))
            weights = self._epoch(rows[rng.permutation(len(rows))], weights)
            mistakes = int(np.count_nonzero(rows @ weights <= 0))
            if mistakes < fewest:
                best, fewest = weights, mistakes
            if mistakes == 0 or self.n_updates_ == MAX_UPDATES:
                break
        self.converged_ = fewest == 0
        return best

    def _epoch(self, rows: Floats, weights: Floats) -> Floats:
        position = 0
        while position < len(rows) and self.n_updates_ < MAX_UPDATES:
            wrong = rows[position : position + LOOK_AHEAD].dot(weights) <= 0
            first = int(wrong.argmax())
            if not wrong[first]:
                position += LOOK_AHEAD
                continue
            weights = weights + rows[position + first]
            position += first + 1
            self.n_updates_ += 1
            if self.n_updates_ % 1000 == 0:
                checkpoint(self.n_updates_ / MAX_UPDATES)
        return weights

    def _evaluate(self, coordinates: list[Floats]) -> Floats:
        """One feature at a time, so that a grid is rounded exactly as its points are."""
        total = np.array(self._value_at_centre)
        for values, centre, weight in zip(coordinates, self._centre, self.coef_, strict=True):
            total = total + weight * (values - centre)
        return total
