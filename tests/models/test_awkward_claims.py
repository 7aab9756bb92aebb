"""Each view's sentence against its own numbers, on few points, a rare class, copies and three classes."""

import re

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from playground.core.uncertainty import doubt, likely_range
from playground.explain.quality.refits import sample_rows
from playground.explain.quality.views import MISSES, VALIDATION
from playground.models.forest.views import MEMBERS, OOB
from playground.models.knn.views import CURSE
from tests.explain.quality.asking import arithmetic, as_percent, final, fitted, named, words

FEW = np.array([
    [0.03, 1.36], [2.52, 0.79], [-0.3, -0.53], [1.87, 1.24], [0.75, -1.85], [2.87, 1.2], [0.68, -0.14],
    [0.92, 1.76], [0.82, -0.2], [1.15, 1.99], [-0.87, -1.51], [1.69, 0.63], [-1.92, -0.81], [0.83, 0.11],
]), np.arange(14) % 2  # fmt: skip


def clouds(sizes, apart=1.0, seed=1):
    y = np.repeat(range(len(sizes)), sizes)
    return np.random.default_rng(seed).normal(apart * y[:, None], 1, (len(y), 2)), y


AWKWARD = {
    "few": FEW,
    "rare": clouds([194, 6]),
    "copies": tuple(np.repeat(part, 4, axis=0) for part in clouds([20, 20], 0.5)),
    "four places": (np.random.default_rng(1).integers(0, 2, (18, 2)), np.arange(18) % 2),
    "three": clouds([6, 6, 6], 1.5),
}


def sentence(content):
    return words(content).splitlines()[0]


def percentages(text):
    return [float(figure) for figure in re.findall(r"([\d.]+)%", text)]


@pytest.mark.parametrize(
    ("wins", "losses", "count", "unsure"),
    [(0, 0, 14, True), (3, 0, 14, True), (9, 0, 14, False), (0, 9, 14, False), (9, 7, 100, True),
     (9, 7, 1_000, False)],
)  # fmt: skip
def test_a_tie_is_doubted_only_where_the_points_leave_room_for_a_large_difference(
    wins, losses, count, unsure
):
    sizes = [wins, losses, count - wins - losses]
    right, rival = np.repeat([True, False, True], sizes), np.repeat([False, True, True], sizes)
    assert doubt(right, [rival]) == (f"{count} points are too few to tell these apart." if unsure else "")


def test_fourteen_points_crown_no_k_and_each_counts_once():
    content = final(VALIDATION, fitted("knn", *FEW))
    assert sentence(content).endswith("14 points are too few to tell these apart.")
    assert "best" not in words(content)
    for log_k, score in named(content.charts[0].marks, "cross-validated").paths[0]:
        predicted = cross_val_predict(KNeighborsClassifier(round(10**log_k)), *FEW, cv=LeaveOneOut())
        assert score == np.mean(predicted == FEW[1])


@pytest.mark.parametrize("model", ["knn", "tree", "forest"])
@pytest.mark.parametrize("name", AWKWARD)
def test_the_curves_sentence_covers_every_ringed_value_and_no_other(name, model):
    fit = fitted(model, *AWKWARD[name], **({"n_estimators": 5} if model == "forest" else {}))
    content = final(VALIDATION, fit, options={"parameter": "min_samples_leaf"} if model == "forest" else {})
    held = named(content.charts[0].marks, "cross-validated").paths[0]
    ringed = named(content.charts[0].marks, "top, within the noise").xy
    said = percentages(sentence(content).partition("No setting beats")[0])
    assert [said[0], said[-1]] == pytest.approx([100 * min(ringed[:, 1]), 100 * max(held[:, 1])], abs=0.51)
    if said[-1] - said[0] > 5:
        assert "too few" in sentence(content) and "best" not in sentence(content)
    if " = " in sentence(content):
        assert len(ringed) == np.sum((ringed[0, 0] <= held[:, 0]) & (held[:, 0] <= ringed[-1, 0]))


def test_a_lucky_subsample_promises_no_more_than_new_points_give():
    X, y = clouds([9_700, 300], 1.5)
    new, labels = clouds([38_800, 1_200], 1.5, seed=2)
    fit = fitted("tree", X, y)
    X[np.intersect1d(sample_rows(fit, 1_000), np.flatnonzero(y))] += 1.5  # its rare points are easy ones
    fit = fitted("tree", X, y)
    promised = named(final(VALIDATION, fit).charts[0].marks, "cross-validated").paths[0][:, 1].max()
    truth = max(balanced_accuracy_score(labels, fit.again(max_depth=d).predict(new)) for d in (3, 6, None))
    assert promised <= truth + 0.02


@pytest.mark.parametrize("name", ["few", "rare", "four places", "three"])
def test_noise_is_never_said_to_help(name):
    fit, memory = fitted("knn", *AWKWARD[name]), {}
    for count in (1, 5, 20, 100, 500):
        content = final(CURSE, fit, options={"noise": count}, memory=memory)
        curve, text = dict(named(content.charts[0].marks, "all features").paths[0]), sentence(content)
        before, after = curve[0], curve[np.log10(1 + count)]
        assert percentages(text) == pytest.approx([100 * before, 100 * after], abs=0.051)
        if text.startswith("Adding"):
            assert (before - after) * len(fit.y) > 5  # the fewest points that a sign test can accept
        else:
            assert text.endswith(
                "harm to the accuracy." if name == "rare" else "too few to tell these apart."
            )


@pytest.mark.parametrize(("model", "view"), [("knn", VALIDATION), ("knn", CURSE), ("forest", OOB)])
def test_held_out_scores_name_the_copies_that_flatter_them(model, view):
    assert "75% of the points copy others" in words(final(view, fitted(model, *AWKWARD["copies"])))
    assert "copy" not in words(final(view, fitted(model, *FEW)))


def test_a_forest_on_few_points_says_how_little_they_show():
    fit = fitted("forest", *FEW)
    low, high = map(as_percent, likely_range(fit.model.oob_score_, 14))
    assert f"from {low} to {high}" in words(final(OOB, fit))
    assert "14 points are too few" in words(final(MEMBERS, fit))


def test_one_tree_and_the_vote_are_scored_on_the_same_points():
    X, y = clouds([1_000, 1_000], 9)
    y[1::2] = np.random.default_rng(0).integers(0, 2, 1_000)  # every other point is hard
    fit = fitted("forest", X, y, n_estimators=9, max_depth=1)
    alone, together = percentages(sentence(final(MEMBERS, fit)))
    assert together == pytest.approx(100 * fit.model.oob_score_, abs=0.051)
    assert alone == pytest.approx(together, abs=1)


@pytest.mark.parametrize(("apart", "useless"), [(0, True), (6, False)])
def test_no_setting_does_best_where_none_beats_naming_one_class(apart, useless):
    said = sentence(final(VALIDATION, fitted("knn", *clouds([194, 6], apart))))
    assert ("No setting beats always naming one class, which scores 50%." in said) == useless
    assert not (useless and "best" in said)


@pytest.mark.parametrize(("model", "view"), [("knn", CURSE), ("forest", OOB), ("forest", MEMBERS)])
def test_a_plain_accuracy_on_a_rare_class_stands_beside_the_baseline(model, view):
    assert "always saying “c0” gets 97%" in words(final(view, fitted(model, *AWKWARD["rare"])))
    assert "always saying" not in words(final(view, fitted(model, *FEW)))


def test_a_recall_on_the_training_points_says_so():
    X, y = AWKWARD["rare"]
    said = words(final(MISSES, fitted("tree", X, y)))
    assert "recall 100%" in said
    assert "These are the training points." in said
    assert "training" not in words(final(MISSES, fitted("tree", X, y, test=np.arange(200) % 2 == 0)))


def test_fourteen_points_are_not_said_to_be_sampled_for_speed():
    assert "For speed" not in arithmetic(final(CURSE, fitted("knn", *FEW)))
