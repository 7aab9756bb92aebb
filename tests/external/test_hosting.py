"""The user's code in its own process, without the window."""

import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
from sklearn.svm import SVC

from playground.cli import main
from playground.core.adapter import VisibleLayers
from playground.core.content import ViewContent
from playground.core.errors import ModelError
from playground.core.geometry import Grid
from playground.core.marks import Lines
from playground.engine.documents import comparing_values, with_setting, with_standardize
from playground.engine.figures import empty_figure, pane_marks
from playground.engine.fitting import attempt
from playground.engine.picture import picture_of
from playground.engine.viewport import Viewport
from playground.engine.views import ViewRunner
from playground.external import checking, process
from playground.external.templates import TEMPLATES, TEXTBOOK
from playground.external.views import CHECK
from playground.files.saved import save_document
from playground.files.script import python_script
from playground.ui.widgets.content_widget import spoken
from tests.documents import fit_of, generated, of_points
from tests.external.homework import KNN, PERCEPTRON, SKIPS_THE_NEAREST, SLOW_PREDICT, model
from tests.samples import grid_points

MAIN = str(Path(__file__).parents[2] / "main.py")


def failure(adapter):
    """From fitting or from predicting."""
    outcome = attempt(generated(model=adapter.name).spec())
    if outcome.fit is None:
        return outcome.notice, outcome.traceback
    with pytest.raises(ModelError) as caught:
        outcome.fit.predict(outcome.fit.points)
    return str(caught.value), caught.value.traceback


def test_sloppy_code_is_drawn_exactly_and_every_view_answers(load):
    adapter = load(KNN)
    document = with_standardize(generated("multiclass", 30, adapter.name, k=1), True)
    fit, viewport = fit_of(document), Viewport(document.limits.box, 50, 40)
    grid = viewport.grid(fit)
    *_, field = adapter.refinements(fit, grid)
    expected = fit_of(document.with_model("knn").with_params({"n_neighbors": 1}))
    assert np.array_equal(
        fit.class_ids[field.winners].ravel(), expected.predict(grid_points(grid.xs, grid.ys))
    )
    assert adapter.defaults() == {"k": 3, "loud": False, "note": "plain"}
    assert adapter.runner.printed == "学习 30 True\n"
    document = document.with_options("validation", {"scoring": "folds"})
    for view in adapter.views:
        *_, content = ViewRunner().contents(view, document, fit, document.limits.box, (380, 560))
        assert content.text and (content.charts or view.name in ("answer", "misses")), view.name


def test_a_picture_that_is_not_exact_says_so(load):
    document = generated(model=load(model(predict="import time; time.sleep(0.1); return X[:, 0] > 0")).name)
    picture = picture_of(
        fit_of(document), Viewport(document.limits.box, 300, 300), VisibleLayers(frozenset()), True
    )
    assert [mark.text for mark in picture.caveat] == ["Coarse"]


@pytest.mark.parametrize("template", TEMPLATES, ids=lambda template: template.path.stem)
def test_every_template_learns(load, template):
    adapter = load(at=template.path)
    assert fit_of(generated("separable", 30, adapter.name)).train_accuracy > 0.9
    for param in adapter.params:
        assert param.parse(param.default) == param.default


def test_an_installed_model_takes_typed_arguments(load):
    document = generated(model=load(at="sklearn.svm:SVC").name)
    for name, text in {"C": "30", "kernel": "sigmoid", "gamma": "0.2", "shrinking": "false"}.items():
        document = with_setting(document, name, text)
    fit = fit_of(document)
    expected = SVC(C=30, kernel="sigmoid", gamma=0.2, shrinking=False).fit(fit.X, fit.y)
    assert np.allclose(fit.model.answers(fit.X, True)[2][:, 1], expected.decision_function(fit.X))


def test_a_perceptron_gets_signs_and_its_script_agrees(load, tmp_path):
    points = [[-2, -1], [-1, -2], [2, 1], [1, 3]]
    document = of_points(points, [1, 1, 2, 2], model=load(PERCEPTRON).name)
    fit = fit_of(with_standardize(document, True))
    assert fit.model.labels == [-1, 1] and fit.predictions.tolist() == [1, 1, 2, 2]
    (tmp_path / "fit.py").write_text(python_script(fit, document.limits.box), encoding="utf-8")
    run = subprocess.run([sys.executable, tmp_path / "fit.py"], capture_output=True, text=True, check=True)
    assert run.stdout == "training accuracy: 1.0\n"


def test_labels_count_from_zero_whatever_the_slots(load):
    adapter = load(model(fit="print(sorted(set(y.tolist())))"))
    assert fit_of(of_points([[-1, 0], [1, 0]], [1, 4], model=adapter.name)).predictions.tolist() == [1, 4]
    adapter.runner.close()
    adapter.runner.join()
    assert adapter.runner.printed == "[0, 1]\n"


@pytest.mark.parametrize(("sign", "method"), [("", "decision_function"), ("-", "")])
def test_scores_shade_only_if_they_agree(load, sign, method):
    more = f"    def decision_function(self, X): return {sign}X[:, 0]\n    def predict_proba(self, X): pass"
    fit = fit_of(generated(model=load(model(more=more)).name))
    assert fit.model.answers(fit.X, True)[1] == method


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (model(fit="1 / 0"), "homework0.py, line 5: ZeroDivisionError"),
        (model(predict="return np.zeros(3) + np.zeros(4)"), "line 7: ValueError"),
        (model(fit="if"), "line 5: SyntaxError"),
        (model(fit="print(1，2)"), "plain English punctuation"),
        (model(fit="input()"), "line 5: EOFError"),
        (model(fit="sys.exit(3)"), "line 5: the code called sys.exit"),
        (model(predict="sys.exit()"), "line 7: the code called sys.exit, so it gave no answer."),
        ("import sys; sys.exit()", "__main__"),
        (model(fit="os._exit(7)"), "crashed, with exit code 7"),
        (model(fit="os.abort()"), "its process crashed"),
        (model(predict="pass"), "predict returned None"),
        (model(predict="return X"), "wrong shape, (60, 2)"),
        (model(predict="return 1"), "wrong shape, int"),
        (model(predict="return ['cat'] * len(X)"), "the label 'cat', but the labels given to fit were 0, 1"),
        (model(predict="return [-1] * len(X)"), "LABELS = (-1, 1)"),
        ("x = 1", "no class with both fit and predict"),
        (model() + model().replace("Model", "Other"), "It has Model, Other"),
        (model(more="    def __init__(self, width): pass"), "no default for width"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_failure_is_the_users_own_and_is_explained(load, code, words):
    text, traceback = failure(load(code))
    assert words in text and "playground" not in traceback


def test_a_file_saved_as_gbk_is_told_to_be_utf_8(load, folder):
    (path := folder / "gbk.py").write_text(model(fit="print('开始训练')"), encoding="gbk")
    assert "Save it as UTF-8" in failure(load(at=path))[0]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("while True: pass", "line 5: stopped at the time limit of 1 s"),
        ("10 ** 10 ** 9", "stopped at the time limit"),  # never lets another thread run
    ],
)
def test_an_endless_loop_is_stopped(load, line, words):
    adapter = load(model(fit=line))
    adapter.runner.time_limit = 1
    assert words in failure(adapter)[0]


def test_runaway_memory_is_stopped(load, monkeypatch):
    monkeypatch.setattr(process, "MEMORY_LIMIT", 200_000_000)
    adapter = load(model(fit="kept = [np.ones(100_000) for _ in range(600)]; import time; time.sleep(20)"))
    assert "more than 0.2 GB of memory" in failure(adapter)[0]


def test_a_growing_list_is_stopped_for_its_memory_before_the_time_limit(load, monkeypatch):
    monkeypatch.setattr(process, "MEMORY_LIMIT", 200_000_000)
    adapter = load(model(fit="kept = [[0] * 10_000 for _ in iter(int, 1)]"))
    assert "stopped, because it took more than 0.2 GB" in failure(adapter)[0]


def test_an_earlier_fit_survives_a_crash(load):
    fit = fit_of(generated(model=load(model(fit="len(X) == 2 and os._exit(1)")).name))
    with pytest.raises(ModelError, match="crashed"):
        fit.again(np.array([fit.y.argmin(), fit.y.argmax()]))
    assert fit.predict(np.array([[-1.0, 0], [1, 0]])).tolist() == [0, 1]


def test_a_killed_app_leaves_no_orphan(folder):
    (folder / "loop.py").write_text(model(fit="open('started', 'w').close(); sum(1 for _ in iter(int, 1))"))
    app = subprocess.Popen([sys.executable, MAIN, "loop.py", "--report", "--timeout", "300"], cwd=folder)
    while not (folder / "started").exists():
        assert app.poll() is None
        time.sleep(0.05)
    hosts = psutil.Process(app.pid).children(recursive=True)
    app.kill()
    app.wait()
    _, alive = psutil.wait_procs(hosts, 3)
    assert hosts and all(host.status() == psutil.STATUS_ZOMBIE for host in alive)


def test_a_frozen_app_is_its_own_host(load, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "frozen", True, raising=False)
        program, *arguments = process.host_command()
    monkeypatch.setattr(process, "host_command", lambda: [program, MAIN, *arguments])
    assert fit_of(generated(model=load(KNN).name, k=1)).train_accuracy == 1


def test_ties_are_no_disagreement(load):
    """This KNN gives an even vote to the last class, and ours to the first."""
    document = generated(size=20, model=load(KNN.replace("set(own)", "[1, 0]")).name, k=2)
    fit, grid = fit_of(document), Grid(document.limits.box, 60, 60)
    ours = checking.ReferencePredictions.of(checking.Counterpart("knn").fit_like(fit), grid)
    winners = fit.model.predict_grid(*fit.axes(grid))
    assert np.array_equal(winners != ours.winners, ours.tied) and ours.tied.any()
    assert ours.agreement(winners) == 1


def test_splits_of_equal_gain_are_ties(load):
    document = of_points([[0, 0], [1, 1]], [0, 1], model=load(at=TEXTBOOK / "decision_tree.py").name)
    grid = Grid(document.limits.box, 2, 2)
    ours = checking.ReferencePredictions.of(checking.Counterpart("tree").fit_like(fit_of(document)), grid)
    assert ours.tied.tolist() == [[False, True], [True, False]]


@pytest.mark.parametrize(("code", "right"), [(KNN, True), (SKIPS_THE_NEAREST, False)], ids=["right", "wrong"])
def test_the_report_gives_the_agreement(folder, capsys, code, right):
    (folder / "knn.py").write_text(code, encoding="utf-8")
    assert (
        main(["--model", f"{folder / 'knn.py'}:MyKNN", "--set", "k=7", "--against", "knn", "--report"]) == 0
    )
    printed = capsys.readouterr()
    report = json.loads(printed.out)
    assert report["params"]["k"] == 7 and "学习" in printed.err
    assert report["agreement"] == 1 if right else 0.8 < report["agreement"] < 1


def test_the_report_names_our_settings_and_the_arguments_that_ours_lacks(folder, capsys):
    (path := folder / "knn.py").write_text(KNN.replace("k=3", "many=3").replace("= k", "= many"), "utf-8")
    command = [str(path), "--against", "knn", "--report"]
    assert main([*command, "--set", "ours.k=5"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["agreement"] < 1
    assert "Ours is KNN: k = 5" in err and "your arguments many" in err and "--set ours." in err
    assert main([*command, "--set", "ours.k=3"]) == 0
    assert json.loads(capsys.readouterr().out)["agreement"] == 1
    path.write_text(KNN, "utf-8")
    assert main([*command, "--set", "ours.k=3"]) == 1 and "your argument k" in capsys.readouterr().err


def test_an_unfinished_check_says_so(load):
    document = generated(size=20, model=load(model(predict=SLOW_PREDICT)).name)
    first, *_, last = ViewRunner().contents(
        CHECK, document, fit_of(document), document.limits.box, (300, 400)
    )
    assert "So far" in spoken(first) and "They agree on" in spoken(last)


@pytest.mark.parametrize(
    ("code", "coarse"), [(model(predict=SLOW_PREDICT), True), (model(), False)], ids="ab"
)
def test_a_coarse_figure_is_announced(qapp, folder, capsys, code, coarse):
    (folder / "mine.py").write_text(code)
    assert main([str(folder / "mine.py"), "--export", str(folder / "a.png"), "--size", "400x300"]) == 0
    assert ("The figure is coarse" in capsys.readouterr().err) == coarse


def test_nothing_covers_the_coarse_label(load):
    document = generated(size=20, model=load(model(predict=SLOW_PREDICT)).name)
    hatched = ViewContent(plane=[Lines([np.eye(2)], "danger")])
    marks = pane_marks(
        document, attempt(document.spec()), None, Viewport(document.limits.box, 200, 200), hatched
    )
    assert marks[-1].text.startswith("Coarse: ")


def test_the_values_compared_come_before_a_long_name(load):
    adapter = load(KNN)
    document = comparing_values(generated(size=20, model=adapter.name), adapter.param("k"))
    outcomes = [attempt(document.spec(index)) for index in range(3)]
    charts = empty_figure(document, outcomes, False).charts
    assert all(chart.title.startswith("k = ") and chart.note for chart in charts)


def test_only_the_model_flag_runs_a_saved_files_code(load, folder, capsys):
    adapter = load(model(more="    open('ran', 'w').close()"))
    save_document(generated(model=adapter.name), saved := folder / "work.blab")
    (folder / "ran").unlink()
    run = subprocess.run([sys.executable, MAIN, saved, "--report"], capture_output=True)
    assert run.returncode == 1 and b"homework0.py" in run.stderr and not (folder / "ran").exists()
    assert main([str(saved), "--model", adapter.name, "--report"]) == 0 and (folder / "ran").exists()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--against", "knn"], "needs a model of your own"),
        (["--set", "ours.k=3"], "needs --against"),
        (["absent.py"], "There is no file"),
        (["absent.py", "--timeout", "nan"], "The time limit must be a number"),
        (["absent.py", "--against", "x"], "--against takes one of"),
        (["--model", "no_such_package:Model"], "ModuleNotFoundError"),
    ],
)
def test_bad_flags_are_refused(capsys, flags, words):
    assert main([*flags, "--report"]) == 1 and words in capsys.readouterr().err
