"""Replies are checked against the model."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import mutual_info_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from playground.explain.questions import (
    ChoiceQuestion,
    ClassQuestion,
    NumberQuestion,
    PlacedSplit,
    PointsQuestion,
    SplitQuestion,
)
from playground.lessons.lesson import Bookmark, Lesson, LessonStep
from playground.lessons.marking import verdict_at
from playground.lessons.scenes import with_scene
from tests.lessons.test_narration import STREET, scene


def checked(question, reply, document=STREET):
    place = Bookmark(Lesson("", (LessonStep("", "", document, question=question),)), 0, True, reply)
    return verdict_at(place, document)


def test_the_right_choice_follows_the_points():
    question = ChoiceQuestion(
        ("{margin} < 3", "{margin} = 3 and {train_accuracy} = 100%", "{margin} > 3", "")
    )
    assert [checked(question, reply).correct for reply in (0, 1, 2, 3, None)] == [
        False,
        True,
        False,
        False,
        None,
    ]
    assert checked(question, 1, with_scene(STREET, {"add": [[1, 0, "A"]]})).right_options == {0}
    assert checked(ChoiceQuestion(("", "always")), 1).correct


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (ChoiceQuestion(("{margin} > 9",)), "none of the choices"),
        (ChoiceQuestion(("yes",)), "does not compare"),
        (ChoiceQuestion(("{width} > 1",)), "no measurement “width”"),
        (ChoiceQuestion(("{margin oops} > 1",)), "“oops”"),
        (NumberQuestion(" "), "no measurement"),
        (NumberQuestion("leaves"), "has no “leaves”"),
        (ClassQuestion(), "no probe"),
        (PointsQuestion("neighbours"), "another model"),
    ],
)
def test_a_question_that_the_scene_cannot_settle_blames_no_student(question, cause):
    verdict = checked(question, 0)
    assert verdict.correct is None
    assert cause in verdict.remark


def test_a_number_is_right_within_its_tolerance_and_a_share_is_a_percentage():
    replies = 2.4, 2.6, 3, 3.6
    assert [checked(NumberQuestion("margin", 0.5), r).correct for r in replies] == [False, True, True, False]
    share = NumberQuestion("train_accuracy model=knn n_neighbors=3")
    assert [checked(share, reply).correct for reply in (66.7, 0.667, 66)] == [True, False, False]
    assert checked(share, 50).remark == "You said 50%, and it is 66.7%."


def test_the_probes_class_and_neighbours_agree_with_scikit_learn():
    document = scene(dataset="scales", size=60, test=30, standardize=True, model="knn", probe=[1, 3000])
    data, rows = document.dataset, document.dataset.train_rows
    scaler = StandardScaler().fit(data.points[rows])
    reference = KNeighborsClassifier().fit(scaler.transform(data.points[rows]), data.labels[rows])
    probe = scaler.transform([document.probe])
    assert checked(ClassQuestion(), None, document).right_options == set(reference.predict(probe))
    nearest = frozenset(data.ids[rows][reference.kneighbors(probe)[1][0]].tolist())
    assert checked(PointsQuestion("neighbours"), nearest, document).correct


def test_all_the_support_vectors_and_no_others_must_be_picked():
    document = scene(dataset="blobs", size=30, noise=0.3, set={"kernel": "linear"})
    document = replace(document, dataset=(data := document.dataset.without(0)))  # ids now differ from rows
    reference = SVC(kernel="linear", tol=1e-9).fit(data.points, data.labels)
    support = frozenset(data.ids[reference.support_].tolist())
    extra = support | {max(set(data.ids.tolist()) - support)}
    verdicts = [
        checked(PointsQuestion(), reply, document) for reply in (support, support - {min(support)}, extra)
    ]
    assert [verdict.correct for verdict in verdicts] == [True, False, False]
    assert "picked 1 other" in verdicts[2].remark
    wrong = frozenset(data.ids[reference.predict(data.points) != data.labels].tolist())
    assert wrong and checked(PointsQuestion("mistakes"), wrong, document).correct


def test_a_split_is_judged_by_its_gain_in_the_datas_own_units():
    document = scene(dataset="scales", size=60, standardize=True, model="tree", set={"criterion": "entropy"})
    X, y = document.dataset.points, document.dataset.labels
    root = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(X, y).tree_
    best = mutual_info_score(y, X[:, root.feature[0]] <= root.threshold[0])
    for feature, at in [(f, tuple(point)) for f in (0, 1) for point in (*X[::3], (9e9, 9e9))]:
        verdict = checked(SplitQuestion(30), PlacedSplit(feature, at), document)
        assert verdict.correct == (mutual_info_score(y, X[:, feature] <= at[feature]) >= 0.7 * best)
    assert np.allclose(verdict.marks[0].paths[0][:, root.feature[0]], root.threshold[0])
    assert checked(SplitQuestion(0), PlacedSplit(root.feature[0], (root.threshold[0],) * 2), document).correct
