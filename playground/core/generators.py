"""Seeded toy data sets.

A shape maps each point's class and two uniform numbers to its place; Gaussian noise is added on
top. Every point keeps its own numbers, so the size and noise sliders change a sample smoothly.
"""

from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np

from algorithms.arrays import Floats, Ints
from playground.core.bayes import Rule, Shape, blurred_curves, by_sign, nearest_centre, with_priors
from playground.core.dataset import MAX_POINTS, Dataset
from playground.core.messages import tr
from playground.core.params import Number

SIZE = Number(
    "size", tr("Points"), tr("How many training points to generate."), 200,
    low=10, high=20_000, log=True, integer=True, accepts=(2, MAX_POINTS // 2),
)  # fmt: skip
NOISE = Number(
    "noise", tr("Noise"), tr("How far the points scatter from their pattern."), 0.25, low=0, high=1
)

STREET_AXES = np.array([[0.8, 0.6], [-0.6, 0.8]])  # across it, and along it
TWO_CENTRES = np.array([[-0.8, -0.5], [0.8, 0.5]])
FOUR_CENTRES = np.array([[-1.3, 0.9], [0.8, 1.2], [-0.8, -1.1], [1.3, -0.7]])
CIRCLE_SPREAD, SPIRAL_SPREAD, RARE_SPREAD = 0.7, 0.35, 4.0
ONE_IN_TWENTY = (0, 1, *[0] * 18)


def _polar(radius: Floats, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _separable(labels: Ints, uniform: Floats, noise: Floats) -> Floats:
    """Two clouds on either side of an empty street, which noise never enters."""
    cloud = _polar(np.sqrt(uniform[:, 0]), 2 * np.pi * uniform[:, 1]) * [0.75, 1.3] + noise
    across = (2 * labels - 1) * (0.45 + np.abs(cloud[:, 0] + 0.75))
    return np.column_stack([across, cloud[:, 1]]) @ STREET_AXES


def _best_separable(points: Floats, noise: float) -> Floats:
    """Any line within the street is perfect. This one runs down its middle."""
    return by_sign(points @ STREET_AXES[0])


def _blobs(labels: Ints, uniform: Floats, noise: Floats) -> Floats:
    return TWO_CENTRES[labels] + 3 * noise


def _rare(labels: Ints, uniform: Floats, noise: Floats) -> Floats:
    return TWO_CENTRES[labels] + RARE_SPREAD * noise


def _moons(labels: Ints, uniform: Floats, noise: Floats) -> Floats:
    arc = _polar(np.ones(len(labels)), np.pi * uniform[:, 0])
    return np.where(labels[:, None] == 0, arc, [1.0, 0.5] - arc) + noise


def _circles(labels: Ints, uniform: Floats, noise: Floats) -> Floats:
    return _polar(np.where(labels == 0, 1.6, 0.6), 2 * np.pi * uniform[:, 0]) + noise * CIRCLE_SPREAD


def _xor(labels: Ints, uniform: Floats, noise: Floats) -> Floats:
    side = np.where(np.arange(len(labels)) // 2 % 2, -1, 1)
    signs = np.column_stack([side, side * (1 - 2 * labels)])
    return signs * (0.15 + 1.5 * uniform) + noise * 0.7


def _best_xor(points: Floats, noise: float) -> Floats:
    """Mirroring in either axis swaps the classes, so the axes are the boundary."""
    return by_sign(-points[:, 0] * points[:, 1])


def _spirals(labels: Ints, uniform: Floats, noise: Floats) -> Floats:
    along = np.sqrt(0.02 + uniform[:, 0])
    return _polar(2 * along, 2.6 * np.pi * along + np.pi * labels) + noise * SPIRAL_SPREAD


def _several(labels: Ints, uniform: Floats, noise: Floats) -> Floats:
    return FOUR_CENTRES[labels] + 2.2 * noise


def _unequal(labels: Ints, uniform: Floats, noise: Floats) -> Floats:
    """The class shows in x₁, but x₂ is in units a thousand times smaller and swamps any distance."""
    x = 2.0 * labels + 2.2 * noise[:, 0]
    y = 1500 + 3000 * uniform[:, 1] + 300 * labels
    return np.column_stack([x, y])


def _best_unequal(points: Floats, noise: float) -> Floats:
    """x₁ decides, except in the strips of x₂ that only one class reaches. Without noise it needs no help."""
    x, y = points.T
    stepped = np.maximum((y - 4500) / 1000, np.minimum(x - 1, (y - 1800) / 1000))
    return by_sign(stepped if noise else x - 1)


@dataclass(frozen=True)
class Generator:
    title: str
    shape: Shape
    best: Rule
    cycle: tuple[int, ...] = (0, 1)  # the points' classes repeat this
    outlier: tuple[float, float] | None = None  # where the first training point is put instead

    @property
    def classes(self) -> int:
        return max(self.cycle) + 1

    def labels(self, size: int) -> Ints:
        return np.resize(self.cycle, size)

    def sample(self, size: int, noise: float, seed: int, *, test: bool = False) -> tuple[Floats, Ints]:
        labels = self.labels(size)
        uniform = np.random.default_rng([seed, test, 0]).random((size, 2))
        gaussian = np.random.default_rng([seed, test, 1]).standard_normal((size, 2))
        points = self.shape(labels, uniform, noise * gaussian)
        if self.outlier and not test:
            points[:1] = self.outlier
        return points, labels


GENERATORS = {
    "separable": Generator(tr("Separable"), _separable, _best_separable),
    "outlier": Generator(tr("One outlier"), _separable, _best_separable, outlier=(-0.5, 1.0)),
    "blobs": Generator(tr("Overlapping blobs"), _blobs, nearest_centre(TWO_CENTRES)),
    "moons": Generator(tr("Moons"), _moons, blurred_curves(_moons, 1.0, nodes=64)),
    "circles": Generator(tr("Circles"), _circles, blurred_curves(_circles, CIRCLE_SPREAD, nodes=128)),
    "xor": Generator(tr("XOR"), _xor, _best_xor),
    "spirals": Generator(tr("Spirals"), _spirals, blurred_curves(_spirals, SPIRAL_SPREAD, nodes=160)),
    "multiclass": Generator(
        tr("Several classes"), _several, nearest_centre(FOUR_CENTRES), cycle=(0, 1, 2, 3)
    ),
    "scales": Generator(tr("Unequal scales"), _unequal, _best_unequal),
    "unbalanced": Generator(
        tr("A rare class"),
        _rare,
        with_priors(nearest_centre(TWO_CENTRES), np.bincount(ONE_IN_TWENTY) / 20, RARE_SPREAD),
        cycle=ONE_IN_TWENTY,
    ),
}


@dataclass(frozen=True)
class Recipe:
    name: str
    size: int = 200
    noise: float = 0.25
    seed: int = 0

    def dataset(self) -> Dataset:
        generator = GENERATORS[self.name]
        points, labels = generator.sample(self.size, self.noise, self.seed)
        return Dataset.of(points, labels, ascii_uppercase[: generator.classes])

    def with_test_sample(self, dataset: Dataset, share: float) -> Dataset:
        """The training points as they stand, and a fresh sample that makes up that share of the whole."""
        size = round(self.size * share / (1 - share))
        points, labels = GENERATORS[self.name].sample(size, self.noise, self.seed, test=True)
        known = np.isin(labels, list(dataset.classes))
        return dataset.keeping(~dataset.is_test).adding(points[known], labels[known], test=True)
