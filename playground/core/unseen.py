"""Unseen points: so many more from a generator that a score on them is the model's true accuracy."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.scores import accuracy
from playground.core.dataset import Dataset
from playground.core.generators import GENERATORS, Recipe

UNSEEN_POINTS = 10_000
MOST_EDITED = 0.2  # with a larger share of the sample edited, the generator no longer describes it


@dataclass(frozen=True, eq=False)
class UnseenPoints:
    points: Floats
    labels: Ints
    best_accuracy: float  # of the best possible classifier, on these same points


def unseen_points(recipe: Recipe) -> UnseenPoints:
    """The same for every size and seed, so that scores of different samples can be compared."""
    return _unseen_points(recipe.name, recipe.noise)


@lru_cache(maxsize=8)
def _unseen_points(name: str, noise: float) -> UnseenPoints:
    generator = GENERATORS[name]
    # Multiples of irrational numbers cover [0, 1)⁴ more evenly than random ones, so a score errs less.
    even = (np.arange(UNSEEN_POINTS)[:, None] + 0.5) * np.sqrt([2, 3, 7, 11]) % 1
    radius, angle = np.sqrt(-2 * np.log1p(-even[:, 2:3])), 2 * np.pi * even[:, 3]  # Box–Muller
    gaussian = radius * np.column_stack([np.cos(angle), np.sin(angle)])
    labels = generator.labels(UNSEEN_POINTS)
    points = generator.shape(labels, even[:, :2], noise * gaussian)
    return UnseenPoints(points, labels, accuracy(labels, generator.best(points, noise).argmax(axis=0)))


@lru_cache(maxsize=2)
def edited_points(dataset: Dataset, recipe: Recipe) -> int:
    """How many training points were added, moved, relabelled or erased since the sample was drawn."""
    rows = dataset.train_rows
    drawn, drawn_counts = _sample_tally(recipe)
    present, present_counts = _tally(dataset.points[rows], dataset.labels[rows])
    at = np.searchsorted(drawn, present).clip(max=len(drawn) - 1)
    untouched = np.minimum(drawn_counts[at], present_counts)[drawn[at] == present].sum()
    return max(recipe.size, len(rows)) - int(untouched)


@lru_cache(maxsize=2)
def _sample_tally(recipe: Recipe) -> tuple[Floats, Ints]:
    return _tally(*GENERATORS[recipe.name].sample(recipe.size, recipe.noise, recipe.seed))


def _tally(points: Floats, labels: Ints) -> tuple[Floats, Ints]:
    """One number for each labelled place, sorted, and how many points share it.

    Rounding forgives the last digits, in which another machine's sine may differ.
    """
    return np.unique((points[:, 0] + np.pi * points[:, 1] + np.e * labels).round(8), return_counts=True)


def still_describes(recipe: Recipe, dataset: Dataset) -> bool:
    count = GENERATORS[recipe.name].classes
    has_its_classes = set(range(count)) <= set(dataset.classes) and dataset.labels.max(initial=0) < count
    return has_its_classes and edited_points(dataset, recipe) <= max(MOST_EDITED * recipe.size, 1)
