"""What the views say of one decision, where points coincide, classes tie or a class is rare."""

import re

import numpy as np
import pytest

from playground.models.forest.views import WHY as FOREST_WHY
from playground.models.knn.views import WHY as KNN_WHY
from playground.models.tree.views import DIAGRAM, GAIN, IMPURITY
from playground.models.tree.views import STEPS as TREE_STEPS
from playground.models.tree.views import WHY as TREE_WHY
from tests.explain.quality.asking import final, fitted, words
from tests.samples import moons

TIED = [[9, 9], [0, 0], [0, 0]], [0, 1, 2]  # at the origin, the two later classes tie


def told(view, fit):
    count = final(view, fit).controls[0][0].high
    return "\n".join(words(final(view, fit, options={"step": step + 1})) for step in range(count))


@pytest.mark.parametrize(("model", "view"), [("knn", KNN_WHY), ("tree", TREE_WHY), ("tree", DIAGRAM)])
def test_a_tie_of_later_classes_does_not_call_its_winner_the_first_class(model, view):
    fit = fitted(model, *TIED, **({"n_neighbors": 2} if model == "knn" else {}))
    assert "the first of the tied classes wins: c1." in words(final(view, fit, probe=(0.0, 0.0)))


def test_the_steps_name_a_tied_leaf():
    assert "c1. It is the first of the classes that tie." in told(TREE_STEPS, fitted("tree", *TIED))


def test_a_copy_that_earlier_ones_crowd_out_is_not_counted_among_its_neighbours():
    fit = fitted("knn", [[0, 0]] * 4 + [[5, 5]], [0, 0, 0, 1, 1], n_neighbors=3)
    assert "itself included" in words(final(KNN_WHY, fit, selected=2))
    assert "never votes" in words(final(KNN_WHY, fit, selected=3))
    assert 3 not in fit.model.kneighbors(np.random.default_rng(0).normal(0, 5, (200, 2)))[1]


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(("low", "high"), [(0.83, 0.84), (0.8212, 0.8214), (0.8288, 0.829)])
def test_a_threshold_as_written_parts_the_points_as_the_tree_does(low, high, standardize):
    fit = fitted("tree", [[-2, 0], [low, 0], [high, 0], [3, 0]], [0, 0, 1, 1], standardize)
    texts = [
        words(final(GAIN, fit)),
        words(final(DIAGRAM, fit, options={"splits": 1})),
        told(TREE_STEPS, fit),
    ]
    for text in texts:
        (limit,) = set(re.findall(r"x₁ ≤ (\d+\.\d+)", text))
        assert low <= float(limit) < high


def test_a_mixed_leaf_is_given_its_true_reason():
    xor = fitted("tree", [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], min_samples_leaf=3)
    assert "limits keep this node a leaf" in words(final(GAIN, xor))
    assert xor.again(min_samples_leaf=1).train_accuracy == 1  # though no first cut gains anything
    assert "at one place" in words(final(GAIN, fitted("tree", [[0, 0], [0, 0]], [0, 1])))


def test_the_small_gains_of_a_rare_class_do_not_read_as_none():
    X, y = np.column_stack([np.arange(200), np.zeros(200)]), (np.arange(200) == 100).astype(int)
    gain = 2 * 199 / 200**2 - 99 / 100**2
    said = re.search(r"gains (.+)\.", words(final(GAIN, fitted("tree", X, y))))[1]
    assert float(said.replace("−", "-")) == pytest.approx(gain)


def test_the_impurity_of_three_classes_follows_from_what_the_sentence_gives():
    text = words(final(IMPURITY, fitted("tree", [[0, 0], [1, 0], [2, 0], [3, 0]], [0, 0, 1, 2])))
    assert "holds 2 c0, 1 c1, 1 c2, which gives Gini 0.625." in text


def test_a_close_vote_of_trees_is_not_said_to_outvote_quirks():
    fit, kinds = fitted("forest", *moons(60), n_estimators=25), set()
    for spot in np.random.default_rng(0).uniform(-1, 2, (60, 2)).tolist():
        text = words(final(FOREST_WHY, fit, probe=tuple(spot)))
        close = int(re.search(r"by (\d+) of 25", text)[1]) < 18  # the sign test's limit for 25 votes
        assert ("luck of the draw" in text) == close
        kinds.add(close)
    assert kinds == {True, False}
