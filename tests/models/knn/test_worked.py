import re

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from algorithms.textbook import KDTree
from playground.engine.documents import with_standardize
from tests.documents import of_points
from tests.explain.worked.reading import (
    cells,
    lines,
    random_document,
    rounds_to,
    solved,
    tables,
    value,
    values,
    words,
)

METRICS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf, "minkowski": 3}


def test_the_book_example_of_a_kd_tree():
    points = [[2, 3], [5, 4], [9, 6], [4, 7], [8, 1], [7, 2]]
    _, _, parts = solved(of_points(points, [0] * 6, model="knn", n_neighbors=1), (3, 4.5))
    assert tables(parts["Building the KD-tree"])[0][:3] == [
        ["6", "x₁ = 7", "2", "3"], ["2", "x₂ = 4", "1", "4"], ["3", "x₂ = 6", "5", "–"],
    ]  # fmt: skip
    assert tables(parts["Searching the KD-tree"])[0] == [
        ["4", "2.693", "2.693", "1", "empty"],
        ["2", "2.062", "2.062", "0.5", "search"],
        ["1", "1.803", "1.803", "1", "empty"],
        ["6", "4.717", "1.803", "4", "skip"],
    ]


class Watched(np.ndarray):
    """Notes the rows that the textbook's search reads."""

    def __getitem__(self, row):
        self.read.append(row)
        return np.asarray(self)[row]


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("seed", range(12))
def test_distances_vote_and_search_are_right(metric, seed):
    k, p, weights = 1 + seed % 4, METRICS[metric], ["uniform", "distance"][seed % 2]
    document = random_document(seed, "knn", 3, n_neighbors=k, metric=metric, p=3.0, weights=weights)
    fit, paper, parts = solved(with_standardize(document, seed == 11), None if seed % 5 == 0 else (1.5, 2.25))
    X = values([row[1:3] for row in cells(paper.points)])
    query = values([re.search(r"\((.*), (.*?)\)", words(paper.answer)).groups()])
    assert np.allclose(X, fit.X, atol=0.006) and np.allclose(query, fit.to_model(paper.probe), atol=0.006)
    distances, table = cdist(query, X, "minkowski", p=p)[0], tables(parts["The distances"])[0]
    order = [int(row[0]) - 1 for row in table]
    assert order == np.argsort(distances.round(10), kind="stable").tolist()
    for i, row in zip(order, table, strict=True):
        assert np.allclose(values([row[1:3]]), abs(X[i] - query)) and rounds_to(
            round(distances[i], 13), row[-2]
        )
        assert p != 2 or value(row[3]) == value(row[1]) ** 2 + value(row[2]) ** 2

    *weighing, tally = tables(parts["The vote"])
    for _, d, weight in weighing[0] if weighing else ():
        assert rounds_to(1 / value(d), weight)
    for name, voters, votes in tally:
        own = [i for i in order[:k] if f"c{fit.y[i]}" == name]
        assert voters == ", ".join(str(i + 1) for i in own)
        total = sum(1 / distances[own]) if weighing else len(own)
        assert float(votes) == pytest.approx(total, abs=2e-3)
    winner = f"c{fit.predict(np.array([paper.probe]))[0]}"
    assert winner == max(tally, key=lambda row: float(row[2]))[0] and winner in lines(parts["The vote"])[-1]

    tree, search = KDTree(X), tables(parts["Searching the KD-tree"])[0]
    tree.X = tree.X.view(Watched)
    tree.X.read = []
    tree.nearest(query[0], k, p)
    measured = [int(row[0]) - 1 for row in search]
    assert sorted(measured) == sorted(tree.X.read)
    for count, row in enumerate(search, start=1):
        assert (
            row[2] == "∞"
            if count < k
            else rounds_to(round(sorted(distances[measured[:count]])[k - 1], 13), row[2])
        )
