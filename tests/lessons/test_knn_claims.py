"""What the lessons on neighbours and dimensions say is true."""

import re

import numpy as np
from pytest import approx

from algorithms.neighbors.kdtree import KDTree
from playground.explain.quality.importance import shuffling_costs
from playground.models.knn.dimensions import trial
from tests.documents import open_content
from tests.explain.quality.asking import words
from tests.lessons.course import fit_of, here_and_in_general, measure, samples, step


def nearest(scene, pane=1):
    fit = fit_of(scene, pane)
    distances = np.linalg.norm(fit.X - scene.probe, ord=fit.model.p_, axis=1)
    return distances.argsort()[: fit.params["n_neighbors"]]


def noisy(scene, **changes):
    """The Curse view's experiment, as the scene sets it up."""
    fit, options = fit_of(scene), {**scene.options["curse"], **changes}
    return trial(fit, fit.rows, options["noise"], options["scale"])


class TestNeighbours:
    def test_the_majority_of_a_divided_vote_wins(self):
        scene = step("neighbours", "Ask the neighbours").scene
        fit = fit_of(scene)
        votes = np.bincount(fit.y[nearest(scene)], minlength=2)
        assert votes.min() > 0
        assert fit.predict(np.array([scene.probe]))[0] == votes.argmax()

    def test_each_metric_catches_other_neighbours(self):
        scene = step("neighbours", "What is near?").scene
        assert [fit_of(scene, pane).model.p_ for pane in (1, 2, 4)] == [1, 2, 10]
        assert len({frozenset(nearest(scene, pane)) for pane in (1, 2, 4)}) == 3

    def test_a_small_k_overfits_and_a_large_one_underfits(self):
        scene = step("neighbours", "Which k?").revealed
        assert scene.panes[3].params["n_neighbors"] == measure(scene, "points") - 1
        requests = [f"{part}_accuracy pane={pane}" for part in ("train", "unseen") for pane in (1, 3, 4)]
        for scores in here_and_in_general(scene, *requests):
            train, test = scores.reshape(2, 3)
            assert 1 == train[0] > train[1] > train[2]
            assert train[0] - test[0] > 0.1
            assert abs(train[1] - test[1]) < 0.05
            assert test[1] > test[0]
            assert max(train[2], test[2]) < test[1] - 0.1

    def test_the_curves_part_at_a_small_k_and_sink_at_a_large_one(self):
        scene = step("neighbours", "Choosing k").scene
        small, middle, large = (fit_of(scene).again(n_neighbors=k) for k in (1, 11, 110))
        assert small.train_accuracy - small.unseen_accuracy > 0.1
        assert middle.unseen_accuracy > small.unseen_accuracy + 0.02
        assert max(large.train_accuracy, large.unseen_accuracy) < middle.unseen_accuracy - 0.1

    def test_a_kd_tree_helps_with_many_points_and_few_features(self):
        scene = step("neighbours", "The cost of a query").scene
        X = fit_of(scene).X

        def share_measured(points, probe):
            return len(KDTree(points, leaf_size=2).trace(probe, 5).measured) / len(points)

        wide = np.random.default_rng(0).standard_normal((len(X) + 1, 30))
        assert share_measured(X, scene.probe) < 0.15
        assert share_measured(X[:20], scene.probe) > 0.4
        assert share_measured(wide[1:], wide[0]) > 0.9

    def test_the_kd_tree_on_show_has_finished_a_search_that_measured_few_of_the_points(self):
        scene = step("neighbours", "The cost of a query").scene
        measured, total = re.search(r"measured (\d+) of (\d+)", words(open_content(scene))).groups()
        assert int(measured) < 0.15 * int(total) and int(total) == measure(scene, "points")


class TestDimensions:
    def test_noise_features_drag_knn_towards_guessing(self):
        asked = step("dimensions", "More features")
        assert asked.revealed.options["curse"] == {"noise": 200, "scale": 1}  # as the question says
        assert noisy(asked.revealed, noise=0).everything == measure(asked.scene, "unseen_accuracy") > 0.9
        for scene in (asked.revealed, *samples(asked.revealed)):
            assert noisy(scene).everything < 0.7

    def test_the_nearest_becomes_hardly_nearer_than_the_farthest(self):
        scene = step("dimensions", "Nothing is near").scene
        ratios = [noisy(scene, noise=count).ratio for count in (0, 5, 50, scene.options["curse"]["noise"])]
        assert ratios == sorted(ratios)
        assert ratios[0] < 0.1
        assert ratios[-1] > 0.8

    def test_shuffling_a_petal_costs_much_and_a_sepal_little(self):
        fit = fit_of(step("dimensions", "Real features").scene)
        costs = [shuffling_costs(fit, fit.dataset.is_test.nonzero()[0], j).mean() for j in range(4)]
        assert max(costs[:2]) < 0.03 and min(costs[2:]) > 0.1

    def test_the_best_pair_of_irises_beats_the_sepals(self):
        asked = step("dimensions", "Feature selection")
        sepals = asked.scene.dataset
        assert len(sepals.table.names) == 4
        assert (sepals.x_name[:5], sepals.y_name[:5]) == ("sepal", "sepal")
        assert (sepals.is_test == asked.revealed.dataset.is_test).all()
        assert measure(asked.revealed, "test_accuracy") > measure(asked.scene, "test_accuracy") + 0.15

    def test_the_components_are_the_widest_directions_and_keep_the_classes(self):
        scene = step("dimensions", "Dimensionality reduction").scene
        fit = fit_of(scene)
        correlations = np.corrcoef(scene.dataset.table.values[scene.dataset.table_rows[fit.rows]].T)
        assert fit.X.var(axis=0) == approx(np.linalg.eigvalsh(correlations)[:1:-1])
        assert fit.test_accuracy > 0.85

    def test_both_remedies_beat_narrow_noise_but_only_selection_beats_wide_noise(self):
        shown = step("dimensions", "Lifting the curse").scene
        assert shown.options["curse"]["scale"] < 0.5
        for scene in (shown, *samples(shown)[:3]):
            clean, narrow, wide = noisy(scene, noise=0), noisy(scene), noisy(scene, scale=1)
            assert narrow.everything < min(narrow.selected, narrow.projected) - 0.03
            assert [narrow.selected, narrow.projected, wide.selected] == approx(
                [clean.everything] * 3, abs=0.05
            )
            assert wide.projected < 0.7
