"""Running the SVM's views, and reading their numbers back."""

import re

import numpy as np
from sklearn.svm import SVC

from playground.core.dataset import Dataset
from playground.core.fit import Fit
from playground.core.generators import Recipe
from playground.core.geometry import Box
from playground.core.text import Styled, Table
from playground.core.view import ViewContext
from playground.models import ADAPTERS

PANEL, ENLARGED = (380, 560), (700, 900)
NUMBER = re.compile(r"(?:− ?)?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e−?\d+)?|∞")
KERNELS = [
    {"kernel": "linear", "C": 2.0},
    {"kernel": "poly", "C": 0.5, "gamma": 0.7, "degree": 3, "coef0": 1.0},
    {"kernel": "rbf", "C": 3.0, "gamma": 0.8},
]


def sample(name, size=60, noise=0.25):
    return Recipe(name, size=size, noise=noise).dataset()


def stretched(dataset):
    """In units that standardising changes a great deal."""
    return Dataset.of(dataset.points * (50, 0.2) + (300, -4), dataset.labels, list(dataset.classes.values()))


def fitted(dataset, standardize=False, **params):
    adapter = ADAPTERS["svm"]
    return Fit.train(dataset, adapter, {**adapter.defaults(), **params}, standardize)


def reference(X, y, **params):
    return SVC(**params, tol=1e-9, decision_function_shape="ovo").fit(X, y)


def standardised(points, like):
    return (np.asarray(points) - like.mean(axis=0)) / like.std(axis=0)


def show(view, fit, size=PANEL, **asked):
    *_, content = view.contents(ViewContext(fit, Box.around(fit.points), size, **asked))
    return content


def words(spans):
    """Without the formulas, whose digits never change."""
    return "".join(s.text if isinstance(s, Styled) else s if isinstance(s, str) else "" for s in spans)


def all_words(content):
    return "\n".join(
        words(block) for block in [*content.text, *content.details] if not isinstance(block, Table)
    )


def numbers(spans):
    found = NUMBER.findall(words(spans))
    return [float(re.sub("[ ,]", "", text).replace("−", "-").replace("∞", "inf")) for text in found]


def table_of(content):
    """The first table, as its numbers by the name of each row."""
    table = next(block for block in [*content.text, *content.details] if isinstance(block, Table))
    return {words(row[:1]): [n for cell in row[1:] for n in numbers([cell])] for row in table.rows}


def marks_of(marks, kind, **wanted):
    return [m for m in marks if isinstance(m, kind) and all(getattr(m, k) == v for k, v in wanted.items())]
