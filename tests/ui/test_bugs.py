"""A bug is shown as a bug, is logged, and costs the user nothing."""

import subprocess
import sys
import threading

import pytest
from PySide6.QtWidgets import QApplication, QMessageBox

from algorithms import SVM
from algorithms.control import checkpoint
from playground.cli import main
from playground.models import ADAPTERS
from tests.driver import wait_until
from tests.planted import PlantedBug, fail, leave
from tests.samples import ROOT


def logged(caplog):
    return [
        record for record in caplog.records if record.exc_info and isinstance(record.exc_info[1], PlantedBug)
    ]


@pytest.mark.parametrize("where", ["train", "evaluate"])
def test_a_value_error_in_a_model_is_a_bug_with_details_to_copy(app, monkeypatch, caplog, where):
    with monkeypatch.context() as patch:
        patch.setattr(type(ADAPTERS["svm"]), where, fail)
        app.click(app.spot((-1.2, -1.0)))
        assert "bug" in app.settle().message and "broadcast" not in app.message and logged(caplog)
        app.push("Copy details")
    assert "Traceback" in QApplication.clipboard().text() and "broadcast" in QApplication.clipboard().text()
    app.click(app.spot((-1.2, -0.8)))
    assert app.settle().dataset.is_drawn.sum() == 2 and app.differs_from_fresh_fit() == 0


@pytest.mark.parametrize("view", ["validation", "variance"])
def test_a_value_error_in_a_refit_is_not_swallowed(app, monkeypatch, caplog, view):
    monkeypatch.setattr("playground.core.fit.Fit.again", fail)
    assert "bug" in app.open_view(view).message and logged(caplog)


def test_a_bug_in_one_widget_leaves_the_others_up_to_date(app, caplog):
    app.store.watch(lambda: app.dataset.is_drawn.any() and fail(), lambda _: None)
    app.click(app.spot((-1.2, -1.0)))
    assert "bug" in app.settle().message and logged(caplog) and app.differs_from_fresh_fit() == 0


def test_a_lane_survives_any_exception(app):
    queue, results = app.store.workers.queue(keeps_all=True), []
    queue.run(leave, results.append)
    queue.run(lambda: "alive", results.append)
    assert "bug" in app.settle().message and results == ["alive"]


def test_an_unknown_command_is_a_bug(app):
    with pytest.raises(KeyError, match="such"):
        app.store.request("no.such")


def test_the_window_starts_each_fit_from_the_last(app, monkeypatch):
    starts, fit, last = [], SVM.fit, app.store.current_fit.model
    monkeypatch.setattr(
        SVM,
        "fit",
        lambda *rest, warm_start=None: starts.append(warm_start) or fit(*rest, warm_start=warm_start),
    )
    app.click(app.spot((-1.2, -1.0)))
    assert app.settle() and starts[0] is last


def test_the_command_calls_a_bug_a_bug(monkeypatch, capsys, caplog):
    monkeypatch.setattr(SVM, "fit", fail)
    assert main(["--report"]) == 1 and "bug" in capsys.readouterr().err and logged(caplog)


def test_a_bug_that_the_window_survives_still_fails_the_test_that_met_it(tmp_path):
    (tmp_path / "test_it.py").write_text(
        "import numpy as np\n"
        "def test_drag(app, monkeypatch):\n"
        "    monkeypatch.setattr(type(app.store.adapter), 'evaluate', lambda *_: np.ones(2) + np.ones(3))\n"
        "    app.click(app.spot((-1.2, -1.0)))\n"
        "    app.settle()\n"
    )
    command = [sys.executable, "-m", "pytest", "-q", "-c", "pyproject.toml", "-p", "tests.conftest", tmp_path]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 1 and "could not be broadcast" in run.stdout


@pytest.fixture
def endless(app, monkeypatch):
    """The SVM's fits last until they are cancelled."""

    def fit(*_, **__):
        while not threading.Event().wait(0.002):
            checkpoint()

    monkeypatch.setattr(SVM, "fit", fit)
    app.type(app.control("C").box, "3")
    app.store.work.saved = app.document
    return app


def test_copying_a_figure_during_a_slow_fit_can_be_cancelled(endless):
    endless.key("Ctrl+Shift+C")
    endless.push("Cancel", endless.workspace.banner)
    endless.pane.cancel()
    assert endless.settle().message == "Cancelled."


def test_quitting_does_not_wait_for_a_copy_and_asks_about_a_file(endless, tmp_path):
    endless.key("Ctrl+Shift+C")
    endless.window.commands.tasks.export(tmp_path / "figure.png", lambda: None)
    endless.window.close()
    endless.push("Quit without it", endless.dialog(QMessageBox))
    wait_until(lambda: not endless.window.isVisible())
    assert not any(thread.name.endswith("(_serve)") for thread in threading.enumerate())


def test_a_script_that_may_run_long_says_so(app):
    app.type(app.control("C").box, "1e6")
    app.command("export.python")
    warning = app.store.adapter.script(app.settle().store.current_fit).warning
    assert warning and warning in app.message
