import re
from collections import Counter

import numpy as np
import pytest
from scipy.stats import entropy

from playground.core.marks import Label
from playground.engine.documents import with_standardize
from playground.explain.worked.views import worked_paper
from tests.documents import fit_of, of_points
from tests.explain.worked.reading import (
    calculate,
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

CRITERIA = {
    "entropy": lambda counts: entropy(counts, base=2),
    "gini": lambda counts: 1 - ((counts / counts.sum()) ** 2).sum(),
    "error": lambda counts: 1 - counts.max() / counts.sum(),
}
PROBE = (1.3, 0.9)


def members(text):
    return [int(n) - 1 for n, times in re.findall(r"(\d+)(?:×(\d+))?", text) for _ in range(int(times or 1))]


def check_node(table, sentences, X, y, rows, features, fit):
    """Returns the best split's feature and threshold."""
    impurity, classes = CRITERIA[fit.params["criterion"]], len(fit.class_ids)
    expected, rows = [], np.array(rows)
    for feature in features:
        levels = np.unique(X[rows, feature])
        for threshold in (levels[1:] + levels[:-1]) / 2:
            sides = rows[X[rows, feature] <= threshold], rows[X[rows, feature] > threshold]
            if min(len(set(side)) for side in sides) >= fit.params["min_samples_leaf"]:
                expected.append((feature, threshold, *(np.bincount(y[s], minlength=classes) for s in sides)))
    own_terms, own = re.search(r"§ = (.*) = (.*)\.", sentences[0]).groups()
    assert rounds_to(calculate(own_terms), own)
    gains = {}
    for row, (feature, threshold, left, right) in zip(table, expected, strict=True):
        assert row[0][:2] == ("x₁", "x₂")[feature] and float(value(row[0][5:])) == pytest.approx(threshold)
        assert row[1:3] == [":".join(map(str, counts)) for counts in (left, right)]
        assert rounds_to(impurity(left), row[3]) and rounds_to(impurity(right), row[4])
        gain = impurity(left + right) - (left.sum() * impurity(left) + right.sum() * impurity(right)) / len(
            rows
        )
        by_hand = value(own) - (int(left.sum()) * value(row[3]) + int(right.sum()) * value(row[4])) / len(
            rows
        )
        assert rounds_to(gain, row[5]) and rounds_to(by_hand, row[5])
        gains[row[0]] = gain
    test, terms, gain = re.search(r"is (.*), which gains (.*) [=≈] (\S*\d)\.( |$)", sentences[1]).groups()[:3]
    assert gains[test] == pytest.approx(max(gains.values())) and rounds_to(calculate(terms), gain)
    if fit.params["criterion"] != "error":
        assert test == next(name for name, gain in gains.items() if gain > gains[test] - 1e-12)
    return "₁₂".index(test[1]), float(value(test[5:]))


def settings(seed):
    return {
        "max_depth": [None, 2][seed % 2],
        "min_samples_leaf": 1 + (seed % 4 == 0),
        "classes": 2 + seed % 2,
    }


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("seed", range(12))
def test_every_candidate_of_every_node_is_right(criterion, seed):
    document = with_standardize(
        random_document(seed, "tree", criterion=criterion, **settings(seed)), seed > 8
    )
    fit, paper, _ = solved(document, PROBE)
    X, tree = values([row[1:3] for row in cells(paper.points)]), fit.model.tree_
    text = [line for part in paper.parts for line in lines(part)]
    found = iter(table for part in paper.parts for table in tables(part))
    nodes = [(index, line) for index, line in enumerate(text) if " holds point" in line]
    for node, (index, line) in zip(range(len(tree.feature)), nodes, strict=True):
        rows = members(re.search(r"points? (.*?)\.", line)[1])
        assert rows == [i for i, x in enumerate(fit.X) if node in tree.path(x)]
        if tree.feature[node] >= 0:
            feature, threshold = check_node(next(found), text[index + 1 :], X, fit.y, rows, (0, 1), fit)
            own = tree.threshold[node] * fit.scaler.scale[feature] + fit.scaler.mean[feature]
            assert feature == tree.feature[node] and threshold == pytest.approx(own, abs=0.01)
        else:
            assert f"c{np.bincount(fit.y[rows]).argmax()}" in line
    assert text[-1].endswith(f"c{fit.predict(np.array([PROBE]))[0]}.")


@pytest.mark.parametrize("seed", range(18))
def test_a_forest_can_be_grown_again_from_its_question(seed):
    params = {
        "criterion": list(CRITERIA)[seed // 6],
        "max_features": 1 + (seed % 5 < 2),
        "random_state": seed,
    }
    fit, paper, parts = solved(
        random_document(seed, "forest", n_estimators=7, **params, **settings(seed)), PROBE
    )
    X, votes = values([row[1:3] for row in cells(paper.points)]), []
    for index in range(5):
        sample, draws = re.search(r"points (.*)\. Features: (.*)\.", words(paper.givens[index + 1])).groups()
        rows, part = members(sample), parts[f"Tree {index + 1}"]
        assert np.array_equal(np.bincount(rows, minlength=len(X)), fit.model.bootstrap_counts(index))
        sentences = [line for line in lines(part) if line.startswith(("Its counts", "The best"))]
        for step, table in enumerate(tables(part)):
            features = ["₁₂".index(name[1]) for name in draws.split(" → ")[step].split(", ")]
            axis, cut = check_node(table, sentences[2 * step :], X, fit.y, rows, features, fit)
            rows = [row for row in rows if (X[row, axis] <= cut) == (PROBE[axis] <= cut)]
        votes.append(f"c{np.bincount(fit.y[rows]).argmax()}")
        assert lines(part)[-1] == f"Tree {index + 1} votes for {votes[-1]}."
    votes += [line[-3:-1] for line in lines(parts["The vote"])[:2]]
    assert votes == [f"c{vote}" for vote in fit.model.member_predictions([PROBE])[:, 0]]
    assert {name: int(n) for name, n in tables(parts["The vote"])[0] if int(n)} == Counter(votes)
    assert f"class c{fit.predict(np.array([PROBE]))[0]}," in words(paper.answer)


def test_a_probe_right_on_a_split_goes_where_the_model_sends_it():
    remarks = 0
    for low in range(1, 9):
        probe = ((low + 3) / 10, 0.0)
        fit, _, parts = solved(of_points([[low / 10, 0], [(low + 6) / 10, 0]], [0, 1], model="tree"), probe)
        *rounding, verdict = lines(parts["The probe"])
        assert verdict.endswith(f"c{fit.predict(np.array([probe]))[0]}.")
        assert len(rounding) == verdict.endswith("c1.")
        remarks += len(rounding)
    assert remarks


def test_the_drawing_numbers_the_nodes_as_the_text_does():
    points = [[1, 1], [2, 1], [3, 1], [4, 1], [5, 1]]
    paper = worked_paper(fit_of(of_points(points, [0, 0, 1, 1, 0], ["a", "b"], "tree")))
    drawn = {mark.text for mark in paper.parts[-1].diagram.marks if isinstance(mark, Label)}
    assert drawn == {"1. x₁ ≤ 2.5", "2. a", "3. x₁ ≤ 4.5", "4. b", "5. a"}
    assert "Node 4 holds points 3, 4." in " ".join(lines(paper.parts[1]))
