"""Work is never lost: each known way of losing it, and a seeded state machine over all of them."""

import random
from dataclasses import replace
from unittest import mock

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QMessageBox

from playground.files import saved
from playground.lessons import lesson_file
from playground.lessons.lesson import Bookmark, Lesson, LessonStep
from tests.documents import generated
from tests.driver import spin, wait_until
from tests.ui.test_points_table import cell, write

TABLE = "x,y,label\n0.5,0.1,a\n1.5,0.2,a\n2.5,1.3,b\n3.5,1.4,b\n"
LESSON = Lesson(
    "Trial", (LessonStep("One", "Text.", generated(size=10)), LessonStep("Two", "More.", generated(size=12)))
)


@pytest.fixture
def on_file(launch, tmp_path):
    saved.save_document(generated(size=20), tmp_path / "work.blab")
    return launch(saved.load_document(tmp_path / "work.blab"), path=tmp_path / "work.blab").settle()


def open_dialogs(app, kind=(QMessageBox, QFileDialog)):
    return [
        dialog
        for dialog in app.settle().window.findChildren(QDialog)
        if dialog.isVisible() and isinstance(dialog, kind)
    ]


@pytest.mark.parametrize("how", ["open", "paste"])
def test_a_table_is_never_saved_over_the_file_that_was_open(on_file, tmp_path, how):
    app, before = on_file, (tmp_path / "work.blab").read_bytes()
    (tmp_path / "table.csv").write_text(TABLE)
    QApplication.clipboard().setText(TABLE)
    app.window.files.open(tmp_path / "table.csv") if how == "open" else app.key("Ctrl+V")
    app.settle().key("Ctrl+S")
    app.choose_file(tmp_path / "table.blab")
    assert (tmp_path / "work.blab").read_bytes() == before
    assert len(saved.load_document(tmp_path / "table.blab").dataset) == 4


def test_saving_a_ready_made_data_set_over_other_points_asks_first(on_file, tmp_path):
    before = (tmp_path / "work.blab").read_bytes()
    on_file.choose_data("Iris").key("Ctrl+S")
    assert "would lose them" in on_file.dialog(QMessageBox).text()
    assert (tmp_path / "work.blab").read_bytes() == before


def test_drawing_the_sample_again_says_that_moved_points_go_and_offers_them_back(app):
    app.drag(app.spot(app.dataset.points[0]), app.spot((-1.2, -1.0)))
    moved = app.dataset
    app.tap(app.workspace.data.opener)
    app.tap(app.workspace.data.noise_control.slider)
    app.push("Undo", app.workspace.banner)
    assert app.dataset is moved


def test_a_file_dialog_starts_in_the_folder_used_last(app, tmp_path):
    app.command("export.csv")
    app.choose_file(tmp_path / "points.csv")
    app.command("file.save")
    assert tmp_path.samefile(app.dialog(QFileDialog).directory().path())


def test_opening_the_file_that_is_being_edited_shows_what_was_just_saved(on_file, tmp_path):
    app = on_file
    app.click(app.spot((-1.0, -0.6)))
    app.window.files.open(tmp_path / "work.blab")
    app.push("Save", app.dialog(QMessageBox))
    assert len(app.settle().dataset) == len(saved.load_document(tmp_path / "work.blab").dataset) == 21


def test_points_added_in_a_lesson_wait_in_their_step_and_are_asked_about(app, tmp_path):
    app.store.go_to(Bookmark(LESSON))
    app.settle().click(app.spot((0.5, 0.25)))
    for command in ("lesson.next", "lesson.back"):
        app.command(command)
    assert len(app.dataset) == 11
    app.command("mode.explore")
    app.window.close()
    app.push("Save", app.dialog(QMessageBox))
    app.choose_file(tmp_path / "mine.blab")
    assert len(saved.load_document(tmp_path / "mine.blab").dataset) == 11 and not app.window.isVisible()


def test_moving_a_lessons_sliders_is_nothing_to_ask_about(app):
    app.store.go_to(Bookmark(LESSON))
    app.settle().type(app.control("C").box, "50")
    app.pane.plot.setFocus()
    app.key("N")
    assert app.document.pane.params["C"] == 50 and app.window.close()


@pytest.mark.parametrize("control", ["noise_control", "size_control"])
def test_drawn_points_stay_when_the_sample_is_drawn_again(app, control):
    app.click(app.spot((-1.2, -1.0)))
    drawn = app.dataset.points[-1]
    app.tap(app.workspace.data.opener)
    app.tap(getattr(app.workspace.data, control).slider)
    assert app.dataset.points[app.dataset.is_drawn].tolist() == [drawn.tolist()]
    assert app.document.recipe != app.store.work.saved.recipe


def test_editing_keys_in_a_value_box_edit_only_its_text(app):
    before, box = app.dataset, app.control("gamma").box
    app.key("Ctrl+A")
    box.setFocus()
    for keys in ("End", "Backspace", "Ctrl+Backspace", "Ctrl+Del", "Del", "Ctrl+Backspace", "Ctrl+Backspace"):
        app.key(keys)
    QTest.keyClick(app.window.windowHandle(), Qt.Key.Key_2)
    assert app.dataset is before and box.text() == "2"


def test_an_export_never_replaces_the_table_that_it_came_from(app, tmp_path):
    (tmp_path / "table.csv").write_text(TABLE)
    app.window.files.open(tmp_path / "table.csv")
    app.settle().command("export.csv")
    app.dialog(QFileDialog).setOption(QFileDialog.Option.DontConfirmOverwrite)
    app.choose_file(tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_text() == TABLE and "another name" in app.message


class User:
    """Every edit leaves its own mark, which must stay in the window or a file unless it is discarded."""

    def __init__(self, launch, folder, seed):
        self.launch, self.folder, self.random = launch, folder, random.Random(seed)
        self.home = folder / "home" / "unsaved"
        self.precious, self.count = set(), 0
        (folder / "table.csv").write_text(TABLE)
        self.app = launch(generated(size=6, model="tree")).settle()

    @staticmethod
    def marks(content):
        if isinstance(content, Lesson):
            return {step.text for step in content.steps}
        points = {f"point {x:.0f}" for x in content.dataset.points[content.dataset.is_drawn, 0]}
        return points | {note.text for note in content.notes}

    def in_window(self):
        store = self.app.store
        return self.in_boxes().union(
            *(self.marks(work.content) for work in (store.own_work, store.draft, *store.scenes))
        )

    def in_boxes(self):
        texts = [box.text() for box in self.app.window.findChildren(QLineEdit) if box.isVisible()]
        return {*texts, *(f"point {text}" for text in texts)}

    def in_files(self):
        contents = [
            *map(saved.load_document, self.folder.glob("*.blab")),
            *map(lesson_file.load_lesson, self.folder.glob("*.lesson")),
        ]
        return set().union(*map(self.marks, contents))

    def answer(self, choices=("Save", "Save", "Discard", "Cancel")):
        while dialogs := open_dialogs(self.app):
            dialog, self.count = dialogs[-1], self.count + 1
            if isinstance(dialog, QFileDialog):
                self.app.choose_file(self.folder / f"file{self.count}")
            elif "unexpectedly" in dialog.text():
                self.app.push("Restore", dialog)
            elif "would lose them" in dialog.text():
                self.app.push("Save as…", dialog)
            else:
                choice = self.random.choice(choices)
                if choice == "Discard":
                    self.precious -= self.asked_about(dialog.text())
                self.app.push(choice, dialog)

    def asked_about(self, question):
        """Only what the question names may be given up."""
        store = self.app.store
        works = (
            store.scenes
            if "lesson step" in question
            else [store.draft if "lesson" in question else store.own_work]
        )
        return set().union(*(self.marks(work.content) for work in works)) - self.in_files()

    def edit(self):
        self.app.store.finish_typing()  # as a press on the plane does
        self.count += 1
        point = np.array([[float(self.count), 0.0]])
        self.app.store.edit(
            "Add", lambda document: replace(document, dataset=document.dataset.adding(point, 0))
        )
        self.precious.add(f"point {self.count}")

    def type_note(self):
        """The box is left open, as the cell's is below."""
        self.app.command("tool.note")
        self.count += 1
        self.app.click(self.app.on(self.app.settle().pane.plot, 0.2, 0.1 + self.count % 16 / 20))
        if self.app.store.session.writing.text:  # the click met an earlier note
            self.app.key("Esc")
        else:
            write(self.app, f"note {self.count}")
            self.precious.add(f"note {self.count}")

    def type_cell(self):
        self.app.command("data.points")
        self.edit()
        self.precious.remove(f"point {self.count}")
        table = self.app.settle().workspace.view_panel.points.table
        table.scrollToBottom()
        self.app.double_click(cell(self.app, table.rows.line_of(int(self.app.dataset.ids[-1])), 1))
        self.count += 1
        write(self.app, str(self.count))
        self.precious.add(f"point {self.count}")

    def choose_data_again(self):
        """That gives up what is only in the window, but nothing that is in a file."""
        self.app.store.finish_typing()
        self.precious -= self.marks(self.app.document) - self.in_files()
        self.app.command("data.load.moons")
        self.save()

    def turn_page(self):
        before = self.app.store.session.lesson
        if before:
            self.app.store.finish_typing()
            marks, turns = self.marks(self.app.document), ["lesson.next", "lesson.back"]
            for turn in reversed(turns) if before.index else turns:
                self.app.command(turn)
            assert self.marks(self.app.document) == marks

    def edit_draft(self):
        self.count += 1
        draft, step = self.app.store.draft, LessonStep("Step", f"text {self.count}", generated(size=4))
        draft.edit("Add", replace(draft.content, steps=(*draft.content.steps, step)))
        self.app.store.notify()
        self.precious.add(step.text)

    def undo_and_redo(self):
        self.app.command("edit.undo")
        self.app.command("edit.redo")

    def save(self):
        self.app.command("file.save")

    def save_draft(self):
        if self.app.store.draft.content.steps:
            self.app.window.commands.life_cycle.save(self.app.store.draft)

    def new(self):
        self.app.command("file.new")

    def open(self):
        if files := sorted(self.folder.glob("*.blab")):
            self.app.window.files.open(self.random.choice(files))

    def open_draft(self):
        store = self.app.store
        if files := sorted(self.folder.glob("*.lesson")):
            life = self.app.window.commands.life_cycle
            life.open(
                self.random.choice(files), lambda: store.draft, lambda work: setattr(store, "draft", work)
            )

    def import_table(self):
        self.app.window.files.open(self.folder / "table.csv")

    def lesson(self):
        self.app.store.go_to(self.random.choice([None, Bookmark(LESSON), Bookmark(LESSON, 1)]))

    def quit(self):
        self.app.window.close()
        self.answer()
        if not self.app.window.isVisible():
            assert not list(self.home.glob("*"))
            self.app = self.launch(generated(size=6, model="tree")).settle()

    def crash_after_a_failed_copy(self):
        wait_until(lambda: not self.app.window.recovery.behind)
        with mock.patch("os.fsync", side_effect=OSError(28, "No space left on device")):
            self.edit()
            wait_until(lambda: not self.app.window.recovery.behind)
        spin(50)
        self.crash()

    def crash(self):
        """The next window finds what was on disk at that moment."""
        if not self.app.store.session.writing:  # half a number is no value to keep
            self.app.store.finish_typing()
        self.app.store.notify()
        wait_until(lambda: not self.app.window.recovery.behind)
        copies = {path: path.read_bytes() for path in self.home.glob("*") if path.suffix != ".lock"}
        self.app.window.close_without_asking()
        for path, content in copies.items():
            path.write_bytes(content)
            path.with_suffix(".lock").write_text(self.random.choice(["", "1\npython\nanother-machine\n"]))
        self.app = self.launch(generated(size=6, model="tree")).settle()
        self.app.window.recovery.offer()
        self.answer(("Save",))


@pytest.mark.parametrize("seed", range(3))
def test_no_sequence_of_actions_loses_work_that_was_not_given_up(launch, tmp_path, monkeypatch, seed):
    monkeypatch.setattr("playground.ui.commands.recovery.DELAY", 5)
    monkeypatch.setattr("playground.ui.commands.recovery.RETRY", 20)
    user = User(launch, tmp_path, seed)
    actions = [
        *["edit"] * 5,
        *["edit_draft", "save", "open", "lesson", "type_note", "turn_page"] * 2,
        "type_cell",
        "choose_data_again",
        "crash_after_a_failed_copy",
        "save_draft",
        "open_draft",
        "undo_and_redo",
        "new",
        "import_table",
        "quit",
        "crash",
    ]
    done = []
    for action in user.random.sample(actions * 2, 2 * len(actions)):
        done.append(action)
        getattr(user, action)()
        spin()
        user.answer()
        assert user.precious <= user.in_window() | user.in_files(), done
    assert user.precious
