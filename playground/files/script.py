"""“Copy as Python”: the same fit in scikit-learn. Users' text enters the script only through repr."""

import textwrap

from algorithms.slices import UNUSED
from playground.core.adapter import ModelAdapter
from playground.core.dataset import MAX_CLASSES
from playground.core.fit import Fit
from playground.core.geometry import Box
from playground.core.words import WordScaler

TEMPLATE = '''\
"""Boundary Lab's {title}, drawn with matplotlib."""

import matplotlib.pyplot as plt
import numpy as np
{imports}

class_names = {names!r}
# Each row is {columns}, class, and 1 for a test point.
rows = np.array([
{rows}
])
X, y, is_test = rows[:, :-2], rows[:, -2].astype(int), rows[:, -1] == 1

{differences}
{setup}model = {model}
model.fit(X[~is_test], y[~is_test])
right = np.ravel(model.predict(X)) == y
print("training accuracy:", right[~is_test].mean())
if is_test.any():
    print("test accuracy:", right[is_test].mean())

left, right, bottom, top = {box!r}
xs, ys = np.meshgrid(np.linspace(left, right, 300), np.linspace(bottom, top, 300))
{plane}
regions = np.reshape(model.predict(cells), xs.shape)

plt.rcParams["text.parse_math"] = False  # names are plain text
figure, axes = plt.subplots()
keys = []
for label in class_names:
    colour = f"C{{label % 10}}"
    axes.contourf(xs, ys, regions == label, levels=[0.5, 1.5], colors=colour, alpha=0.2)
    keys.append(axes.scatter(*{shown}[(y == label) & ~is_test].T, s=20, color=colour))
    axes.scatter(*{shown}[(y == label) & is_test].T, s=20, facecolors="none", edgecolors=colour)
axes.set(xlabel={x_name!r}, ylabel={y_name!r}, xlim=(left, right), ylim=(bottom, top))
{ticks}axes.legend(keys, class_names.values())
plt.show()
'''
PLANE = "cells = np.column_stack([xs.ravel(), ys.ravel()])"
SLICE = """\
# The plane is a slice of the model: the features that are not on an axis stand at these values.
features = {names!r}
through = {through!r}
cells, shown = np.tile(through, (xs.size, 1)), {shown}
{placing}"""
STANDARDIZING = """
class Standardized:
    def __init__(self, model):
        self.model = model

    def fit(self, X, y):
        self.mean, self.scale = X.mean(axis=0), np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
        self.model.fit((X - self.mean) / self.scale, y)

    def predict(self, X):
        return self.model.predict((X - self.mean) / self.scale)

"""
ON_WORDS = """
# A word is written as its place in these lists, from 0.
words = {words!r}


class OnWords:
    # The model's columns are {names!r}.
    source, code = {source!r}, np.array({code!r})
    mean, scale = {mean!r}, {scale!r}

    def __init__(self, model):
        self.model = model

    def columns(self, X):
        X = np.array(X)
        for j, own in words.items():
            X[:, j] = np.ceil(X[:, j] - 0.5).clip(0, len(own) - 1)
        X = X[:, self.source]
        return (np.where(self.code < 0, X, X == self.code) - self.mean) / self.scale

    def fit(self, X, y):
        self.model.fit(self.columns(X), y)

    def predict(self, X):
        return self.model.predict(self.columns(X))

"""


def _on_words(fit: Fit, scaler: WordScaler, standardize: bool) -> str:
    return ON_WORDS.format(
        words=dict(scaler.words), names=list(fit.input_names), source=scaler.source.tolist(),
        code=scaler.code.tolist(), mean=scaler.mean.tolist() if standardize else 0,
        scale=scaler.scale.tolist() if standardize else 1,
    )  # fmt: skip


def _plane(fit: Fit) -> str:
    if (on := fit.dataset.slice(fit.slice_at)) is None:
        return PLANE
    placing = (
        f"cells[:, {j}] = {grid}.ravel()"
        for j, grid in zip(on.axes, ("xs", "ys"), strict=True)
        if j != UNUSED
    )
    return SLICE.format(
        names=list(fit.dataset.feature_names),
        through=on.through.tolist(),
        shown=f"np.array({fit.dataset.points.tolist()})" if UNUSED in on.axes else f"X[:, {list(on.axes)}]",
        placing="\n".join(placing),
    )


def python_script(fit: Fit, box: Box) -> str:
    dataset, script = fit.dataset, ModelAdapter.of(fit).script(fit)
    imports, model = [script.import_line], script.constructor
    setup, standardize = script.setup, fit.standardize and not script.standardizes
    if isinstance(fit.scaler, WordScaler):
        setup, model = setup + _on_words(fit, fit.scaler, standardize), f"OnWords({model})"
    elif standardize and script.labels:  # a Pipeline accepts only scikit-learn estimators
        setup, model = setup + STANDARDIZING, f"Standardized({model})"
    elif standardize:
        imports += [
            "from sklearn.pipeline import make_pipeline",
            "from sklearn.preprocessing import StandardScaler",
        ]
        model = f"make_pipeline(StandardScaler(), {model})"
    wanted = dict(zip(fit.class_ids.tolist(), script.labels, strict=False))
    labels = {
        class_id: wanted.get(class_id, class_id + MAX_CLASSES * bool(wanted)) for class_id in dataset.classes
    }
    columns = zip(dataset.values.tolist(), dataset.labels.tolist(), dataset.is_test.tolist(), strict=True)
    rows = [f"{(*values, labels[class_id], int(test))!r}," for values, class_id, test in columns]
    per_line = 1 if dataset.fitted else 2
    return TEMPLATE.format(
        title=repr(fit.adapter.title)[1:-1].replace('"', "'"),
        setup=setup,
        imports="\n".join(sorted(imports)),
        names={
            labels[class_id]: name
            for class_id, name in dataset.classes.items()
            if dataset.class_sizes[class_id]
        },
        rows=textwrap.indent(
            "\n".join(" ".join(rows[i : i + per_line]) for i in range(0, len(rows), per_line)), "    "
        ),
        differences="\n".join(f"# {sentence}" for sentence in script.differences),
        model=model,
        columns="the features" if dataset.fitted else "x, y",
        plane=_plane(fit),
        shown="shown" if dataset.fitted else "X",
        box=tuple(float(side) for side in box),
        ticks="".join(
            f"axes.set_{'xy'[axis]}ticks(range({len(own)}), {own!r})\n" for axis, own in dataset.bands.items()
        ),
        x_name=dataset.x_name,
        y_name=dataset.y_name,
    )
