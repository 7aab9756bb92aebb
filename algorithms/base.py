"""What every classifier shares."""

from abc import ABC, abstractmethod

from numpy.typing import ArrayLike

from algorithms.arrays import Floats, Labels
from algorithms.checks import as_labels, as_points, column_names, require_columns, require_fitted
from algorithms.scores import accuracy


class Classifier(ABC):
    classes_: Labels

    @abstractmethod
    def predict(self, X: ArrayLike) -> Labels: ...

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """The accuracy: the share of the points X whose label y is predicted."""
        predicted = self.predict(X)
        labels = as_labels(y, len(predicted))
        if isinstance(labels[0], str) != isinstance(predicted[0], str):
            raise ValueError("y and the model's classes must both be text, or both be numbers")
        return accuracy(labels, predicted)

    def _finish_fit(self, X: ArrayLike, points: Floats, classes: Labels) -> None:
        """Note what later queries must look like. X is the caller's, and `points` its checked copy."""
        self._columns, self._n_features = column_names(X), points.shape[1]
        self.classes_ = classes

    def _queries(self, X: ArrayLike) -> Floats:
        require_fitted(self)
        require_columns(X, self._columns)
        return as_points(X, self._n_features)
