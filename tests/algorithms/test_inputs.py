"""Labels, DataFrames and limits, checked alike for every model."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score

import algorithms
from algorithms.errors import OutOfRangeError, Refusal
from algorithms.neighbors import KDTree
from tests.samples import moons

X, Y = moons(40)
FRAME = pd.DataFrame(X, columns=["age", "income"])
CALLS = ("predict", "predict_proba", "decision_function", "kneighbors", "member_predictions")


@pytest.fixture(params=algorithms.__all__)
def model(request):
    return getattr(algorithms, request.param)()


def test_a_missing_label_is_refused_by_position(model):
    for labels in (
        ["a", "b", np.nan, "a"],
        ("a", "b", np.float32("nan"), "a"),
        [b"a", b"b", np.nan, b"a"],
        ["a", "b", None, "a"],
        ["a", "b", pd.NA, "a"],
        ["a", "b", pd.NaT, "a"],
        [0, 1, np.nan, 0],
        [0, 1, None, 0],
        np.array(["a", "b", None, "a"], dtype=np.dtypes.StringDType(na_object=None)),
        *(pd.Series(["a", "b", None, "a"], dtype=kind) for kind in ("string", "category", object)),
        *(pd.Series([0, 1, None, 0], dtype=kind) for kind in ("Int64", "boolean", float)),
    ):
        with pytest.raises(ValueError, match=r"missing label .* position 2"):
            model.fit(X[:4], labels)


def test_the_word_nan_is_a_label_like_any_other(model):
    assert model.fit(X[:4], ["nan", "None", "nan", "None"]).classes_.tolist() == ["None", "nan"]


def test_swapped_or_renamed_columns_are_refused_by_every_call(model):
    model.fit(FRAME, Y)
    calls = [getattr(model, name) for name in CALLS if hasattr(model, name)]
    for call in (*calls, lambda frame: model.score(frame, Y), KDTree(FRAME).query):
        for frame in FRAME[["income", "age"]], FRAME.rename(columns={"age": "height"}):
            with pytest.raises(ValueError, match=r"fitted on \['age', 'income'\]"):
                call(frame)
    with pytest.raises(ValueError, match="columns"):
        model.fit(pd.DataFrame(X), Y).predict(pd.DataFrame(X)[[1, 0]])


def test_arrays_and_unnamed_columns_go_by_position(model):
    expected = model.fit(X, Y).predict(X).tolist()
    model.fit(FRAME, pd.Series(Y))
    for queries in FRAME, X, pd.DataFrame(X):
        assert model.predict(queries).tolist() == expected
    assert model.fit(X, Y).predict(FRAME.add_prefix("other ")).tolist() == expected


def test_score_is_the_accuracy(model):
    names, (queries, truth) = np.array(["no", "yes"]), moons(200, seed=1)
    model.fit(X, names[Y])
    assert model.score(queries, names[truth].tolist()) == accuracy_score(names[truth], model.predict(queries))
    with pytest.raises(ValueError, match="both be text"):
        model.score(queries, truth)
    with pytest.raises(ValueError, match="one label for each"):
        model.score(queries, names[truth][:, None])


def test_one_limit_holds_for_points_queries_and_grids(model):
    assert model.fit([[-1e100, 0], [1e100, 0]], [0, 1]).predict([[-1e100, 0]]).tolist() == [0]
    for beyond in 1.01e100, -np.inf:
        with pytest.raises(OutOfRangeError, match=r"±1e\+100"):
            model.fit([[beyond, 0], [1, 1]], [0, 1])
        with pytest.raises(OutOfRangeError):
            model.predict([[0, beyond]])
        with pytest.raises(OutOfRangeError):
            model.predict_grid([0], [beyond])


def test_a_malformed_call_is_no_refusal_so_that_an_app_cannot_word_it_as_advice(model):
    for call in (
        lambda: model.predict(X),
        lambda: model.fit(X, Y[1:]),
        lambda: model.fit(X[:, 0], Y),
        lambda: model.fit(X * np.nan, Y),
        lambda: model.fit(X, Y).predict(X[:, :1]),
        lambda: type(model)(-1).fit(X, Y),
    ):
        with pytest.raises(ValueError) as caught:
            call()
        assert not isinstance(caught.value, Refusal)
