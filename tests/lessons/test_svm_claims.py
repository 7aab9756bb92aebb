"""What the lessons on margins, scaling and kernels say is true."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize

from playground.engine.fitting import attempt
from playground.lessons.scenes import with_scene
from playground.models.svm.lines import ScoredLine, turned
from playground.models.svm.perceptrons import Perceptrons
from tests.lessons.course import fit_of, here_and_in_general, lesson, measure, samples, step


def machine_of(scene, pane=1):
    return fit_of(scene, pane).model.machines_[0, 1]


def standings(machine):
    """y·f(x) of each point."""
    return machine.signs * machine.decision_function(machine.points)


def map_of(scene):
    left, right, bottom, top = scene.limits.box
    spots = np.random.default_rng(0).uniform([left, bottom], [right, top], (3_000, 2))
    return fit_of(scene).predict(spots)


class TestMargin:
    def test_five_perceptrons_find_five_separating_lines_all_narrower_than_the_svms(self):
        scene = step("margin", "Many lines separate").scene
        machine = machine_of(scene)
        lines = Perceptrons.trained(machine.points, machine.signs).lines
        gaps = [(machine.signs * ((machine.points - on) @ normal)).min() for on, normal in lines]
        assert len(set(np.round(gaps, 6))) == 5
        assert 0 < min(gaps) < max(gaps) < measure(scene, "margin") / 2

    def test_the_margin_is_twice_the_distance_to_the_nearest_point(self):
        scene = step("margin", "The widest street").scene
        machine = machine_of(scene)
        distances = np.abs(machine.points @ machine.weights + machine.bias) / np.hypot(*machine.weights)
        assert measure(scene, "margin") == approx(2 * distances.min())
        assert standings(machine).min() == approx(1)
        assert distances.min() == approx(1 / np.hypot(*machine.weights))
        assert "normal" in scene.layers

    def test_the_objective_is_defined_before_a_view_shows_it(self):
        first = next(one for one in lesson("margin").steps if one.scene.open_view in ("beat", "arithmetic"))
        assert "**objective**" in first.text

    def test_the_support_vectors_alone_give_the_same_street(self):
        scene = step("margin", "Find the support vectors").scene
        whole = machine_of(scene)
        few = machine_of(replace(scene, dataset=scene.dataset.keeping(whole.alpha > 0)))
        assert [*few.weights, few.bias] == approx([*whole.weights, whole.bias])
        assert standings(whole)[whole.alpha == 0].min() > 1.2  # no other point seems to touch an edge

    def test_the_duals_maximum_is_the_primals_minimum(self):
        machine = machine_of(step("margin", "The dual problem").scene)
        signed = machine.points * machine.signs[:, None]
        found = minimize(
            lambda alpha: (alpha @ signed) @ (alpha @ signed) / 2 - alpha.sum(),
            np.zeros(len(signed)),
            bounds=[(0, None)] * len(signed),
            constraints={"type": "eq", "fun": lambda alpha: alpha @ machine.signs},
            tol=1e-12,
        )
        assert -found.fun == approx(machine.weights @ machine.weights / 2, rel=1e-5)

    def test_no_direction_has_a_wider_street_and_the_opening_line_can_be_improved(self):
        scene = step("margin", "Try to beat it").scene
        machine, margin = machine_of(scene), measure(scene, "margin")
        angles = np.linspace(0, 2 * np.pi, 20_000)
        along = machine.points @ [np.cos(angles), np.sin(angles)]
        widths = along[machine.signs > 0].min(axis=0) - along[machine.signs < 0].max(axis=0)
        assert 0.999 * margin < widths.max() <= margin
        start, stop = np.reshape(scene.options["beat"]["line"], (2, 2))
        opening = ScoredLine.best_scaled(start, turned(stop - start), machine)
        assert opening.mistakes == 0
        assert opening.margin < margin / 2

    def test_ten_points_behind_the_edge_change_nothing(self):
        asked = step("margin", "Which points matter?")
        before, after = machine_of(asked.scene), machine_of(asked.revealed)
        assert len(after.points) == len(before.points) + 10
        assert standings(after)[-10:].min() > 2
        assert [*after.weights, after.bias] == approx([*before.weights, before.bias])
        assert measure(asked.revealed, "support_on_margin") == measure(asked.revealed, "support_vectors") > 1
        assert asked.scene.limits.box.contains(after.points).all()

    def test_w_is_a_sum_over_the_points_on_the_edges(self):
        machine = machine_of(step("margin", "Lagrange multipliers").scene)
        assert (machine.alpha * machine.signs) @ machine.points == approx(machine.weights)
        assert machine.alpha.min() == 0
        assert standings(machine)[machine.alpha > 0] == approx(1)


class TestSoftMargin:
    def test_one_outlier_swings_the_line_and_shrinks_the_margin(self):
        asked = step("soft-margin", "One outlier")
        before, after = machine_of(asked.scene), machine_of(asked.revealed)
        assert len(after.points) == len(before.points) + 1
        assert asked.revealed.pinned == replace(asked.scene.spec(), recipe=None)
        assert measure(asked.revealed, "margin") < measure(asked.scene, "margin") / 3
        assert abs(np.arctan2(*after.weights) - np.arctan2(*before.weights)) > np.radians(8)

    def test_overlapping_classes_have_a_soft_margin_but_no_hard_one(self):
        scene = step("soft-margin", "No street at all").scene
        outcome = attempt(scene.spec())
        assert outcome.fit is None
        assert "no hard margin" in outcome.notice
        assert step("soft-margin", "Who pays?").scene.dataset.points == approx(scene.dataset.points)

    def test_correct_points_inside_the_margin_pay(self):
        shown = step("soft-margin", "Who pays?").revealed
        for scene in (shown, *samples(shown)):
            margins = standings(machine_of(scene))
            paying = (margins > 0) & (1 - margins > 1e-5)
            assert measure(scene, "support_inside_margin") == paying.sum() > 1
        assert measure(shown, "train_accuracy") < 1

    def test_dear_slack_narrows_the_street_and_lessens_the_slack(self):
        shown = step("soft-margin", "The price of slack").scene
        for scene in (shown, *samples(shown)):
            cheap, dear = machine_of(scene, 1), machine_of(scene, 2)
            assert cheap.C < dear.C
            assert measure(scene, "margin pane=1") > 1.5 * measure(scene, "margin pane=2")
            assert (1 - standings(cheap)).clip(0).sum() > (1 - standings(dear)).clip(0).sum()

    def test_support_vectors_are_of_three_kinds(self):
        scene = step("soft-margin", "Where are the support vectors?").revealed
        kinds = [
            measure(scene, f"support_{kind}") for kind in ("on_margin", "inside_margin", "misclassified")
        ]
        machine = machine_of(scene)
        assert min(kinds) > 1  # the sentence is in the plural
        assert sum(kinds) == measure(scene, "support_vectors")
        assert kinds[2] == fit_of(scene).mistakes.sum()
        assert machine.alpha[standings(machine) < 1 - 1e-5] == approx(machine.C)

    def test_a_small_c_underfits_and_a_large_one_overfits(self):
        scene = step("soft-margin", "What C does").revealed
        requests = [f"{part}_accuracy pane={pane}" for part in ("train", "unseen") for pane in (1, 2, 4)]
        for scores in here_and_in_general(scene, *requests):
            train, unseen = scores.reshape(2, 3)
            assert train[0] < train[1] < train[2]
            assert unseen[1] > max(unseen[0], unseen[2]) + 0.02

    def test_the_margin_narrows_from_wider_than_the_data(self):
        scene = step("soft-margin", "What C does").revealed
        fits = [attempt(scene.spec(pane)).fit for pane in range(4)]
        inside = [np.mean(np.abs(fit.model.decision_function(fit.X)) < 1) for fit in fits]
        assert "margins" in scene.layers and 1 == inside[0] > inside[1] > inside[2] > inside[3]

    def test_a_larger_c_fits_more_tightly_and_varies_more(self):
        asked = step("soft-margin", "Bias and variance")
        assert (asked.scene.pane.params["C"], asked.revealed.pane.params["C"]) == (0.01, 1000)
        requests = [f"{name} C={C}" for name in ("train_accuracy", "variance") for C in (0.01, 1000)]
        for loose, tight, steady, shaky in here_and_in_general(asked.scene, *requests):
            assert tight > loose + 0.05
            assert shaky > 2 * steady


class TestScaling:
    def test_raw_knn_in_effect_sees_only_the_large_feature(self):
        fit = fit_of(step("scaling", "Unequal units").scene)
        points = fit.dataset.points
        assert np.mean(fit.predict(points) == fit.predict(points * [0, 1])) > 0.95
        assert points[:, 1].min() > 1000

    @pytest.mark.parametrize("title", ["Unequal units", "Standardise", "Does the SVM care?"])
    def test_standardising_rescues_a_model_of_distances(self, title):
        requests = "unseen_accuracy standardize=no", "unseen_accuracy standardize=yes"
        for raw, standardised in here_and_in_general(step("scaling", title).scene, *requests):
            assert raw < 0.65
            assert standardised > 0.88

    @pytest.mark.parametrize("model", ["tree", "forest"])
    def test_no_cut_moves(self, model):
        asked = step("scaling", "Does a tree care?")
        assert (asked.scene.standardize, asked.revealed.standardize) == (False, True)
        assert asked.scene.limits == asked.revealed.limits
        before, after = (scene.with_model(model) for scene in (asked.scene, asked.revealed))
        assert (map_of(before) == map_of(after)).all()
        assert measure(before, "unseen_accuracy") == measure(after, "unseen_accuracy")


class TestKernels:
    def test_a_line_fails_and_the_lift_separates_with_an_ellipse(self):
        asked = step("kernels", "No line will do")
        assert max(here_and_in_general(asked.scene, "train_accuracy")) < 0.75
        assert min(here_and_in_general(asked.revealed, "train_accuracy")) == 1
        machine = machine_of(asked.revealed)
        quadratic_form = (machine.points.T * machine.alpha * machine.signs) @ machine.points
        assert np.linalg.det(quadratic_form) > 0

    def test_the_kernel_is_the_dot_product_of_the_stated_lift(self):
        machine = machine_of(step("kernels", "The trick").scene)
        x1, x2 = machine.points.T
        lifted = np.column_stack([x1**2, np.sqrt(2) * x1 * x2, x2**2])
        assert machine.kernel(machine.points, machine.points) == approx(lifted @ lifted.T)

    def test_the_worked_example_needs_no_rounding(self):
        shown = step("kernels", "The trick")
        a, b = (np.array(shown.scene.options["lift"][name]) for name in "ab")
        terms = [(a[0] * b[0]) ** 2, 2 * a.prod() * b.prod(), (a[1] * b[1]) ** 2]
        assert "${:g} + {:g} + {:g} = {:g}$".format(*terms, (a @ b) ** 2) in shown.text

    def test_the_curved_kernels_follow_the_moons(self):
        scene = step("kernels", "Three kernels").scene
        assert [pane.params["kernel"] for pane in scene.panes] == ["linear", "poly", "poly", "rbf"]
        for line, *curves in here_and_in_general(scene, *(f"train_accuracy pane={i}" for i in (1, 2, 3, 4))):
            assert min(curves) > line + 0.05

    def test_near_support_vectors_pull_hard_and_far_ones_hardly(self):
        scene = step("kernels", "A sum of bumps").scene
        machine = machine_of(scene)
        distances = np.hypot(*(machine.points - scene.probe).T)
        pulls = machine.alpha * np.exp(-scene.pane.params["gamma"] * distances**2)
        assert pulls @ machine.signs + machine.bias == approx(machine.decision_function([scene.probe])[0])
        assert pulls[distances > 1].sum() < 0.05 * pulls[distances <= 1].sum()

    def test_a_small_gamma_underfits_and_a_large_one_overfits(self):
        scene = step("kernels", "What γ does").revealed
        requests = [f"{part}_accuracy pane={pane}" for part in ("train", "unseen") for pane in (1, 2, 4)]
        for scores in here_and_in_general(scene, *requests):
            train, test = scores.reshape(2, 3)
            assert train[0] < train[1] < train[2]
            assert test[1] > max(test[0], test[2]) + 0.02
            assert train[2] > test[2] + 0.1
        straight = with_scene(scene, {"set": {"kernel": "linear"}})
        assert np.mean(map_of(scene) == map_of(straight)) > 0.9

    def test_training_accuracy_favours_large_settings(self):
        scene = step("kernels", "Choosing C and γ").scene
        requests = "train_accuracy", "train_accuracy C=1000", "train_accuracy gamma=100"
        for usual, *raised in here_and_in_general(scene, *requests):
            assert min(raised) > usual
