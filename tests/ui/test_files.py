import os
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtWidgets import QApplication, QMessageBox

from playground.cli import main
from playground.engine.documents import with_named_data
from playground.files import saved
from playground.tables.guessing import guess_columns
from playground.tables.importing import import_table
from playground.tables.reading import read_table
from playground.ui.dialogs.importing import ImportDialog
from tests.documents import generated
from tests.driver import LEFT, PLAIN, wait_until
from tests.samples import ROOT, public_file

PLAIN_TABLE = "x,y,label\n0.5,0.1,a\n1.5,0.2,a\n2.5,1.3,b\n3.5,1.4,b\n"
WIDE_TABLE = (
    "id,kind,p,q,r\n1,a,0.1,5.5,9.1\n2,a,0.2,5.1,8.2\n3,b,1.3,4.2,7.3\n4,b,1.4,4.4,6.4\n5,b,,4.1,6.6\n"
)


def open_file(app, path, content=None):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    app.key("Ctrl+O")
    app.choose_file(path)


def test_a_plain_file_opens_at_once_and_can_be_undone(app, tmp_path):
    before = app.document
    open_file(app, tmp_path / "plain.csv", PLAIN_TABLE)
    assert app.dataset.classes == {0: "a", 1: "b"} and app.store.current_fit.train_accuracy == 1
    app.key("Ctrl+Z")
    assert app.document == before


def test_the_mixture_data_opens_fitted(app):
    open_file(app, public_file("esl_mixture_train.csv"))
    app.type(app.control("gamma").box, "1")
    assert app.settle().workspace.scores.training.value.text() == "84%"


def test_a_wider_table_gets_a_dialog_with_the_guess_preselected(app, tmp_path):
    open_file(app, tmp_path / "wide.csv", WIDE_TABLE)
    dialog = app.dialog(ImportDialog)
    assert [box.currentText() for box in (dialog.x_column, dialog.y_column, dialog.label_column)] == [
        "p",
        "q",
        "kind",
    ]
    assert "line 6" in dialog.summary.text() and dialog.scatter.image is not None
    app.pick(dialog.y_column, "r")
    app.push("Import", dialog)
    assert app.dataset.points.tolist() == [[0.1, 9.1], [0.2, 8.2], [1.3, 7.3], [1.4, 6.4]]


def test_another_encoding_is_chosen_in_the_dialog(app, tmp_path):
    open_file(app, tmp_path / "old.csv", PLAIN_TABLE.replace("b\n", "é\n").encode("cp1252"))
    dialog = app.dialog(ImportDialog)
    assert "UTF-8" in dialog.problem.text().upper() and not dialog.confirm.isEnabled()
    app.pick(dialog.encoding, "windows-1252")
    app.push("Import", dialog)
    assert app.dataset.classes == {0: "a", 1: "é"}


@pytest.mark.parametrize("name", ["empty.csv", "cut.blab", "cut.lesson"])
def test_a_failed_open_says_why_and_changes_nothing(app, tmp_path, name):
    before = app.document
    open_file(app, tmp_path / name, "" if name.endswith("csv") else '{"format": "Bou')
    assert app.store.session.message.is_error and app.workspace.banner.error.isVisible()
    assert app.document == before


def test_pasting_and_dropping(app, tmp_path):
    QApplication.clipboard().setText(PLAIN_TABLE.replace(",", "\t"))
    app.key("Ctrl+V")
    assert len(app.settle().dataset) == 4
    app.store.work.saved = app.document
    (tmp_path / "more.csv").write_text(PLAIN_TABLE + "4.5,2.5,b\n")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path / "more.csv")])
    spot, rest = app.on(app.pane.plot), (Qt.DropAction.CopyAction, data, LEFT, PLAIN)
    for event in (QDragEnterEvent(spot, *rest), QDropEvent(QPointF(spot), *rest)):
        QApplication.sendEvent(app.window.windowHandle(), event)
    assert len(app.settle().dataset) == 5


def test_saving_the_modified_mark_and_recent_files(app, tmp_path):
    app.click(app.spot((-1.2, -1.0)))
    assert app.window.isWindowModified()
    app.key("Ctrl+S")
    app.choose_file(tmp_path / "run 1.5")
    assert not app.window.isWindowModified() and app.window.windowTitle().startswith("run 1.5.blab")
    work = saved.encode_document(app.document)
    app.key("Ctrl+N")
    assert len(app.dataset) == 0
    recent = app.window.commands.menus["file.recent"]
    recent.aboutToShow.emit()
    recent.actions()[0].trigger()
    assert saved.encode_document(app.settle().document) == work


def test_closing_asks_and_a_failed_save_keeps_the_window(app, tmp_path):
    app.click(app.spot((-1.2, -1.0)))
    app.window.close()
    app.push("Cancel", app.dialog(QMessageBox))
    app.store.work.path = tmp_path / "gone" / "work.blab"
    app.window.close()
    app.push("Save", app.dialog(QMessageBox))
    assert "no folder" in app.settle().message and app.window.isVisible()
    (tmp_path / "gone").mkdir()
    app.window.close()
    app.push("Save", app.dialog(QMessageBox))
    wait_until(lambda: not app.window.isVisible())
    assert len(saved.load_document(tmp_path / "gone" / "work.blab").dataset) == len(app.dataset)


def test_saving_over_another_windows_save_asks_first(launch, tmp_path):
    path = tmp_path / "shared.blab"
    saved.save_document(generated(), path)
    app = launch(saved.load_document(path), path=path).settle()
    saved.save_document(generated(size=12), path)
    os.utime(path, ns=(1, 1))
    app.key("Ctrl+S")
    assert "changed" in app.dialog(QMessageBox).text() and len(saved.load_document(path).dataset) == 12


KILLED = """
import os, sys
from pathlib import Path
from playground.render.startup import start_with_display
start_with_display()
from tests.documents import generated
from tests.driver import Driver, wait_until
app = Driver(generated(size=20), Path(sys.argv[1])).settle()
app.click(app.spot((0.5, 0.9)))
wait_until(lambda: list(Path(sys.argv[1]).glob("unsaved/*.blab")))
os._exit(9)
"""


def test_work_is_offered_after_a_kill_but_never_a_living_windows(launch, tmp_path):
    living = launch().settle()
    living.click(living.spot((-1.2, -1.0)))
    folder = tmp_path / "home" / "unsaved"
    assert subprocess.run([sys.executable, "-c", KILLED, folder.parent], cwd=ROOT).returncode == 9
    wait_until(lambda: len(list(folder.glob("*.blab"))) == 2)
    app = launch().settle()
    app.window.recovery.offer()
    app.push("Restore", app.dialog(QMessageBox))
    assert len(app.settle().dataset) == 21 and app.window.isWindowModified()
    app.window.recovery.offer()
    assert not any(box.isVisible() for box in app.window.findChildren(QMessageBox))
    app.window.close_without_asking()
    (kept,) = folder.glob("*.blab")
    assert len(saved.load_document(kept).dataset) == len(living.dataset)


def test_the_dialog_and_the_command_export_the_same_figure(launch, tmp_path):
    saved.save_document(generated(model="tree"), tmp_path / "work.blab")
    app = launch(saved.load_document(tmp_path / "work.blab"), path=tmp_path / "work.blab").settle()
    app.key("Ctrl+E")
    dialog = app.dialog()
    app.pick(dialog.preset, "Paper column")
    app.push("Dark background", dialog)
    assert app.settle() and dialog.preview.image.pixelColor(1, 1).lightness() < 50
    app.push("Save…", dialog)
    app.choose_file(tmp_path / "dialog.png")
    assert (
        main(
            [
                str(tmp_path / "work.blab"),
                "--export",
                str(tmp_path / "command.png"),
                "--size",
                "column",
                "--dark",
            ]
        )
        == 0
    )
    assert QImage(tmp_path / "dialog.png") == QImage(tmp_path / "command.png")
    assert QImage(tmp_path / "dialog.png").width() == 1050


def test_a_script_copied_during_a_fit_frames_the_new_points(app, monkeypatch):
    monkeypatch.setattr(app.pane.trainer, "resume", lambda: None)
    app.store.edit("Iris", lambda document: with_named_data(document, "iris"))
    app.command("export.python")
    assert app.settle() and str(tuple(map(float, app.document.limits.box))) in QApplication.clipboard().text()


def test_the_clipboard_and_point_exports(app, tmp_path):
    app.key("Ctrl+Shift+C")
    assert app.settle() and QApplication.clipboard().image().width() == 1920
    app.command("export.python")
    assert app.settle() and "SVC(" in QApplication.clipboard().text()
    assert str(tuple(map(float, app.pane.plot.place.box))) in QApplication.clipboard().text()
    for command, name in (("export.predictions", "p.csv"), ("export.libsvm", "p.libsvm")):
        app.command(command)
        app.choose_file(tmp_path / name)
        table = read_table(tmp_path / name)
        back = import_table(table, guess_columns(table).columns).dataset
        assert np.array_equal(back.points, app.dataset.points) and np.array_equal(
            back.labels, app.dataset.labels
        )
    assert "1 = “A”" in app.message
