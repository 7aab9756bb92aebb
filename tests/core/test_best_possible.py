"""The best possible classifiers, against closed forms and against the generators' own samples."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import integrate, optimize, stats
from sklearn.neighbors import KNeighborsClassifier

from playground.core.generators import GENERATORS, Recipe
from playground.core.uncertainty import clearly_better, likely_range
from playground.core.unseen import edited_points, still_describes, unseen_points


def best_accuracy(name, noise):
    return unseen_points(Recipe(name, noise=noise)).best_accuracy


def blobs(noise):
    return stats.norm.cdf(np.hypot(0.8, 0.5) / (3 * noise))


def scales(noise):
    return 0.1 + 0.9 * stats.norm.cdf(1 / (2.2 * noise))


def xor(noise):
    kept = integrate.quad(lambda x: stats.norm.cdf(x / (0.7 * noise)), 0.15, 1.65)[0] / 1.5
    return kept**2 + (1 - kept) ** 2


def rings(noise):
    """A noisy circle's radius follows Rice's distribution."""
    return [stats.rice(radius / (0.7 * noise), scale=0.7 * noise) for radius in (1.6, 0.6)]


def circles(noise):
    outer, inner = rings(noise)
    return integrate.quad(lambda r: max(outer.pdf(r), inner.pdf(r)) / 2, 0, 8, points=[0.6, 1.1, 1.6])[0]


@pytest.mark.parametrize("exact", [blobs, scales, xor, circles])
@pytest.mark.parametrize("noise", [0.1, 0.25, 0.6, 1.0])
def test_the_accuracy_matches_its_closed_form(exact, noise):
    assert best_accuracy(exact.__name__, noise) == pytest.approx(exact(noise), abs=0.004)


@pytest.mark.parametrize("name", GENERATORS)
@pytest.mark.parametrize("noise", [0.0, 1e-6, 0.02])
def test_without_noise_it_is_perfect(name, noise):
    points, labels = GENERATORS[name].sample(500, noise, seed=3, test=True)
    assert np.array_equal(GENERATORS[name].best(points, noise).argmax(axis=0), labels)
    assert best_accuracy(name, noise) == 1


@pytest.mark.parametrize("name", GENERATORS)
def test_neighbours_in_a_huge_random_sample_approach_it_and_do_not_beat_it(name):
    generator, unseen = GENERATORS[name], unseen_points(Recipe(name, noise=0.7))
    points, labels = generator.sample(60_000, 0.7, seed=1)
    spread = points.std(axis=0)
    neighbours = KNeighborsClassifier(101).fit(points / spread, labels)
    score = neighbours.score(unseen.points / spread, unseen.labels)
    assert -0.003 <= unseen.best_accuracy - score <= 0.012
    on_random_points = np.mean(generator.best(points, 0.7).argmax(axis=0) == labels)
    assert unseen.best_accuracy == pytest.approx(on_random_points, abs=0.008)


@pytest.mark.parametrize("noise", [0.05, 0.3, 1.0])
def test_the_circles_boundary_is_where_the_two_densities_cross(noise):
    outer, inner = rings(noise)
    radius = optimize.brentq(lambda r: outer.logpdf(r) - inner.logpdf(r), 0.9, 1.9)
    directions = np.column_stack([np.cos(np.arange(50)), np.sin(np.arange(50))])
    for step, label in [(-0.002, 1), (0.002, 0)]:
        assert (GENERATORS["circles"].best((radius + step) * directions, noise).argmax(axis=0) == label).all()


@pytest.mark.parametrize(("name", "noise"), [("moons", 0), ("blobs", 0), ("scales", 0.3), ("outlier", 0.3)])
def test_each_kind_of_edit_is_counted_once(name, noise):
    recipe = Recipe(name, 40, noise)
    dataset = recipe.with_test_sample(recipe.dataset(), 0.3)
    relabelled = replace(dataset, labels=np.where(dataset.ids <= 2, 1 - dataset.labels, dataset.labels))
    edits = [
        dataset,
        dataset.moving(3, (1e80, 9.0)),
        relabelled,
        dataset.adding(np.ones((3, 2)), 0),
        dataset.keeping(dataset.ids > 4),
        dataset.removing_class(1),
    ]
    assert [edited_points(edited, recipe) for edited in edits] == [0, 1, 2, 3, 4, 20]
    assert [still_describes(recipe, edited) for edited in edits] == [True] * 5 + [False]


def test_losing_a_class_leaves_the_generator_behind_however_few_points_it_had():
    recipe = Recipe("multiclass", 5)
    assert not still_describes(recipe, recipe.dataset().removing_class(3))


@pytest.mark.parametrize(("right", "count"), [(28, 30), (30, 30), (0, 1), (9_000, 10_000)])
def test_the_likely_range_is_wilsons(right, count):
    expected = stats.binomtest(right, count).proportion_ci(method="wilson")
    assert likely_range(right / count, count) == pytest.approx(tuple(expected), abs=1e-4)


@pytest.mark.parametrize(("wins", "losses"), [(0, 0), (3, 0), (5, 0), (6, 0), (12, 5), (70, 40), (40, 70)])
def test_clearly_better_agrees_with_the_exact_sign_test(wins, losses):
    right = np.repeat([True, False, True], [wins, losses, 500])
    rival = np.repeat([False, True, True], [wins, losses, 500])
    significant = wins > losses and stats.binomtest(wins, wins + losses).pvalue < 0.05
    assert clearly_better(right, rival) == significant
