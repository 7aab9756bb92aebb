"""Running a view on given points, and reading its sheet back."""

from dataclasses import replace

import numpy as np

from playground.core.dataset import Dataset
from playground.core.fit import Fit
from playground.core.geometry import Box
from playground.core.marks import Label
from playground.core.text import Math, Table
from playground.core.view import ViewContext
from playground.models import ADAPTERS

SMALL, LARGE = (330.0, 280.0), (520.0, 520.0)


def fitted(model, X, y, standardize=False, test=None, names=None, **params):
    dataset = Dataset.of(X, y, names or [f"c{class_id}" for class_id in range(max(y) + 1)])
    if test is not None:
        dataset = replace(dataset, is_test=np.asarray(test))
    adapter = ADAPTERS[model]
    return Fit.train(dataset, adapter, {**adapter.defaults(), **params}, standardize)


def all_contents(view, fit, size=SMALL, **asked):
    return list(view.contents(ViewContext(fit, Box.around(fit.dataset.points), size, **asked)))


def final(view, fit, size=SMALL, **asked):
    return all_contents(view, fit, size, **asked)[-1]


def plain(span):
    return span if isinstance(span, str) else span.tex if isinstance(span, Math) else span.text


def words(content):
    return "\n".join("".join(map(plain, block)) for block in content.text if not isinstance(block, Table))


def arithmetic(content):
    return words(replace(content, text=content.details))


def of_type(marks, kind):
    return [mark for mark in marks if isinstance(mark, kind)]


def named(marks, legend):
    (mark,) = [mark for mark in marks if getattr(mark, "legend", "") == legend]
    return mark


def labels(chart):
    return {label.at: label.text for label in of_type(chart.marks, Label)}


def as_percent(share):
    return f"{round(100 * share, 1):g}%"


def counting_fits(monkeypatch):
    """A list that grows by one for each refit."""
    calls, again = [], Fit.again

    def spy(self, *args, **changes):
        calls.append(changes)
        return again(self, *args, **changes)

    monkeypatch.setattr(Fit, "again", spy)
    return calls
