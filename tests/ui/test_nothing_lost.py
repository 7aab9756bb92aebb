"""Text still being typed, points that a file holds, work in a lesson, and the copies against a crash."""

import threading
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication, QMessageBox

from playground.core.notes import Note
from playground.files import saved
from playground.lessons import lesson_file
from tests.documents import generated
from tests.driver import RIGHT, wait_until
from tests.ui.test_life_cycle import open_dialogs
from tests.ui.test_points_table import cell, panel, write

EMPTY = (-0.7, -0.7)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.blab"


@pytest.fixture
def app(launch, path):
    saved.save_document(generated(size=20), path)
    return launch(saved.load_document(path), path=path).settle()


def type_note(app):
    app.command("tool.note")
    app.click(app.on(app.pane.plot, 0.2, 0.15))
    write(app, "mine")
    return lambda document: "mine" in [note.text for note in document.notes]


def type_cell(app):
    app.key("Ctrl+T")
    app.double_click(cell(app.settle(), 0, 1))
    write(app, "77")
    return lambda document: document.dataset.points[0, 0] == 77


def type_point(app):
    app.key("Ctrl+T")
    write(app, "77 5")
    return lambda document: document.dataset.points[-1].tolist() == [77, 5]


def type_probe(app):
    app.key("Ctrl+T")
    app.tap(panel(app).probe)
    write(app, "77 5")
    return lambda document: document.probe == (77, 5)


def type_value(app):
    app.tap(app.control("C").box)
    app.key("Ctrl+A")
    write(app, "77")
    return lambda document: document.pane.params["C"] == 77


@pytest.mark.parametrize("typing", [type_note, type_cell, type_point, type_probe, type_value])
def test_what_is_being_typed_is_saved(app, path, typing):
    holds = typing(app)
    assert not holds(app.document)
    app.key("Ctrl+S")
    app.key("Ctrl+Q")
    wait_until(lambda: not app.window.isVisible())
    assert holds(saved.load_document(path))


@pytest.mark.parametrize("typing", [type_note, type_cell, type_point, type_value])
def test_closing_the_window_asks_about_what_is_being_typed(app, path, typing):
    holds = typing(app)
    assert not app.window.close()
    app.push("Save", app.dialog(QMessageBox))
    wait_until(lambda: not app.window.isVisible())
    assert holds(saved.load_document(path))


def test_an_export_and_a_copy_have_the_cell_that_is_being_typed(app, tmp_path):
    type_cell(app)
    app.command("export.csv")
    app.choose_file(tmp_path / "points.csv")
    assert (tmp_path / "points.csv").read_text().splitlines()[1].startswith("77")
    app.double_click(cell(app, 1, 1))
    write(app, "88.25")
    app.command("export.python")
    assert app.settle() and "88.25" in QApplication.clipboard().text()


def test_a_new_lesson_step_has_the_note_that_is_being_typed(app):
    app.command("lesson.write")
    holds = type_note(app)
    assert not holds(app.document)
    app.push("Add current scene as a step", app.window.lessons.editor)
    assert holds(app.store.draft.content.steps[0].scene)


def test_a_figure_has_the_width_that_is_being_typed(app):
    app.key("Ctrl+E")
    dialog = app.dialog()
    dialog.sides[0].setFocus()
    dialog.sides[0].selectAll()
    dialog.sides[0].lineEdit().insert("777")
    app.push("Copy", dialog)
    assert app.settle() and QApplication.clipboard().image().width() == 777


def test_the_crash_copy_has_the_note_and_leaves_its_box_open(app, tmp_path):
    holds = type_note(app)
    wait_until(lambda: not app.window.recovery.behind)
    (copy,) = tmp_path.glob("home/unsaved/*.blab")
    assert holds(saved.load_document(copy))
    write(app, " too\n")
    assert [note.text for note in app.document.notes] == ["mine too"]


def add_and_save(app):
    app.click(app.spot(EMPTY))
    app.key("Ctrl+S")
    assert len(app.settle().store.work.saved.dataset) == 21


@pytest.mark.parametrize("command", ["data.load.moons", "data.clear", "data.resample"])
def test_replaced_points_are_not_saved_over_the_file_unasked(app, path, command):
    add_and_save(app)
    before = path.read_bytes()
    app.command(command)
    app.settle().click(app.on(app.pane.plot, 0.9, 0.1))
    app.key("Ctrl+S")
    assert "would lose them" in app.dialog(QMessageBox).text() and path.read_bytes() == before
    app.push("Replace", app.dialog(QMessageBox))
    assert app.settle() and saved.load_document(path).dataset.points.tolist() == app.dataset.points.tolist()


def test_the_same_points_without_the_files_notes_are_asked_about(launch, path):
    saved.save_document(replace(generated(size=20), notes=(Note("text", (EMPTY,), "mine"),)), path)
    app = launch(saved.load_document(path), path=path).settle()
    app.command("data.load.moons")
    app.key("Ctrl+S")
    assert "would lose them" in app.dialog(QMessageBox).text()


def test_undoing_back_past_the_saved_data_set_is_asked_about(app):
    app.choose_data("Iris").key("Ctrl+S")
    app.push("Replace", app.dialog(QMessageBox))
    app.settle().key("Ctrl+Z")
    app.key("Ctrl+S")
    assert "would lose them" in app.dialog(QMessageBox).text()


def test_edits_by_hand_and_a_replacement_that_was_undone_are_saved_without_a_question(app, path):
    add_and_save(app)
    app.key("Ctrl+Z")
    app.key("Ctrl+S")
    assert not open_dialogs(app) and len(saved.load_document(path).dataset) == 20
    app.command("data.load.iris")
    app.key("Ctrl+Z")
    app.settle().click(app.spot(app.dataset.points[0]), RIGHT)
    app.drag(app.spot(app.dataset.points[0]), app.spot(EMPTY))
    app.click(app.spot(app.dataset.points[0]))
    app.key("1" if app.dataset.labels[0] else "2")
    app.key("Ctrl+S")
    assert not open_dialogs(app) and len(saved.load_document(path).dataset) == 19


def test_a_note_in_a_lesson_outlasts_other_steps_other_lessons_and_saving(app, tmp_path):
    app.window.lessons.start(next(iter(lesson_file.builtin_lessons().values())), at_end=True)
    holds = type_note(app.settle())
    title = app.store.session.lesson.lesson.title
    app.push("Next lesson")
    assert app.settle().store.session.lesson.lesson.title != title and not holds(app.document)
    app.push("Back")
    assert holds(app.settle().document)
    app.key("Ctrl+S")
    app.choose_file(tmp_path / "step.blab")
    for _ in range(3):
        app.push("Back")
    for _ in range(3):
        app.key("PgDown")
    assert holds(app.settle().document)


@pytest.mark.parametrize("lock", ["", "1\npython\nanother-machine\n", "\0\0\0\0"])
def test_a_crash_copy_is_offered_whatever_its_dead_lock_says(app, tmp_path, lock):
    (folder := tmp_path / "home" / "unsaved").mkdir(parents=True)
    saved.save_document(generated(size=14), folder / "lost.blab")
    (folder / "lost.lock").write_text(lock)
    app.window.recovery.offer()
    app.push("Restore", app.dialog(QMessageBox))
    assert len(app.settle().dataset) == 14


def test_a_failed_crash_copy_is_tried_again_with_no_further_edit(launch, tmp_path, monkeypatch):
    monkeypatch.setattr("playground.ui.commands.recovery.RETRY", 20)
    (folder := tmp_path / "home" / "unsaved").parent.mkdir()
    folder.write_text("in the way")
    app = launch(generated(size=20)).settle()
    app.click(app.spot(EMPTY))
    wait_until(lambda: "not protected" in app.message)
    folder.unlink()
    wait_until(lambda: not app.message)
    (copy,) = folder.glob("*.blab")
    assert len(saved.load_document(copy).dataset) == 21 and copy.with_suffix(".lock").exists()


@pytest.mark.parametrize(("denials", "points", "said"), [(3, 21, "Saved"), (99, 20, "access is denied")])
def test_saving_waits_on_a_worker_for_a_file_that_is_held(app, path, monkeypatch, denials, points, said):
    threads, really_replace = [], Path.replace

    def held(draft, target):
        if target.name == path.name:
            threads.append(threading.current_thread())
            if len(threads) <= denials:
                raise PermissionError(13, "Access is denied")
        return really_replace(draft, target)

    monkeypatch.setattr(Path, "replace", held)
    app.click(app.spot(EMPTY))
    app.key("Ctrl+S")
    assert said in app.settle().message and len(saved.load_document(path).dataset) == points
    assert len(threads) > 3 and threading.main_thread() not in threads
    assert not list(path.parent.glob(".*.part"))
