"""Fitting the user's class, with the labels that it expects."""

import math
import random
from numbers import Real
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from boundary_lab.protocol import Predictor
from playground.external.host.calling import Adapted, Style
from playground.external.host.loading import as_written

SHADING_POINTS = 40
GAMMA_DEPTH = 3  # of attributes within attributes


class Convention(NamedTuple):
    """What the first of two classes is called: 0 or −1. The second is always 1."""

    given: int
    returned: int


PLAIN, SIGNED = Convention(0, 0), Convention(-1, -1)


class Fitted(Predictor):
    def __init__(
        self,
        model: type,
        arguments: dict[str, Any],
        X: np.ndarray,
        codes: np.ndarray,
        way: Convention,
        style: Style,
    ) -> None:
        count = int(codes.max()) + 1
        labels, self.returned = ([first, 1] if count == 2 else list(range(count)) for first in way)
        random.seed(0)  # or a model that draws random numbers would flicker under a drag
        np.random.seed(0)  # noqa: NPY002
        instance = model(**{name: as_written(value) for name, value in arguments.items()})
        super().__init__(instance, labels, X[:: -(-len(X) // SHADING_POINTS)].copy())
        self.adapted = Adapted(instance, style).fit(X, np.array(labels)[codes])

    def call(self, method: str, X: np.ndarray) -> Any:
        return self.adapted.call(method, X)

    def gamma(self) -> float | None:
        """The γ that the model computed, if it or a model inside it stores one, such as `_gamma`."""
        holders = [self.model]
        for _ in range(GAMMA_DEPTH):
            kept = [item for holder in holders for item in getattr(holder, "__dict__", {}).items()]
            for name, value in kept:
                if "gamma" in name.lower() and isinstance(value, Real) and 0 < float(value) < math.inf:
                    return float(value)
            holders = [value for _, value in kept if not isinstance(value, type | ModuleType)]
        return None

    def answers(self, X: np.ndarray) -> np.ndarray:
        """In the labels that `fit` was given, whatever `predict` calls the first class."""
        answers = self.answers_as_returned(X)
        first = answers == self.returned[0]
        if self.labels[0] == -1:
            first |= answers == 0  # what np.sign gives on the boundary itself
        return np.where(first, self.labels[0], answers) if first.any() else answers

    def answers_as_returned(self, X: np.ndarray) -> np.ndarray:
        return super().answers(X)
