import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from playground.core.marks import Boxes, Label, Lines
from playground.core.text import Table
from playground.models.knn.views import WHY
from tests.explain.quality.asking import LARGE, as_percent, final, fitted, labels, of_type, plain
from tests.samples import blobs


def words(content):
    return "\n".join(
        "".join(map(plain, b)) for b in [*content.text, *content.details] if not isinstance(b, Table)
    )


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "minkowski"])
def test_distances_and_votes_match_scikit_learn(metric, weights):
    X, y = blobs(80)
    X *= [1, 40]
    test, probe = np.arange(80) % 5 == 0, (0.4, 9.0)
    settings = {"metric": metric, "weights": weights, "p": 3.0}
    content = final(WHY, fitted("knn", X, y, standardize=True, test=test, **settings), LARGE, probe=probe)
    scaler = StandardScaler().fit(X[~test])
    reference = KNeighborsClassifier(**settings).fit(scaler.transform(X[~test]), y[~test])
    query = scaler.transform([probe])
    (away,), (rows,) = reference.kneighbors(query, 7)
    classes, votes = y[~test][rows], 1 / away[:5] if weights == "distance" else np.ones(5)

    marks = content.charts[0].marks
    bars = sorted((edge[0], edge[3], boxes.fill) for boxes in of_type(marks, Boxes) for edge in boxes.edges)
    assert [height for _, height, _ in bars] == pytest.approx(away)
    assert [ink for *_, ink in bars] == classes.tolist()
    assert list(labels(content.charts[0]).values()) == [*(f"{d:.3g}" for d in away), "k = 5"]
    assert [[plain(cell) for cell in row] for row in of_type(content.details, Table)[0].rows] == [
        [str(i + 1), f"c{classes[i]}", f"{away[i]:.3g}", f"{votes[i]:.3g}"] for i in range(5)
    ]
    for label in set(classes[:5]):
        assert f"c{label} {votes[classes[:5] == label].sum():.3g}" in words(content)
    share = reference.predict_proba(query).max()
    assert f"c{reference.predict(query)[0]} wins with {as_percent(share)}" in words(content)
    assert f"All within {away[4]:.3g}; the next point is at {away[5]:.3g}." in words(content)


@pytest.mark.parametrize(("labels", "tied"), [([0, 1, 1], True), ([1, 1, 0], False)])
def test_the_sentence_owns_up_to_a_tie_in_distance_between_classes(labels, tied):
    fit = fitted("knn", [[2, 2], [4, 1], [9, 9]], labels, n_neighbors=1, metric="manhattan")
    content = final(WHY, fit, probe=(3.1, 1.6))
    assert ("A tie in distance" in "".join(plain(span) for block in content.text for span in block)) == tied


def test_ties_of_votes_and_of_distances_are_named():
    fit = fitted("knn", [[1, 0], [-1, 0], [0, 1]], [1, 0, 1], n_neighbors=2)
    text = words(final(WHY, fit, probe=(0.0, 0.0)))
    assert "2-way tie, and the first of the tied classes wins: c0." in text
    assert "Equally far at 1: the earlier points vote." in text


def test_the_winner_is_the_prediction_even_on_a_lattice_full_of_ties():
    random = np.random.default_rng(0)
    X, y = random.integers(0, 4, (30, 2)), random.integers(0, 4, 30)
    for weights in ("uniform", "distance"):
        fit = fitted("knn", X, y, n_neighbors=6, weights=weights)
        for probe in random.integers(0, 8, (30, 2)) / 2:
            verdict = words(final(WHY, fit, probe=tuple(probe))).splitlines()[0]
            assert f"c{fit.predict(probe[None])[0]}" in verdict


def test_classes_that_do_not_fit_on_the_line_are_summed():
    fit = fitted("knn", np.column_stack([np.arange(32), np.zeros(32)]), np.arange(32), n_neighbors=99)
    verdict, tally, remark, _ = words(final(WHY, fit, probe=(0.0, 0.0))).splitlines()
    assert sum(int(entry.split()[-1]) for entry in tally.split(",")) == 32
    assert "32-way tie" in verdict
    assert remark == "Every training point votes."


def test_an_exact_match_takes_a_weighted_vote():
    fit = fitted("knn", [[0, 0], [1, 0], [1, 1]], [1, 0, 0], weights="distance")
    assert "c1 wins with 100%" in (text := words(final(WHY, fit, probe=(0.0, 0.0))))
    assert "Points at distance 0" in text


def test_pointing_at_a_bar_finds_its_point():
    fit = fitted("knn", [[9, 9], [3, 4], [0, 1]], [0, 1, 0])
    (label,) = of_type(final(WHY, fit, probe=(0.0, 0.0), pointer=(0, (2.2, 1.0))).plane, Label)
    assert (label.at, label.text) == ((3, 4), "d = 5")


def test_a_selected_point_is_joined_to_those_whose_neighbour_it_is():
    X, y = blobs(40)
    test = np.arange(40) % 5 == 0
    fit, train = fitted("knn", X, y, test=test, n_neighbors=3), np.flatnonzero(~test)
    nearest = train[KNeighborsClassifier(3).fit(X[train], y[train]).kneighbors(X)[1]]
    for row in range(40):
        content = final(WHY, fit, probe=(9.0, 9.0), selected=row)
        if test[row]:
            assert "nobody's neighbour" in words(content)
            continue
        others = [other for other in range(40) if other != row and row in nearest[other]]
        assert of_type(content.plane, Lines)[0].paths[:, 1].tolist() == X[others].tolist()
        assert (f"neighbour of {len(others)} other" if others else "no other point") in words(content)
