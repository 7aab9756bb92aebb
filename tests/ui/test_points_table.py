from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication
from pytest import approx

from playground.core.dataset import Dataset
from playground.engine.documents import blank_document, with_dataset
from tests.driver import SHIFT, spin

LI_HANG = [[3, 3], [4, 3], [1, 1]]


def write(app, text):
    """Key by key, through the shortcuts, to whatever has the focus."""
    for letter in text:
        if letter.isascii() and letter not in ",+":
            app.key({"\n": "Return", "\t": "Tab", " ": "Space"}.get(letter, letter))
        else:
            event = QKeyEvent(QKeyEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, letter)
            QApplication.sendEvent(app.window.focusWidget(), event)
        spin()
    app.settle()


def panel(app):
    return app.workspace.view_panel.points


def cell(app, line, column):
    table = panel(app).table
    return table.viewport().mapTo(app.window, table.visualRect(table.rows.index(line, column)).center())


def shown(app, name):
    rows = panel(app.settle()).table.rows
    place = [column.name for column in rows.columns].index(name)
    return [rows.index(line, place).data() for line in range(rows.rowCount())]


def sort_by(app, place):
    header = panel(app).table.horizontalHeader()
    app.click(header.mapTo(app.window, QPoint(header.sectionViewportPosition(place) + 8, 8)))


@pytest.fixture
def book(launch):
    document = with_dataset(blank_document(), Dataset.of(LI_HANG, [0, 0, 1], ("正", "负")))
    app = launch(document.with_params({"kernel": "linear"})).settle()
    app.tap(app.workspace.view_panel.tabs["points"])
    return app.settle()


def test_the_books_example_is_typed_from_a_new_file(app):
    app.key("Ctrl+N")
    app.key("Ctrl+T")
    write(app, "（3，3）正\n4\t3\n1 1 负\n")
    assert app.dataset.points.tolist() == LI_HANG
    assert (app.dataset.classes, app.dataset.labels.tolist()) == ({0: "正", 1: "负"}, [0, 0, 1])
    assert app.pane.plot.place.box.contains(app.dataset.points).all()
    app.store.edit("Kernel", lambda document: document.with_params({"kernel": "linear"}))
    assert shown(app, "alpha") == ["0.25", "0", "0.25"]
    assert (shown(app, "margin"), shown(app, "slack")) == (["1", "1.5", "1"], ["0"] * 3)
    assert panel(app).summary.text() == "w = (0.5, 0.5), b = −2"
    app.key("Ctrl+Z")
    app.key("Ctrl+Z")
    assert (len(app.dataset), app.dataset.classes) == (2, {0: "正", 1: "B"})


def test_choosing_the_other_class_reverses_the_signs(book):
    assert panel(book).positive.currentText() == "正"
    book.pick(panel(book).positive, "负")
    assert panel(book).summary.text() == "w = (−0.5, −0.5), b = 2"
    assert "“负” is +1" in book.window.status.summary.text()
    assert shown(book, "predicted") == ["正", "正", "负"]


def test_a_refused_line_stays_to_be_mended(book):
    write(book, "2 x\n")
    assert (len(book.dataset), panel(book).entry.text()) == (3, "2 x")
    assert panel(book).feedback.text() == "“x” is not a number."


def test_cells_are_edited_and_undone(book):
    book.click(cell(book, 1, 1))
    write(book, "-7/2\t12\n")
    assert book.dataset.points[1].tolist() == [-3.5, 12]
    assert book.pane.plot.place.box.contains(book.dataset.points).all()
    write(book, "5")
    book.key("Esc")
    assert book.dataset.points[1].tolist() == [-3.5, 12]
    book.key("Ctrl+Z")
    book.key("Ctrl+Z")
    assert shown(book, "x") == ["3", "4", "1"]


def test_the_selection_is_shared_with_the_plane(book):
    book.click(book.spot((1, 1)))
    assert panel(book).isVisible() and panel(book).table.rows.selected.tolist() == [False, False, True]
    book.click(cell(book, 0, 3))
    book.click(cell(book, 1, 3), modifier=SHIFT)
    assert book.document.selection == {1, 2}
    write(book, "中\n")
    assert shown(book, "class") == ["中", "中", "负"]
    book.key("Down")
    book.key("Del")
    assert book.dataset.points.tolist() == LI_HANG[:2]


def test_typing_in_the_table_sets_off_no_shortcut(book):
    before = book.document
    for column in (0, 1, 4):
        for letter in "sngfile2-]":
            book.click(cell(book, 0, column))
            book.key(letter)
            book.key("Esc")
    assert replace(book.document, selection=frozenset()) == before
    assert (book.store.session.tool, book.store.session.left_folded) == ("point", False)


def test_a_sorted_table_edits_the_point_that_it_shows(book):
    sort_by(book, 1)
    assert shown(book, "number") == ["3", "1", "2"]
    book.click(cell(book, 0, 1))
    write(book, "9\n")
    assert book.dataset.points[2].tolist() == [9, 1]
    assert shown(book, "number") == ["1", "2", "3"] and panel(book).table.currentIndex().row() == 2
    sort_by(book, 1)
    assert shown(book, "x") == ["9", "4", "3"]


def test_what_is_copied_pastes_back(book):
    panel(book).table.setFocus()
    book.key("Ctrl+C")
    book.settle()
    lines = QApplication.clipboard().text().splitlines()
    assert lines[0].split("\t") == ["x₁", "x₂", "class", "predicted", "α", "y·f", "ξ"]
    assert float(lines[1].split("\t")[4]) == approx(0.25)
    book.key("Ctrl+V")
    assert shown(book, "class") == ["正", "正", "负"] * 2
    assert book.dataset.points.tolist() == LI_HANG * 2
    QApplication.clipboard().setText("1\t2\t正\n3\tfour\t负\n")
    panel(book).entry.setFocus()
    book.key("Ctrl+V")
    assert len(book.settle().dataset) == 6 and panel(book).feedback.text().startswith("Line 2:")


def test_a_typed_probe_has_distances(book):
    book.command("model.choose.knn")
    book.type(panel(book).probe, "(0, -1)")
    assert book.document.probe == (0, -1)
    assert (shown(book, "distance"), shown(book, "rank")) == (["5.000", "5.657", "2.236"], ["2", "3", "1"])
    book.type(panel(book).probe, "")
    assert book.document.probe is None


def test_the_grid_snaps_clicks_drags_nudges_and_the_probe(book):
    book.push("Grid")
    book.settle().click(book.spot((2.1, 1.4)))
    assert book.dataset.points[3].tolist() == [2, 1.5]
    book.drag(book.spot((2, 1.5)), book.spot((2.6, 2.1)))
    assert book.dataset.points[3].tolist() == [2.5, 2]
    book.click(book.spot((2.5, 2)))
    book.key("Up")
    assert book.rest().dataset.points[3].tolist() == [2.5, 2.5]
    book.key("R")
    book.click(book.spot((3.4, 1.1)))
    assert book.document.probe == (3.5, 1)
    book.push("Numbers")
    assert [mark.text for mark in book.settle().pane.numbers.marks] == ["1", "2", "3", "4"]


def test_the_largest_table_sorts_and_follows_a_scattered_selection(launch):
    points = np.random.default_rng(0).normal(size=(100_000, 2))
    document = with_dataset(blank_document(), Dataset.of(points, points[:, 0] > 0, "AB")).with_model("tree")
    app = launch(replace(document, open_view="points", selection=frozenset(range(1, 100_000, 2)))).settle()
    sort_by(app, 2)
    rows = panel(app).table.rows
    assert rows.index(0, 0).data() == str(points[:, 1].argmin() + 1)
    assert rows.selected.sum() == 50_000
    assert rows.columns[5].values.tolist() == (1 + (points[:, 0] > 0)).tolist()
