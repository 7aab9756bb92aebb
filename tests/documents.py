"""Documents that several test modules share."""

from dataclasses import replace

import numpy as np

from playground.core.dataset import Dataset
from playground.core.generators import Recipe
from playground.engine import documents
from playground.engine.fitting import attempt
from playground.engine.views import ViewRunner, current_view

AWKWARD_NAMES = ("a<b", "R&D", "=1+1", "猫", "<img src=x>", "$x^$", "'''\"\\")


def of_points(points, labels, names=None, model="svm", **params):
    dataset = Dataset.of(
        points, labels, names or [f"c{class_id}" for class_id in range(max(labels, default=1) + 1)]
    )
    return documents.with_dataset(documents.blank_document(), dataset).with_model(model).with_params(params)


def generated(name="moons", size=60, model="svm", **params):
    document = documents.with_recipe(documents.blank_document(), Recipe(name, size))
    return document.with_model(model).with_params(params)


def ring_of_classes(count, size, names=None, model="svm"):
    labels = np.arange(size) % count
    angles = 2 * np.pi * labels / count
    points = count * np.column_stack([np.cos(angles), np.sin(angles)])
    return of_points(points + np.random.default_rng(0).normal(size=(size, 2)), labels, names, model)


def awkwardly_named(model="svm"):
    document = ring_of_classes(len(AWKWARD_NAMES), 56, AWKWARD_NAMES, model)
    return replace(document, dataset=replace(document.dataset, x_name="a<b & c", y_name="<img src=y>"))


def fit_of(document):
    outcome = attempt(document.spec())
    assert outcome.fit, outcome.notice
    return outcome.fit


def open_content(document):
    """What the document's open view shows once it has finished."""
    view, box = current_view(document), document.limits.box
    *_, content = ViewRunner().contents(view, document, fit_of(document), box, (380, 560))
    return content
