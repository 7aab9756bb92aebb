import io
import json
import pickle
import time
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import boundary_lab
from algorithms import KNN, SVM, DecisionTree, Perceptron, RandomForest
from boundary_lab import plotting
from boundary_lab import sklearn as estimators
from boundary_lab.child import figure, fits
from boundary_lab.inputs import LabelledPoints
from boundary_lab.predictor import CallersPredictor
from boundary_lab.protocol import Channel
from playground.core.geometry import Grid
from playground.core.marks import Regions
from playground.render.theme import LIGHT
from tests.boundary_lab.scripts import ROOT, add_namesakes, run_script

X = np.random.default_rng(0).normal(size=(60, 2))
y = np.where(X[:, 0] * X[:, 1] > 0, 7, -1)
THREE = np.where(X[:, 0] > 0.6, "c", np.where(X[:, 1] > 0, "b", "a"))
TABLE = pd.DataFrame(X, columns=["mass", "length"])
SMALL = (320, 240)

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


class Homework:
    """No classes_, and a list from predict."""

    def __init__(self, rule):
        self.rule = rule

    def predict(self, X):
        return list(self.rule(X))


@pytest.fixture
def drawn(monkeypatch, qapp):
    """A plot's content, from the child's code run here, with every message still put through the wire."""

    def carried(message):
        Channel(None, pipe := io.BytesIO()).send(message)
        return Channel(io.BytesIO(pipe.getvalue()), None).receive()

    def draw(model, X, y, **options):
        contents, messages, predictors = [], [], []

        def answer():
            return carried(predictors[0].reply(carried(messages[-1])))

        def keep(*arguments):
            predictors.append(CallersPredictor(*arguments))
            return predictors[0]

        caller = SimpleNamespace(send=messages.append, receive=answer)
        process = SimpleNamespace(
            send=lambda request: figure.serve(caller, carried(request)),
            expect=lambda: messages[-1],
            kill=lambda: None,
        )
        monkeypatch.setattr(plotting, "ChildProcess", lambda *_: process)
        monkeypatch.setattr(plotting, "CallersPredictor", keep)
        monkeypatch.setattr(figure, "figure_bytes", lambda content, *_: contents.append(content) or b"")
        boundary_lab.plot(model, X, y, size=SMALL, **options)
        return contents[0]

    adapters = dict(fits.ADAPTERS)
    yield draw
    fits.ADAPTERS.clear()
    fits.ADAPTERS.update(adapters)


def regions_of(content):
    """Each pixel's centre, class id and strength of tint."""
    (regions,) = (mark for mark in content.charts[0].marks if isinstance(mark, Regions))
    grid = Grid(regions.box, *regions.labels.shape[::-1])
    spots = np.stack(np.meshgrid(grid.xs, grid.ys), axis=-1).reshape(-1, 2)
    return spots, regions.labels.ravel(), regions.strength.ravel()


def layer(content, name):
    return next(mark for mark in content.charts[0].marks if getattr(mark, "layer", None) == name)


@pytest.mark.parametrize(
    ("model", "own_layer"),
    [
        (SVM(), "margins"),
        (SVM("linear"), "support"),
        (SVM("poly", degree=2), "support"),
        (DecisionTree(), "splits"),
        (RandomForest(7), "members"),
        (KNN(1), "cells"),
        (estimators.SVC(), "support"),
        (estimators.DecisionTreeClassifier(), "splits"),
        (LogisticRegression(), "mistakes"),
        (make_pipeline(StandardScaler(), SVC()), "mistakes"),
    ],
)
def test_every_pixel_is_the_models_prediction_and_the_model_is_not_refitted(drawn, model, own_layer):
    model.fit(X, THREE)
    model.predict(np.random.default_rng(1).normal(size=(30_000, 2)))  # fills whatever it keeps for speed
    others = THREE != "a"  # a refit on these would lose a class
    content = drawn(model, X[others], THREE[others])
    spots, class_ids, _ = regions_of(content)
    assert np.array_equal(np.array(["a", "b", "c"])[class_ids], model.predict(spots))
    assert layer(content, own_layer)


@pytest.mark.parametrize("model", [RandomForest(7), KNN(3)])
def test_the_mistakes_are_counted_on_the_points_that_are_plotted(drawn, model):
    model.fit(X, y)
    moved = X[::-1] + 0.05  # as many as it was fitted on, so that a short cut would go unnoticed
    crosses = layer(drawn(model, moved, y, show=["mistakes"]), "mistakes")
    assert len(crosses.xy) == np.count_nonzero(model.predict(moved) != y) > 0


def test_the_rings_are_the_models_support_vectors_among_other_points(drawn):
    model = SVM(C=10).fit(X, y)
    content = drawn(model, X[:9] + 0.1, y[:9])
    assert np.array_equal(layer(content, "support").xy, X[model.support_])
    assert content.charts[0].note == f"accuracy {100 * model.score(X[:9] + 0.1, y[:9]):.3g}%"
    assert content.text[0][0].startswith("9 points. SVM")


@pytest.mark.parametrize(("count", "axes"), [(4, ("d", "b")), (4, (3, 1)), (2, (1, 0)), (1, None)])
@pytest.mark.parametrize("model", [SVM(), DecisionTree(), KNN(), RandomForest(5), SVC()])
def test_a_model_of_other_than_two_features_is_drawn_as_a_slice(drawn, model, count, axes):
    values = np.random.default_rng(1).normal(size=(50, count))
    table, labels = pd.DataFrame(values, columns=list("abcd")[:count]), (values.sum(axis=1) > 0).astype(int)
    content = drawn(model.fit(values, labels), table, labels, axes=axes)
    cells, winners, _ = regions_of(content)
    rows = np.tile(np.median(values, axis=0), (len(cells), 1))
    rows[:, count - 1] = cells[:, 0]
    if count > 1:
        rows[:, count // 2 - 1] = cells[:, 1]
    assert (winners == model.predict(rows)).all() and 0 < winners.mean() < 1
    assert content.charts[0].x.title == table.columns[-1]


def test_gappy_labels_get_the_first_colours():
    case = json.loads((ROOT / "tests" / "cases" / "plot_gappy_labels.json").read_text())
    pictures = []
    for labels in (case["y"], [0, 2, 1, 3], [-1, 70, 8, 100]):  # all in the same order
        model = Homework(KNN(**case["params"]).fit(case["X"], labels).predict)
        png = boundary_lab.plot(model, case["X"], labels, size=SMALL, legend=False)._repr_png_()
        pictures.append(np.asarray(Image.open(io.BytesIO(png)).convert("RGB")))
    assert all(np.array_equal(picture, pictures[0]) for picture in pictures)
    colours = set(map(tuple, pictures[0].reshape(-1, 3).tolist()))
    assert all(LIGHT.colour(class_id).getRgb()[:3] in colours for class_id in range(4))


def test_a_table_names_the_axes_and_reaches_only_the_models_that_want_it(drawn):
    named = LogisticRegression().fit(TABLE, y)
    for model, points in [
        (named, TABLE),
        (named, X),
        (LogisticRegression().fit(X, y), TABLE),
        (SVM().fit(TABLE, y), TABLE),
        (Perceptron(5).fit(TABLE, y), TABLE),
        (Homework(lambda table: np.where(table["mass"] > 0, 7, -1)), TABLE),
        (Homework(lambda rows: [7 if row[0] > 0 else -1 for row in rows]), TABLE),
    ]:
        chart = drawn(model, points, pd.Series(y)).charts[0]
        assert (chart.x.title, chart.y.title) == ("mass", "length")
    for model in (named, SVM().fit(TABLE, y)):
        with pytest.raises(ValueError, match="order"):
            drawn(model, TABLE[["length", "mass"]], y)


def test_scores_shade_only_where_they_agree_with_predict(drawn, monkeypatch):
    monkeypatch.setattr(fits, "SHADING_CELLS", 20_000)  # so that the tint is coarser than the picture
    model = LogisticRegression().fit(X, X[:, 0] > 0)
    spots, _, strength = regions_of(drawn(model, X, X[:, 0] > 0))
    assert strength == pytest.approx(np.abs(2 * model.predict_proba(spots)[:, 1] - 1), abs=0.1)

    homework = Homework(model.predict)
    data = LabelledPoints.of(X, X[:, 0] > 0)
    homework.predict_proba = lambda X: model.predict_proba(X)[:, ::-1]
    assert CallersPredictor(homework, X, data).score_method == ""
    homework.decision_function = model.decision_function
    assert CallersPredictor(homework, X, data).score_method == "decision_function"


def test_a_slow_model_is_traced_with_a_warning(drawn, monkeypatch):
    monkeypatch.setattr(fits, "PATIENCE", 0.0)
    model = Homework(lambda X: time.sleep(len(X) * 1e-5) or np.where(X[:, 0] > X[:, 1], 7, -1))
    with pytest.warns(UserWarning, match="too slow"):
        spots, class_ids, _ = regions_of(drawn(model, X, y))
    assert np.array_equal(class_ids, spots[:, 0] > spots[:, 1])


def test_the_exports_options_apply(drawn):
    model = SVM("linear").fit(X, y)
    options = {"title": "T", "caption": "C", "x_name": "across", "show": ["slack"], "hide": "accuracy"}
    content = drawn(model, TABLE, y, legend=False, positive=-1, **options)
    chart = content.charts[0]
    assert (content.title, content.text, chart.x.title, chart.y.title) == ("T", [("C",)], "across", "length")
    assert layer(content, "slack") and not content.legend and not chart.note
    assert not any(isinstance(mark, Regions) for mark in drawn(model, X, y, style="exam").charts[0].marks)


def test_a_figure_saves_in_three_formats_and_leaves_the_model_alone(tmp_path):
    model = SVC().fit(X, y)
    before = pickle.dumps(model)
    plotted = boundary_lab.plot(model, X.tolist(), y.tolist(), size=SMALL)
    assert pickle.dumps(model) == before
    for name in ("a.png", "a.svg", "a.PDF"):
        plotted.save(str(tmp_path / name))
    assert (tmp_path / "a.png").read_bytes() == plotted._repr_png_()
    assert Image.open(tmp_path / "a.png").size == SMALL
    assert ElementTree.parse(tmp_path / "a.svg").getroot().tag.endswith("svg")
    assert (tmp_path / "a.PDF").read_bytes().startswith(b"%PDF")
    with pytest.raises(ValueError, match=r"\.png"):
        plotted.save(tmp_path / "a.jpg")


def test_bad_input_is_refused_by_its_cause():
    fitted = SVM().fit(X, y)
    for model, options, cause in [
        (SVM(), {}, "not fitted"),
        (SVC(), {}, "not fitted"),
        (SVM().fit(np.hstack([X, X]), y), {}, "fitted on 4"),
        (SVM().fit(X, THREE), {}, "int and str"),
        (Homework(lambda X: [7]), {}, "one label for each"),
        (Homework(lambda X: np.where(np.abs(X[:, 0]) < 2.5, 7, 0)), {}, "predict gave 0"),
        (fitted, {"axes": ("mass", 1)}, "no column 'mass'"),
        (fitted, {"axes": (1, -1)}, "two different columns"),
        (fitted, {"size": "huge"}, "huge"),
        (fitted, {"show": "slak"}, "slak"),
    ]:
        with pytest.raises(ValueError, match=cause):
            boundary_lab.plot(model, X, y, **options)
    with pytest.raises(TypeError, match="fitted classifier"):
        boundary_lab.plot(SVM, X, y)


def test_it_needs_no_display_and_leaves_qt_and_the_students_modules_alone(tmp_path, monkeypatch):
    add_namesakes(tmp_path)
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    source = """
        import sys
        import algorithms as first
        import boundary_lab
        from boundary_lab.sklearn import SVC
        X, y = [[0, 0], [1, 1], [0, 1]], [0, 1, 1]
        boundary_lab.plot(SVC().fit(X, y), X, y, size=(200, 200)).save("ours.png")
        assert "PySide6" not in sys.modules
        import algorithms, playground
        assert algorithms is first
        from PySide6.QtWidgets import QApplication
        print(algorithms.OWNER, playground.OWNER, QApplication(["", "-platform", "minimal"]).platformName())
    """
    assert run_script(tmp_path, source).split() == ["student", "student", "minimal"]
    assert Image.open(tmp_path / "ours.png").size == (200, 200)


@pytest.mark.parametrize(("far", "named"), [(2, {"a", "b", "c"}), (90, {"a", "b"})])
def test_a_class_without_points_is_in_the_legend_where_its_region_shows(drawn, far, named):
    points, labels = [[0, 0], [0, 4], [6, 0], [6, 4], [3, far]], list("aabbc")
    content = drawn(KNN(1).fit(points, labels), points[:4], labels[:4])
    assert {getattr(mark, "legend", "") for mark in content.legend} & set(labels) == named
