from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from algorithms import SVM
from playground.core import features, history
from playground.core.builtin import BUILTINS
from playground.core.dataset import Dataset
from playground.core.errors import UserError
from playground.core.generators import GENERATORS, Recipe
from playground.core.projection import ColumnPair
from playground.engine.documents import blank_document, with_named_data
from tests.documents import generated


@pytest.mark.parametrize("name", GENERATORS)
def test_generators_are_seeded_and_grow_without_reshuffling(name):
    small, large = Recipe(name, 40).dataset(), Recipe(name, 90).dataset()
    assert np.array_equal(small.points, large.points[:40])
    assert not np.allclose(small.points, Recipe(name, 40, seed=1).dataset().points)


@pytest.mark.parametrize("noise", [0, 0.25, 1])
def test_separable_stays_separable(noise):
    dataset = Recipe("separable", 500, noise).dataset()
    model = SVM("linear", np.inf).fit(dataset.points, dataset.labels)
    assert np.array_equal(model.predict(dataset.points), dataset.labels)


def test_a_generators_test_points_are_a_fresh_sample():
    before = generated(size=60)
    after = before.with_test_percent(25).dataset
    assert np.array_equal(after.points[~after.is_test], before.dataset.points) and after.is_test.sum() == 20
    assert len(np.unique(after.points, axis=0)) == 80


def test_a_files_test_points_are_a_share_of_each_class_and_stay_put():
    dataset = with_named_data(blank_document(), "iris").with_test_percent(20).dataset
    assert np.bincount(dataset.labels[dataset.is_test]).tolist() == [10, 10, 10]
    assert np.array_equal(dataset.adding(np.zeros((1, 2)), 0).is_test, [*dataset.is_test, False])


def test_limits_and_names_are_enforced():
    full = Dataset.of(np.zeros((100_000, 2)), np.zeros(100_000), [str(i) for i in range(32)])
    with pytest.raises(UserError, match="100,000"):
        full.adding(np.zeros((1, 2)), 0)
    with pytest.raises(UserError, match="32"):
        full.with_new_class()
    with pytest.raises(UserError, match="already"):
        full.renaming_class(0, " 1 ")


def test_built_in_data_and_its_principal_components():
    iris = BUILTINS["iris"].dataset()
    assert np.array_equal(iris.table.values, load_iris().data)
    assert BUILTINS["penguins"].dataset().class_sizes == {0: 151, 1: 68, 2: 123}
    projected = features.on_components(iris)
    assert np.abs(projected.points) == pytest.approx(np.abs(PCA(2).fit_transform(scale(load_iris().data))))
    assert np.array_equal(features.on_pair(projected, ColumnPair(0, 1)).points, load_iris().data[:, :2])


def test_the_best_pair_is_found_even_where_neither_feature_helps_alone():
    values = np.random.default_rng(0).uniform(-1, 1, (300, 5))
    labels = (values[:, 1] * values[:, 3] > 0).astype(int)
    best = features.on_best_pair(features.from_features(values, labels, "ab", "pqrst", ColumnPair(0, 2)))
    assert (best.x_name, best.y_name) == ("q", "s")


def test_a_row_with_a_gap_is_hidden_on_one_plane_and_back_on_another():
    values = np.array([[1, 2, np.nan], [3, 4, 5], [np.nan, 7, 8.0]])
    first = features.from_features(values, np.array([0, 1, 1]), "ab", "pqr", ColumnPair(0, 1))
    second = features.on_pair(first.moving(1, (3, 9)), ColumnPair(1, 2))
    assert second.points.tolist() == [[9, 5], [7, 8]]
    assert features.on_pair(second, ColumnPair(0, 1)).points.tolist() == [[3, 9], [1, 2]]


def test_undo_keeps_the_view_unless_the_step_changed_it():
    start, record = generated(), history.History()
    loaded = with_named_data(start, "iris")
    edited = loaded.with_params({"C": 5.0})
    record.record(history.Step("Load", start, loaded))
    record.record(history.Step("Set", loaded, edited))
    panned = replace(edited, limits=replace(edited.limits, box=edited.limits.box.shifted(1, 1)))
    back = record.undo(panned)
    assert back == replace(loaded, limits=panned.limits) and record.undo(back) == start


def test_the_oldest_steps_go_when_history_is_full(monkeypatch):
    monkeypatch.setattr(history, "MEMORY_BUDGET", 5 * history.BYTES_PER_STEP)
    record, document = history.History(), generated()
    for number in range(9):
        record.record(history.Step(str(number), document, document.with_params({"C": number + 2.0})))
    assert [step.name for step in record.done] == list("45678")


@pytest.mark.parametrize("seed", range(8))
def test_the_best_pair_finds_a_rare_class_and_not_a_column_of_zeros(seed):
    rng, labels = np.random.default_rng(seed), (np.arange(3000) % 30 == 0).astype(int)
    values = rng.normal(size=(3000, 5)) + np.outer(labels, [0, 1.5, 0, 1.5, 0])
    values[:, 4] *= rng.random(3000) < 0.01
    best = features.on_best_pair(features.from_features(values, labels, "ab", "pqrst", ColumnPair(0, 2)))
    assert (best.x_name, best.y_name) == ("q", "s")
