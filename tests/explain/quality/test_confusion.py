import numpy as np
import pytest
from sklearn.metrics import confusion_matrix
from sklearn.neighbors import KNeighborsClassifier

from playground.core.marks import Boxes
from playground.explain.names import short_names
from playground.explain.quality.views import CONFUSION
from tests.documents import fit_of, generated
from tests.explain.quality.asking import arithmetic, as_percent, final, fitted, labels, of_type, words
from tests.samples import blobs

X, CODES = blobs(200)
CLASS_IDS = np.array([0, 2, 3, 7])  # with gaps, as after removing classes
Y, TEST = CLASS_IDS[CODES], np.arange(200) % 4 == 0
FIT = fitted("knn", X, Y, test=TEST)
PREDICTED = KNeighborsClassifier().fit(X[~TEST], Y[~TEST]).predict(X)


@pytest.mark.parametrize(("kind", "rows"), [("training", ~TEST), ("test", TEST)])
def test_every_cell_shows_its_count_and_lights_its_points(kind, rows):
    expected = confusion_matrix(Y[rows], PREDICTED[rows])
    for (i, j), count in np.ndenumerate(expected):
        centre = (j + 0.5, -i - 0.5)
        content = final(CONFUSION, FIT, options={"points": kind}, pointer=(0, centre))
        assert labels(content.charts[0])[centre] == str(count)
        assert np.array_equal(
            content.plane[0].xy, X[rows & (CLASS_IDS[i] == Y) & (CLASS_IDS[j] == PREDICTED)]
        )
        assert (
            f"{count} of {expected[i].sum()} ({as_percent(count / expected[i].sum())})"
            == content.charts[0].note
        )
    right, total = expected.trace(), rows.sum()
    assert f"{right} ÷ {total} = {as_percent(right / total)}" in arithmetic(content)
    np.fill_diagonal(expected, 0)
    true, predicted = CLASS_IDS[list(np.unravel_index(expected.argmax(), expected.shape))]
    assert f"{as_percent(right / total)} right" in words(content)
    assert f"predict c{predicted} for c{true}" in words(content)


def test_a_click_keeps_a_cell_and_another_lets_it_go():
    idle = final(CONFUSION, FIT)
    change = idle.charts[0].on_press((1.5, -3.5))
    assert change.options == {"cell": (7.0, 2.0), "points": "test"}
    kept = final(CONFUSION, FIT, options=change.options)
    assert kept.charts[0].note and not idle.charts[0].note
    assert (len(idle.plane), len(kept.plane), len(kept.text)) == (0, 1, len(idle.text))
    assert kept.charts[0].on_press((1.5, -3.5)).options["cell"] is None


@pytest.mark.parametrize("cell", [(1.0, 0.0), (0.5, 2.0), (np.nan, 0.0), (0.0,), "x", None])
def test_a_stale_cell_is_ignored(cell):
    assert not final(CONFUSION, FIT, options={"cell": cell}, pointer=(0, (9.0, 1.0))).plane


def test_without_test_points_the_training_points_are_counted():
    content = final(CONFUSION, fitted("tree", X, Y), options={"points": "test"})
    assert content.charts[0].title.startswith("Training") and not content.controls
    assert "no mistake" in words(content)


def test_generated_data_counts_the_unseen_points():
    fit = fit_of(generated("multiclass", model="knn"))
    predicted = KNeighborsClassifier().fit(fit.points, fit.y).predict(fit.unseen.points)
    shown = [int(text.replace(",", "")) for text in labels(final(CONFUSION, fit).charts[0]).values()]
    assert shown == confusion_matrix(fit.unseen.labels, predicted).ravel().tolist()


def test_many_classes_are_shaded_without_numbers_and_keep_distinct_names():
    y = np.arange(320) % 32
    points = np.column_stack([y, y]) + np.random.default_rng(0).normal(0, 0.5, (320, 2))
    fit = fitted("knn", points, y, names=[f"Species number {i}" for i in range(32)])
    (chart,) = final(CONFUSION, fit).charts
    shaded = np.concatenate([boxes.edges for boxes in of_type(chart.marks, Boxes) if boxes.fill])
    assert {(-top, left) for left, _, _, top in shaded} == set(zip(y, fit.predictions, strict=True))
    assert not labels(chart)
    assert len(set(chart.x.ticks.values())) == len(chart.x.ticks) > 3


def test_short_names_keep_the_end_only_where_the_start_does_not_tell_them_apart():
    assert short_names({0: "Chinstrap", 3: "Gentoo"}, 6) == {0: "Chins…", 3: "Gentoo"}
    assert short_names({0: "Iris-setosa", 1: "Iris-virginica"}, 6) == {0: "Ir…osa", 1: "Ir…ica"}
