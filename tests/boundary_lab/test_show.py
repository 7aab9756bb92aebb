import json
import os
import signal
import sys
import time
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline

import boundary_lab
from algorithms import KNN, SVM, DecisionTree, RandomForest, textbook
from boundary_lab import sklearn as estimators
from boundary_lab.child.window import connect, requested_document
from boundary_lab.inputs import LabelledPoints
from boundary_lab.models import model_to_show
from boundary_lab.protocol import Channel
from boundary_lab.showing import WindowHandle
from playground.engine.fitting import attempt
from tests.boundary_lab.scripts import add_namesakes, run_python, run_script
from tests.driver import wait_until

X = np.random.default_rng(0).normal(size=(40, 2)) + np.array([0, 3])
y = np.where(X[:, 0] * (X[:, 1] - 3) > 0, 7, -1)


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))


def request_for(X, y, model=None):
    data = None if X is None else LabelledPoints.of(X, y)
    return {"data": data and data.encoded(), "model": model and model_to_show(model, data and data.points)}


def document_for(X, y, model=None):
    with requested_document(request_for(X, y, model)) as document:
        return document


def test_the_points_come_back_exactly_before_and_after_closing():
    window = boundary_lab.show(pd.DataFrame(X, columns=["a", "b"]), y.astype(np.int16), SVM(C=3))
    try:
        assert not window.wait(0.05)
        before = window.points()
    finally:
        window.close()
    assert window.wait() and not window.is_open
    window.close()
    for points, labels in (before, window.points()):
        assert np.array_equal(points, X) and np.array_equal(labels, y) and labels.dtype == np.int16


def test_points_drawn_with_the_mouse_reach_the_caller(launch):
    app = launch(document_for(X, y)).settle()
    (from_caller, to_window), (from_window, to_caller) = os.pipe(), os.pipe()
    connect(Channel(os.fdopen(from_caller, "rb"), os.fdopen(to_caller, "wb")), app.window)
    with os.fdopen(from_window, "rb") as pipe:
        process = SimpleNamespace(receive=Channel(pipe, None).receive, finish=lambda: None)
        window = WindowHandle(process, LabelledPoints.of(X, y).labels, process.receive())
        app.click(app.spot((-1.9, 4.9)))
        wait_until(lambda: len(window.points()[0]) == 41)
        points, labels = window.points()
        assert points[-1] == pytest.approx((-1.9, 4.9), abs=0.05) and labels.tolist() == [*y, -1]
        process.receive = lambda: None
        app.key("Ctrl+Z")
        wait_until(lambda: not window.is_open)
        assert np.array_equal(window.points()[0], X)
    os.close(to_window)


@pytest.mark.parametrize(
    ("given", "names", "expected"),
    [
        ([7, -1], ["-1", "7", "C"], [-1, 7, 8]),
        ([7, -1], ["-1", "20", "C"], [-1, 20, 21]),
        ([7, -1], ["7", "-1"], [7, -1]),
        ([7, -1], ["A", "B"], [0, 1]),
        ([7, -1], ["cat", "7"], ["cat", "7"]),
        ([7, -1], ["07", "7"], ["07", "7"]),
        (np.uint8([0, 255]), ["0", "255", "C"], ["0", "255", "C"]),
        ([0.5, 1.0], ["0.5", "1.0", "C"], [0.5, 1.0, 2.0]),
        ([True, False], ["False", "True"], [False, True]),
        ([True, False], ["False", "True", "C"], ["False", "True", "C"]),
        (["1", "2"], ["1", "2", "a long name"], ["1", "2", "a long name"]),
        (pd.Series(["b", "a"], dtype="category"), ["a", "b", "C"], ["a", "b", "C"]),
        (None, ["A", "B"], ["A", "B"]),
    ],
)
def test_labels_keep_their_type_where_it_can_hold_them(given, names, expected):
    labels = LabelledPoints.of(X[:2], given).labels.labels_of(np.arange(len(names)), dict(enumerate(names)))
    assert [(type(label), label) for label in labels.tolist()] == [(type(item), item) for item in expected]


@pytest.mark.parametrize(
    "model",
    [
        SVM(C=np.float64(30), gamma=2),
        SVM("poly", degree=2, coef0=0.5),
        DecisionTree("entropy", 2),
        RandomForest(5, max_samples=0.5, random_state=3),
        KNN(1, "minkowski", np.inf),
        estimators.SVC(C=5),
        estimators.DecisionTreeClassifier(criterion="log_loss", min_samples_leaf=0.2),
        estimators.RandomForestClassifier(5, max_features=None, random_state=2),
        estimators.KNeighborsClassifier(3, p=1),
    ],
)
def test_the_window_fits_the_same_model_as_the_caller_would(model):
    queries = np.random.default_rng(1).normal(size=(2000, 2)) + np.array([0, 3])
    unfitted = document_for(X, y, model)
    expected = model.fit(X, y).predict(queries)
    for document in (unfitted, document_for(X, y, model)):
        assert np.array_equal(np.array([-1, 7])[attempt(document.spec()).fit.predict(queries)], expected)


@pytest.mark.parametrize(
    "model",
    [
        textbook.KNN(n_neighbors=1),
        textbook.DecisionTree,
        LogisticRegression(C=0.01, fit_intercept=False),
        MLPClassifier((3, 2), solver="lbfgs", max_iter=2000, random_state=1),
    ],
)
def test_any_other_class_is_loaded_with_its_arguments(model):
    queries = np.random.default_rng(1).normal(size=(200, 2)) + np.array([0, 3])
    with requested_document(request_for(X, y, model)) as document:
        class_ids = attempt(document.spec()).fit.predict(queries)
    fitted = (model() if isinstance(model, type) else model).fit(X, y)
    assert np.array_equal(np.array([-1, 7])[class_ids], fitted.predict(queries))


HOMEWORK = """
import pathlib
import boundary_lab
class Threshold:
    def __init__(self, at=0.0):
        self.at = at
    def fit(self, X, y):
        pathlib.Path(f"fitted at {self.at}").touch()
    def predict(self, X):
        return [int(x > self.at) for x, _ in X]
def main():
    window = boundary_lab.show([[0, 0], [1, 1]], [0, 1], Threshold(0.237))
    for _ in range(600):
        if pathlib.Path("fitted at 0.237").exists() or window.wait(0.1):
            break
    window.close()
"""


def test_a_script_shows_its_own_class_beside_namesakes(tmp_path):
    add_namesakes(tmp_path)
    run_script(tmp_path, HOMEWORK + "if __name__ == '__main__': main()")
    assert (tmp_path / "fitted at 0.237").exists()


def test_a_script_without_a_main_guard_opens_no_second_window(tmp_path):
    run_script(tmp_path, HOMEWORK + "open('runs', 'a').write('x')\nmain()")
    assert (tmp_path / "fitted at 0.237").exists() and (tmp_path / "runs").read_text() == "x"


def test_a_table_names_the_axes_and_nothing_is_required():
    dataset = document_for(pd.DataFrame(X, columns=["mass", "length"]), pd.Series(y, name="kind")).dataset
    assert (dataset.x_name, dataset.y_name, dataset.label_name) == ("mass", "length", "kind")
    assert document_for(pd.DataFrame(X), None).dataset.x_name == "x₁"
    assert document_for([], []).dataset.classes == {0: "A", 1: "B"}
    document = document_for(None, None, estimators.KNeighborsClassifier)
    assert len(document.dataset) and document.pane.params["metric"] == "euclidean"


def test_bad_input_is_refused_by_its_cause():
    class Local:
        fit = predict = print

    for arguments, cause in [
        ((np.ones((3, 4)), [0, 1, 2]), "two columns"),
        (([[0, 0], [1, np.nan]], [0, 1]), "row 1"),
        (([["a", "b"]], [0]), "numbers"),
        ((X, y[1:]), "one label for each of 40"),
        ((X[:2], ["a", np.nan]), "missing label"),
        ((X[:2], ["a", pd.NA]), "missing label"),
        ((X[:2], ["a", 1]), "int and str"),
        ((None, y), "without X"),
        ((X, y, Local), "top level of a file"),
        ((X, y, make_pipeline(LogisticRegression())), "steps"),
        ((X, np.arange(40)), "40 classes"),
        ((X, y, "svn"), "svn"),
    ]:
        with pytest.raises(ValueError, match=cause):
            boundary_lab.show(*arguments)
    with pytest.raises(TypeError, match="fit and predict"):
        boundary_lab.show(X, y, 3)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_no_display_is_an_error_in_the_caller(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(RuntimeError, match="no display"):
        boundary_lab.show()


def test_the_callers_process_is_left_as_it_was_beside_namesakes(tmp_path):
    add_namesakes(tmp_path)
    source = """
        import gc, os, signal, sys
        def state():
            handlers = [signal.getsignal(number) for number in signal.valid_signals()]
            collector = gc.isenabled(), gc.get_freeze_count(), gc.get_threshold()
            return dict(os.environ), sys.getswitchinterval(), handlers, collector, list(sys.path)
        before = state()
        import boundary_lab
        assert "numpy" not in sys.modules
        window = boundary_lab.show([[0, 0], [1, 1]], ["a", "b"], "tree")
        window.close()
        assert state() == before
        assert not {"PySide6", "algorithms", "playground"} & sys.modules.keys()
        import algorithms, playground
        print(algorithms.OWNER, playground.OWNER, *window.points()[1])
    """
    assert run_script(tmp_path, source).split() == ["student", "student", "a", "b"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_window_outlives_its_script(tmp_path):
    pid = int(run_script(tmp_path, "import boundary_lab; print(boundary_lab.show()._process._process.pid)"))
    try:
        time.sleep(1)
        with open(f"/proc/{pid}/stat") as status:  # noqa: PTH123
            assert status.read().rpartition(")")[2].split()[0] != "Z"
    finally:
        os.kill(pid, signal.SIGKILL)


def test_the_command_runs_as_a_module_beside_namesakes(tmp_path):
    add_namesakes(tmp_path)
    (tmp_path / "numpy.py").write_text("raise SystemExit('the wrong numpy')")
    report = json.loads(run_python(tmp_path, "-m", "boundary_lab", "--model", "tree", "--report"))
    assert report["model"] == "tree"


@pytest.mark.slow
def test_a_class_from_a_notebooks_cell_is_shown(tmp_path):
    (tmp_path / "helper.py").write_text("def side(X, at): return (X[:, 0] > at).astype(int)")
    cells = [
        "from helper import side\nopen('runs', 'a').write('x')",
        "class Cut:\n    def __init__(self, at=0.0): self.at = at\n    def fit(self, X, y): pass\n"
        "    def predict(self, X): return side(X, self.at)",
        "from boundary_lab.child.window import requested_document\n"
        "from boundary_lab.models import model_to_show\nfrom playground.engine.fitting import attempt\n"
        "with requested_document({'data': None, 'model': model_to_show(Cut(9.0), None)}) as document:\n"
        "    print(attempt(document.spec()).fit.predict(numpy.array([[8.0, 0], [10, 0]])))",
        "import boundary_lab\nboundary_lab.show(model=Cut).close()",
    ]
    script = f"""
        from IPython.core.interactiveshell import InteractiveShell
        for cell in {["import numpy", *cells]!r}:
            InteractiveShell.instance().run_cell(cell, store_history=True).raise_error()
    """
    assert "[0 1]" in run_script(tmp_path, script, IPYTHONDIR=str(tmp_path))
    assert (tmp_path / "runs").read_text() == "x"
