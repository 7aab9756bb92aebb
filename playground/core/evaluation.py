"""A fit's predictions beside the truth, class by class: the scores that a rare class cannot hide from."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.scores import ClassScores, ThresholdCurve, confusion_matrix
from playground.core.fit import Fit

UNEQUAL_RATIO = 3  # classes are unequal where one has this many times the points of another ...
UNEQUAL_GAP = 10  # ... and this many more, so that the first few clicks do not count


def is_unequal(labels: Ints) -> bool:
    sizes = [size for size in np.bincount(labels).tolist() if size] or [0]
    return bool(max(sizes) >= max(UNEQUAL_RATIO * min(sizes), min(sizes) + UNEQUAL_GAP))


def point_kinds(fit: Fit) -> list[str]:
    """The points that a fit can be scored on, the fairest first."""
    exists = {"unseen": fit.distribution is not None, "test": fit.dataset.is_test.any(), "training": True}
    return [kind for kind in exists if exists[kind]]


def class_score(fit: Fit, X: Floats, index: int) -> Floats | None:
    """How strongly the model holds each row of X to be of its class `index`, if it can tell."""
    for method in ("predict_proba", "class_scores"):
        if hasattr(fit.model, method):
            scores = getattr(fit.model, method)(X)
            return None if scores is None else np.asarray(scores[:, index])
    if hasattr(fit.model, "decision_function") and len(fit.class_ids) == 2:
        return np.asarray(fit.model.decision_function(X) * (1 if index else -1))
    return None


@dataclass(frozen=True, eq=False)
class Evaluation:
    fit: Fit
    kind: str  # unseen, test or training
    rows: Ints | None  # of the data set; None for unseen points
    points: Floats  # on the plane
    truth: Ints
    predicted: Ints

    @classmethod
    def of(cls, fit: Fit, kind: str | None = None) -> "Evaluation":
        kind = kind or point_kinds(fit)[0]
        if kind == "unseen" and (unseen := fit.unseen):
            return cls(fit, kind, None, unseen.points, unseen.labels, fit.predict_unseen(unseen))
        dataset = fit.dataset
        rows = np.flatnonzero(dataset.is_test) if kind == "test" else fit.rows
        return cls(fit, kind, rows, dataset.points[rows], dataset.labels[rows], fit.predictions[rows])

    @property
    def X(self) -> Floats:
        """The points as the model takes them."""
        return self.fit.lift(self.points) if self.rows is None else self.fit.inputs(self.rows)

    @property
    def scores(self) -> ClassScores:
        """Indexed by class id."""
        class_ids = np.arange(max(self.fit.dataset.classes) + 1)
        return ClassScores(confusion_matrix(self.truth, self.predicted, class_ids))

    @property
    def commonest(self) -> int:
        """Among the training points, since the baseline may not look at the others either."""
        return int(np.bincount(self.fit.y).argmax())

    @property
    def baseline(self) -> float:
        """The accuracy of always naming the commonest class."""
        return float(np.mean(self.truth == self.commonest))

    @property
    def roc_auc(self) -> float | None:
        """For two classes, where both are among the points and the model gives scores."""
        class_ids = self.fit.class_ids
        if len(class_ids) != 2 or not np.array_equal(np.unique(self.truth), class_ids):
            return None
        scores = class_score(self.fit, self.X, 1)
        return None if scores is None else ThresholdCurve.of(self.truth == class_ids[1], scores).roc_auc
