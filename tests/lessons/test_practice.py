import hashlib
import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QInputDialog
from scipy.spatial.distance import cdist
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from playground.core.errors import UserError
from playground.explain.questions import PlacedSplit
from playground.explain.worked.views import worked_paper
from playground.lessons.marking import verdict_at
from playground.lessons.narration import UNMEASURABLE
from playground.lessons.practice import MODELS, PRACTICES, ProblemCode, practice_lesson
from playground.ui.widgets.content_widget import spoken
from tests.documents import generated
from tests.lessons.course import blocks_at, fit_of, words

FINGERPRINT = "d036569fdd8430a2"  # of the first five problems of each model


def replies_on_words(problem):
    X, y = np.array(problem.points), np.array(problem.labels)
    gains = [mutual_info_score(column, y) / np.log(2) for column in X.T]
    best, same = int(np.argmax(gains)), problem.probe == X
    deciding = y[same.all(axis=1)] if same.all(axis=1).any() else y[same[:, best]]
    root, split = (entropy(np.bincount(column), base=2) for column in (y, X[:, best]))
    return [*(round(float(v), 3) for v in (root, *gains, gains[best] / split)), int(deciding.mean() > 0.5)]


def right_replies(model, problem, prompts):
    """From scikit-learn and SciPy, which also confirm that nothing is tied."""
    X, y, probe = np.array(problem.points, float), np.array(problem.labels), [problem.probe]
    if model == "svm":
        svc = SVC(kernel="linear", C=1e6, tol=1e-9).fit(X, y)
        assert (abs(svc.decision_function(X)) < 1.2).sum() == len(svc.support_)
        assert abs(svc.decision_function(probe)[0]) > 0.01
        width = round(2 / float(np.linalg.norm(svc.coef_)), 2)
        return [
            frozenset((svc.support_ + 1).tolist()),
            round(svc.intercept_[0], 2),
            width,
            int(svc.predict(probe)[0]),
        ]
    if model == "knn":
        k = problem.params["n_neighbors"]
        distances = cdist(probe, X, problem.params["metric"].replace("manhattan", "cityblock"))[0]
        assert np.diff(np.sort(distances))[:k].min() > 0
        near = distances.argsort()[:k]
        asked = int(re.search(r"point (\d)", prompts[0])[1]) - 1
        return [
            round(distances[asked], 2),
            frozenset((near + 1).tolist()),
            int(np.bincount(y[near]).argmax()),
        ]

    def grown(rows, **params):
        trees = [DecisionTreeClassifier(random_state=s, **params).fit(X[rows], y[rows]) for s in range(4)]
        mirrored = DecisionTreeClassifier(**params).fit(-X[rows], y[rows])
        assert len({(*t.tree_.feature, *t.tree_.threshold) for t in trees}) == 1
        assert mirrored.tree_.threshold[0] == -trees[0].tree_.threshold[0]
        assert mirrored.predict(-np.array(probe)) == trees[0].predict(probe)
        return trees[0]

    if model == "forest":
        return [int(sum(grown(rows, max_depth=1).predict(probe)[0] for rows in problem.samples) >= 2)]
    tree = grown(slice(None), **problem.params)
    nodes = tree.tree_
    cut = PlacedSplit(int(nodes.feature[0]), (nodes.threshold[0],) * 2)
    axis, threshold = re.search(r"x(.) ≤ ([\d.]+)", prompts[1]).groups()
    side = (X[:, "₁₂".index(axis)] <= float(threshold))[:, None]
    stump = DecisionTreeClassifier(**problem.params).fit(side, y).tree_
    gain = stump.impurity[0] - stump.impurity[1:] @ stump.n_node_samples[1:] / len(y)
    return [round(float(nodes.impurity[0]), 3), round(gain, 3), cut, int(tree.predict(probe)[0])]


def spoiled(reply):
    if isinstance(reply, PlacedSplit):
        return reply._replace(feature=1 - reply.feature)
    return (
        reply ^ {1} if isinstance(reply, frozenset) else 1 - reply if isinstance(reply, int) else reply + 0.05
    )


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("seed", range(10))
def test_a_problem_has_one_right_answer_to_each_question(model, seed):
    lesson = practice_lesson(ProblemCode(model, seed))
    asked = [place for place in lesson.places() if place.revealed]
    problem, prompts = PRACTICES[model].exercise(f"{model}-{seed}"), [step.prompt for step in lesson.steps]
    replies = replies_on_words(problem) if model == "words" else right_replies(model, problem, prompts)
    for place, reply in zip(asked, replies, strict=True):
        assert verdict_at(replace(place, reply=reply), place.scene).correct is True
        assert verdict_at(replace(place, reply=spoiled(reply)), place.scene).correct is False
        assert place.step.scene.open_view is None and not place.step.scene.layers & {"regions", "boundary"}
    for place in lesson.places():
        assert not set(words(blocks_at(place))) & {"*", "$", UNMEASURABLE}
    last = lesson.steps[-1].scene
    paper = worked_paper(fit_of(last), last.probe)
    working = words(block for part in paper.parts for block in part.working if isinstance(block, tuple))
    assert not any(phrase in working for phrase in ("equally", "tied", "many solutions"))


def test_a_code_always_gives_the_same_problem():
    assert PRACTICES["knn"].exercise("knn-2024").points == [
        (5, 2),
        (1, 7),
        (6, 9),
        (4, 2),
        (2, 1),
        (8, 5),
        (8, 1),
        (9, 6),
    ]
    problems = [repr(PRACTICES[model].exercise(f"{model}-{seed}")) for model in MODELS for seed in range(5)]
    assert len(set(problems)) == 25
    prints = [
        hashlib.sha256("".join(own).encode()).hexdigest()[:16] for own in (problems[:20], problems[20:])
    ]
    assert prints == [FINGERPRINT, "67081c4799e31255"]


def test_a_code_is_read_as_people_type_it():
    typed = [ProblemCode.typed(text, "knn") for text in ("tree-12", " TREE 012 ", "ｔｒｅｅ－１２", "12")]
    assert list(map(str, typed)) == ["tree-12", "tree-12", "tree-12", "knn-12"]
    for text in ("", "tree", "bush-1", "svm-1.5", "svm-" + "9" * 10):
        with pytest.raises(UserError, match="as in svm-2024"):
            ProblemCode.typed(text, "svm")


def test_a_student_types_a_code_answers_and_opens_the_solution(app):
    app.command("practice.code")
    dialog = app.dialog(QInputDialog)
    dialog.setTextValue("knn-2024")
    dialog.accept()
    app.settle()
    app.push("Show the answer")
    app.settle().push("Next")
    app.settle()
    for point in ((4, 2), (5, 2), (2, 1)):
        app.click(app.spot(point))
    app.push("Check")
    assert app.settle().store.session.lesson.verdict.correct
    for _ in range(3):
        app.command("lesson.next")
        app.settle()
    assert "points 4, 1, 5, so the probe is class B" in spoken(
        app.workspace.view_panel.view.page.painted.content
    )


def test_new_problems_come_from_the_menu_and_the_list(launch):
    app = launch(generated(model="tree"))
    app.command("practice.new")
    assert app.settle().store.session.lesson.lesson.title.startswith("Problem tree-")
    app.push("All lessons")
    app.settle().push("Forest")
    assert app.settle().store.session.lesson.lesson.title.startswith("Problem forest-")
