"""What the lessons on trees and forests say is true."""

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import mutual_info_score

from algorithms.trees.impurity import impurity, information_gain
from playground.lessons.scenes import with_scene
from playground.models.forest.disagreement import disagreement
from tests.lessons.course import fit_of, here_and_in_general, measure, samples, step


def children(fit, feature, threshold):
    left = fit.X[:, feature] <= threshold
    return [np.bincount(fit.y[side], minlength=2).tolist() for side in (left, ~left)]


def variety(scene):
    fit = fit_of(scene)
    axes = np.linspace(fit.X.min(axis=0), fit.X.max(axis=0), 30).T
    return disagreement(fit.model.vote_grid(*axes)).mean()


class TestTrees:
    def test_some_pruning_helps_and_much_hurts(self):
        requests = (f"unseen_accuracy ccp_alpha={alpha}" for alpha in (0, 0.02, 0.1))
        for none, some, much in here_and_in_general(step("trees", "How far to prune").scene, *requests):
            assert none < some > much

    def test_three_cuts_by_hand_beat_the_greedy_tree(self):
        fit = fit_of(step("trees", "Build a tree").scene)
        assert fit.train_accuracy < 0.7
        assert (fit.y == ((fit.points[:, 0] > 5) != (fit.points[:, 1] > 5))).all()

    def test_each_leaf_is_a_box_labelled_with_its_commonest_class(self):
        scene = step("trees", "Tests, branches, leaves").scene
        fit = fit_of(scene)
        leaves = fit.model.tree_.apply(fit.X)
        assert len(set(leaves)) == measure(scene, "leaves") == 4
        for leaf in set(leaves):
            assert set(fit.predictions[leaves == leaf]) == {np.bincount(fit.y[leaves == leaf]).argmax()}

    @pytest.mark.parametrize(("criterion", "peak"), [("entropy", 1), ("gini", 0.5), ("error", 0.5)])
    def test_the_root_is_an_even_mix_at_the_peak(self, criterion, peak):
        root = fit_of(step("trees", "Impurity").scene).model.tree_.counts[0]
        mixes = impurity([[share, 100 - share] for share in range(101)], criterion)
        assert impurity(root, criterion) == approx(peak) == mixes.max()
        assert mixes[0] == mixes[-1] == 0

    def test_the_sky_makes_three_branches_and_the_wind_settles_the_grey_days(self):
        scene = step("trees", "A branch for each word").scene
        fit = fit_of(scene)
        sky, wind, _ = fit.X.T
        assert len(set(sky)) == 3
        assert measure(scene, "root_gain") == approx(mutual_info_score(fit.y, sky) / np.log(2))
        (grey,) = (sky == value for value in set(sky) if len(set(fit.y[sky == value])) > 1)
        assert mutual_info_score(fit.y[grey], wind[grey]) == approx(np.log(2))

    def test_the_day_gains_all_there_is_and_the_gain_ratio_returns_to_the_sky(self):
        asked = step("trees", "The gain ratio")
        by_gain, by_ratio = fit_of(asked.scene), fit_of(asked.revealed)
        assert (by_gain.model.tree_.feature[0], by_ratio.model.tree_.feature[0]) == (0, 1)
        assert measure(asked.scene, "root_gain") == approx(
            mutual_info_score(by_gain.y, by_gain.y) / np.log(2)
        )
        assert (measure(asked.scene, "leaves"), measure(asked.revealed, "leaves")) == (12, 4)

    @pytest.mark.parametrize("title", ["Why split there?", "Information gain"])
    def test_no_split_gains_more_than_the_trees(self, title):
        scene = step("trees", title).scene
        fit = fit_of(scene)
        gains = [information_gain(*children(fit, f, t), "entropy") for f in (0, 1) for t in fit.X[:, f]]
        assert measure(scene, "root_gain") == approx(max(gains))

    @pytest.mark.parametrize(
        ("criterion", "even", "pure"),
        [("error", 0.25, 0.25), ("gini", 0.125, 0.167), ("entropy", 0.189, 0.311)],
    )
    def test_error_cannot_tell_the_two_splits_apart(self, criterion, even, pure):
        asked = step("trees", "Why not just count errors?")
        assert asked.scene.open_view == "gain" and "boundary" in asked.scene.layers  # both cuts are drawn
        fit = fit_of(asked.scene)
        middle = children(fit, 0, asked.scene.options["gain"]["at"][0])
        under_two_rows = children(fit, fit.model.tree_.feature[0], fit.model.tree_.threshold[0])
        assert (middle, under_two_rows) == ([[30, 10], [10, 30]], [[20, 40], [20, 0]])
        assert information_gain(*middle, criterion) == approx(even, abs=5e-4)
        assert information_gain(*under_two_rows, criterion) == approx(pure, abs=5e-4)
        assert measure(asked.revealed, f"root_gain criterion={criterion}") == approx(pure, abs=5e-4)
        assert criterion == "error" or str(even) in asked.answer

    def test_a_full_tree_memorises(self):
        requests = "train_accuracy pane=2", "unseen_accuracy pane=2", "leaves pane=1", "leaves pane=2"
        for train, test, few, many in here_and_in_general(step("trees", "When to stop").scene, *requests):
            assert train == 1
            assert test < 0.9
            assert many > 2 * few


class TestForests:
    def test_a_forest_is_steadier_than_a_tree(self):
        scene = step("forests", "One tree, many trees").scene
        for tree, forest in here_and_in_general(scene, "variance", "variance model=forest"):
            assert forest < 0.8 * tree
        for tree, forest in here_and_in_general(scene, "unseen_accuracy", "unseen_accuracy model=forest"):
            assert forest > tree + 0.01
        assert scene.open_view == "variance"  # which draws the refits that the text speaks of

    def test_the_vote_is_close_at_the_probe_and_clear_inside_a_class(self):
        scene = step("forests", "A majority vote").scene
        model = fit_of(scene).model
        close, *clear = model.member_predictions([scene.probe, (-0.3, 1.0), (1.7, -0.4)]).mean(axis=0)
        assert 0.25 < close < 0.75
        assert model.predict([scene.probe])[0] == round(close)
        assert clear == approx([0, 1], abs=0.2)

    def test_a_bootstrap_sample_repeats_some_points_and_misses_over_a_third(self):
        scene = step("forests", "The bootstrap").revealed
        model = fit_of(scene).model
        counts = np.array([model.bootstrap_counts(tree) for tree in range(100)])
        assert scene.options["members"]["tree"] == 1
        assert counts[0].sum() == measure(scene, "points")
        assert counts[0].max() > 1
        assert measure(scene, "first_tree_points") == (counts[0] > 0).sum() < counts[0].sum()
        assert (counts == 0).mean() == approx(1 / np.e, abs=0.01)

    def test_one_drawn_feature_gives_the_sepals_their_turn_at_little_cost(self):
        asked = step("forests", "d among real features")
        every, one = fit_of(asked.scene), fit_of(asked.revealed)
        assert every.importances[:2].sum() < 0.05 < one.importances.min()
        assert one.model.oob_score_ == approx(every.model.oob_score_, abs=0.025)

    def test_one_feature_makes_the_trees_differ_more_and_each_worse(self):
        asked = step("forests", "Random features")

        def on_first_feature(fit):
            return np.mean([fit.model.member(tree).feature[0] == 0 for tree in range(100)])

        def mean_accuracy(fit):
            return np.mean(fit.model.member_predictions(fit.X) == fit.y)

        both, one = fit_of(asked.scene), fit_of(asked.revealed)
        assert on_first_feature(both) < 0.25
        assert on_first_feature(one) == approx(0.5, abs=0.12)
        assert mean_accuracy(one) < mean_accuracy(both)
        for two, single in zip(samples(asked.scene), samples(asked.revealed), strict=True):
            assert variety(single) > variety(two)

    def test_a_smaller_sample_makes_the_trees_differ_more_and_fit_less(self):
        shown = step("forests", "The sample size n").scene
        for scene in (shown, *samples(shown)):
            assert variety(scene) > variety(with_scene(scene, {"set": {"max_samples": 100}}))
        requests = [f"{part}_accuracy max_samples={n}" for part in ("train", "unseen") for n in (10, 100)]
        for train_small, train_large, test_small, test_large in here_and_in_general(shown, *requests):
            assert train_large > train_small + 0.05
            assert test_large >= test_small

    def test_out_of_bag_accuracy_estimates_unseen_accuracy_and_levels_off(self):
        scene = step("forests", "A test for free").scene
        for oob, test, train in here_and_in_general(
            scene, "oob_accuracy", "unseen_accuracy", "train_accuracy"
        ):
            assert abs(oob - test) < 0.04
            assert train - test > 0.08
        errors = fit_of(scene).model.oob_curve()
        assert np.ptp(errors[100:]) < np.ptp(errors[:20]) / 2
