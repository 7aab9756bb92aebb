"""Our four models as scikit-learn estimators, for pipelines, searches and its plots.

They take scikit-learn's input checks, defaults and layouts. After `fit`, `model_` is the fitted model of
`algorithms` that does the work. This is the only module that needs scikit-learn.
"""

import math
from abc import ABC, abstractmethod
from itertools import combinations
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Bunch, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from boundary_lab.namesakes import our_algorithms

with our_algorithms():
    from algorithms import KNN, SVM, DecisionTree, RandomForest
    from algorithms.arrays import Floats, Ints, Labels
    from algorithms.checks import ClassWeight, as_labels, as_points, require_choice, require_number

__all__ = ["SVC", "DecisionTreeClassifier", "KNeighborsClassifier", "RandomForestClassifier"]

METRIC_ALIASES = {"l1": "manhattan", "cityblock": "manhattan", "l2": "euclidean", "infinity": "chebyshev"}


class _Estimator(ClassifierMixin, BaseEstimator, ABC):
    model_: Any

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, labels = validate_data(self, X, y, dtype=np.float64)
        # scikit-learn takes a NaN in a list of text for the word "nan".
        as_labels(np.asarray(y, dtype=object).ravel(), len(points))
        check_classification_targets(labels)
        self.model_ = self._fit_model(points, labels)
        self.classes_ = self.model_.classes_
        return self

    def predict(self, X: ArrayLike) -> Labels:
        queries = self._queries(X)
        return self.model_.predict(queries)

    @abstractmethod
    def _plain_model(self, X: Floats) -> Any:
        """The unfitted model of `algorithms` that these arguments mean for these points."""

    def _fit_model(self, X: Floats, y: Labels) -> Any:
        return self._plain_model(X).fit(X, y)

    def _queries(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "model_")
        return validate_data(self, X, dtype=np.float64, reset=False)


class _VotingEstimator(_Estimator):
    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's share of the vote, shape (n, classes)."""
        queries = self._queries(X)
        return self.model_.predict_proba(queries)


class _TreeEstimator(_VotingEstimator):
    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share of the decrease in impurity."""
        check_is_fitted(self, "model_")
        return self.model_.feature_importances_


class SVC(_Estimator):
    """`algorithms.SVM`. It solves to the optimum, and breaks tied votes as `break_ties=True` does."""

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        decision_function_shape: str = "ovr",
        class_weight: ClassWeight = None,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.decision_function_shape = decision_function_shape
        self.class_weight = class_weight

    def decision_function(self, X: ArrayLike) -> Floats:
        """Shape (n,) for two classes. Otherwise one score a class, or with "ovo" one a pair."""
        queries = self._queries(X)
        values = self.model_.decision_function(queries)
        if len(self.classes_) == 2 or self.decision_function_shape == "ovo":
            return self._sign * values
        votes, sums = np.zeros((2, len(values), len(self.classes_)))
        for (i, j), f in zip(self.model_.machines_, values.T, strict=True):
            votes[:, i] += f <= 0
            votes[:, j] += f > 0
            sums[:, i] -= f
            sums[:, j] += f
        return votes + sums / (3 * (np.abs(sums) + 1))  # under a third of a vote, so it only breaks ties

    @property
    def coef_(self) -> Floats:
        return self._sign * self.model_.coef_

    @property
    def intercept_(self) -> Floats:
        return self._sign * self.model_.intercept_

    @property
    def dual_coef_(self) -> Floats:
        """LIBSVM's layout: each support vector has a row for each class but its own."""
        by_pair = self._sign * self.model_.dual_coef_[:, self.model_.support_.searchsorted(self.support_)]
        owner = np.arange(len(self.classes_)).repeat(self.n_support_)
        packed = np.zeros((len(self.classes_) - 1, len(owner)))
        for (i, j), row in zip(combinations(range(len(self.classes_)), 2), by_pair, strict=True):
            packed[j - 1, owner == i] = row[owner == i]
            packed[i, owner == j] = row[owner == j]
        return packed

    @property
    def _sign(self) -> int:
        """With more than two classes, scikit-learn's f is positive for the first of a pair."""
        return 1 if len(self.classes_) == 2 else -1

    def _plain_model(self, X: Floats) -> SVM:
        gamma = self.gamma
        if isinstance(gamma, str):
            require_choice("gamma", gamma, ("scale", "auto"))
            variance = float(as_points(X).var()) if gamma == "scale" else 1.0  # a huge X is refused by name
            gamma = 1 / (X.shape[1] * variance) if variance > 1e-300 else 1.0
        return SVM(self.kernel, self.C, gamma, self.degree, self.coef0, self.class_weight)

    def _fit_model(self, X: Floats, y: Labels) -> SVM:
        require_choice("decision_function_shape", self.decision_function_shape, ("ovr", "ovo"))
        classes, codes = np.unique(y, return_inverse=True)
        if len(classes) < 2:
            raise ValueError("an SVC needs at least two classes, and y has 1 class")
        model = self._plain_model(X).fit(X, y)
        self.support_: Ints = model.support_[codes[model.support_].argsort(kind="stable")]
        self.support_vectors_ = X[self.support_]
        self.n_support_ = np.bincount(codes[self.support_], minlength=len(classes))
        return model


class DecisionTreeClassifier(_TreeEstimator):
    """`algorithms.DecisionTree`. It has no `random_state`, since ties go to the first feature."""

    def __init__(
        self,
        *,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_leaf: int | float = 1,
        class_weight: ClassWeight = None,
        ccp_alpha: float = 0.0,
        min_weight_fraction_leaf: float = 0.0,
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.class_weight = class_weight
        self.ccp_alpha = ccp_alpha
        self.min_weight_fraction_leaf = min_weight_fraction_leaf

    def cost_complexity_pruning_path(self, X: ArrayLike, y: ArrayLike) -> Bunch:
        """The `ccp_alphas` at which the tree loses a branch, and the `impurities` of its leaves then."""
        path = clone(self).fit(X, y).model_.pruning_path()
        return Bunch(ccp_alphas=path.ccp_alphas, impurities=path.impurities)

    def _plain_model(self, X: Floats) -> DecisionTree:
        return DecisionTree(
            **_tree_arguments(self, len(X)),
            ccp_alpha=self.ccp_alpha,
            min_weight_fraction_leaf=self.min_weight_fraction_leaf,
        )


class RandomForestClassifier(_TreeEstimator):
    """`algorithms.RandomForest`. Each tree casts one vote, where scikit-learn's averages leaf shares."""

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_leaf: int | float = 1,
        max_features: int | float | str | None = "sqrt",
        max_samples: int | float | None = None,
        oob_score: bool = False,
        random_state: int | np.random.RandomState | None = None,
        class_weight: ClassWeight = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.max_samples = max_samples
        self.oob_score = oob_score
        self.random_state = random_state
        self.class_weight = class_weight

    @property
    def oob_score_(self) -> float:
        if not self.oob_score:
            raise AttributeError("oob_score_ needs oob_score=True")
        return self.model_.oob_score_

    def _plain_model(self, X: Floats) -> RandomForest:
        seed = self.random_state
        return RandomForest(
            self.n_estimators,
            **_tree_arguments(self, len(X)),
            max_samples=self.max_samples,
            max_features=self._features_to_draw(X.shape[1]),
            random_state=int(seed)
            if isinstance(seed, Integral)
            else check_random_state(seed).randint(2**31 - 1),
        )

    def _features_to_draw(self, n_features: int) -> int:
        wanted = self.max_features
        if wanted is None:
            return n_features
        if isinstance(wanted, str):
            require_choice("max_features", wanted, ("sqrt", "log2"))
            return max(1, int(math.sqrt(n_features) if wanted == "sqrt" else math.log2(n_features)))
        return max(1, int(wanted * n_features)) if _is_share("max_features", wanted) else int(wanted)


class KNeighborsClassifier(_VotingEstimator):
    """`algorithms.KNN`. The metric is Minkowski's unless named, so `p=1` alone means Manhattan."""

    def __init__(
        self, n_neighbors: int = 5, *, weights: str = "uniform", p: float = 2, metric: str = "minkowski"
    ) -> None:
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.p = p
        self.metric = metric

    def kneighbors(self, X: ArrayLike) -> tuple[Floats, Ints]:
        """The distances and indices of each row's neighbours, nearest first."""
        queries = self._queries(X)
        return self.model_.kneighbors(queries)

    def _plain_model(self, X: Floats) -> KNN:
        metric = METRIC_ALIASES.get(self.metric, self.metric) if isinstance(self.metric, str) else self.metric
        return KNN(self.n_neighbors, metric, self.p, self.weights)

    def _queries(self, X: ArrayLike) -> Floats:
        queries = super()._queries(X)
        if self.model_.k_ < self.model_.n_neighbors:
            raise ValueError(
                f"n_neighbors={self.model_.n_neighbors}, but only {self.model_.k_} points were fitted"
            )
        return queries


def _tree_arguments(
    estimator: DecisionTreeClassifier | RandomForestClassifier, n_points: int
) -> dict[str, Any]:
    leaf = estimator.min_samples_leaf
    return {
        "criterion": "entropy" if estimator.criterion == "log_loss" else estimator.criterion,
        "max_depth": estimator.max_depth,
        "min_samples_leaf": math.ceil(leaf * n_points) if _is_share("min_samples_leaf", leaf) else leaf,
        "class_weight": estimator.class_weight,
    }


def _is_share(name: str, value: float) -> bool:
    """scikit-learn reads an int as a count, and a float as a share."""
    require_number(name, value, above=0)
    if isinstance(value, Integral):
        return False
    if value > 1:
        raise ValueError(f"{name} must be a whole number or a share of at most 1, not {value!r}")
    return True
