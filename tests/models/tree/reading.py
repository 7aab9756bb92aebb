"""Running a view, reading its sheet back, and slow obvious versions of what it shows."""

import math
import re
from collections import Counter

import numpy as np

from playground.core.dataset import Dataset
from playground.core.fit import Fit
from playground.core.geometry import Box
from playground.core.marks import Label
from playground.core.text import Table
from playground.core.view import ViewContext
from playground.models import ADAPTERS
from tests.samples import blobs

PANEL, LARGE = (380, 560), (700, 900)


def fitted(model, dataset, standardize=False, **params):
    adapter = ADAPTERS[model]
    return Fit.train(dataset, adapter, {**adapter.defaults(), **params}, standardize)


def uneven_blobs(n=80):
    """Three classes with a gap in their class ids, on unequal scales, a fifth of them held out."""
    points, labels = blobs(n)
    dataset = Dataset.of(points * [1, 30] + [5, 100], labels, "ABCD")
    return dataset.removing_class(1).holding_out(0.2)


def awkward_datasets():
    rng = np.random.default_rng(0)
    return {
        "one point": Dataset.of([[1, 2]], [1], "AB"),
        "two points": Dataset.of([[0, 0], [1, 0]], [0, 1], "AB"),
        "one class": Dataset.of(rng.normal(size=(9, 2)), [0] * 9, "AB"),
        "duplicates": Dataset.of([[3, 3]] * 6, [0, 1] * 3, "AB"),
        "tiny": Dataset.of(rng.normal(size=(20, 2)) * 1e-30, [0, 1] * 10, "AB"),
        "32 classes": Dataset.of(rng.normal(size=(96, 2)) + 1e9, np.arange(96) % 32, map(str, range(32))),
    }


def all_contents(view, fit, size=PANEL, options=None, **context):
    return list(
        view.contents(ViewContext(fit, Box.around(fit.points), size, options=options or {}, **context))
    )


def content_of(view, fit, size=PANEL, options=None, **context):
    return all_contents(view, fit, size, options, **context)[-1]


def lines_of(content):
    blocks = [*content.text, *content.details]
    rows = [row for block in blocks for row in (block.rows if isinstance(block, Table) else [block])]
    return [(" " if isinstance(row, list) else "").join(map(words_of, row)) for row in rows]


def words_of(span):
    return span if isinstance(span, str) else getattr(span, "text", "")


def numbers_in(text):
    """The digits of a number that is written with thousands separators are joined."""
    found = re.findall(r"(?:(?<!\d)−)?\d+(?:,\d{3})*(?:\.\d+)?(?:e−?\d+)?", text)
    return [float(each.replace("−", "-").replace(",", "")) for each in found]


def of_kind(marks, kind):
    return [mark for mark in marks if isinstance(mark, kind)]


def labels_of(content):
    return of_kind(content.charts[0].marks, Label)


def inside(edges, points):
    left, right, bottom, top = edges
    x, y = np.transpose(points)
    return (left < x) & (x <= right) & (bottom < y) & (y <= top)


def slow_impurity(labels, criterion):
    shares = [count / len(labels) for count in Counter(labels.tolist()).values()] or [1.0]
    if criterion == "entropy":
        return -sum(share * math.log2(share) for share in shares)
    return 1 - (sum(share**2 for share in shares) if criterion == "gini" else max(shares))


def slow_gain(labels, goes_left, criterion):
    children = labels[goes_left], labels[~goes_left]
    after = sum(len(child) / len(labels) * slow_impurity(child, criterion) for child in children)
    return slow_impurity(labels, criterion) - after
