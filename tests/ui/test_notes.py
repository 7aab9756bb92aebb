import pytest
from PySide6.QtCore import QPoint
from pytest import approx

from playground.files.saved import load_document, save_document
from tests.driver import RIGHT
from tests.ui.test_points_table import write

EMPTY, OTHER = (-1.0, -1.3), (1.0, -1.5)


@pytest.fixture
def noted(app):
    app.key("T")
    app.click(app.spot(EMPTY))
    write(app, "find $w$\n")
    return app


def texts(app):
    return [note.text for note in app.document.notes]


def test_a_text_is_written_edited_moved_deleted_and_undone(noted):
    app, points = noted, noted.dataset
    assert texts(app) == ["find $w$"] and app.document.notes[0].path[0] == approx(EMPTY, abs=0.02)
    on_it = app.spot(EMPTY) + QPoint(20, 0)
    app.key("P")
    app.click(on_it)
    app.click(on_it)
    write(app, " now\n")
    assert texts(app) == ["find $w$ now"]
    app.drag(on_it, app.spot(OTHER) + QPoint(20, 0))
    assert app.document.notes[0].path[0] == approx(OTHER, abs=0.03)
    app.click(app.spot(OTHER) + QPoint(20, 0))
    app.key("Del")
    assert texts(app) == [] and app.dataset is points
    for _ in range(3):
        app.key("Ctrl+Z")
    assert texts(app) == ["find $w$"]


def test_escape_drops_the_typing_and_a_click_elsewhere_keeps_it(noted):
    noted.click(noted.spot(OTHER))
    write(noted, "no")
    noted.key("Esc")
    assert texts(noted) == ["find $w$"]
    noted.click(noted.spot(OTHER))
    write(noted, "yes")
    noted.click(noted.spot((0, 1.8)))
    noted.key("Esc")
    assert texts(noted) == ["find $w$", "yes"]


def test_arrows_and_ink_leave_the_picture_alone_and_are_saved(noted, tmp_path):
    app, result = noted, noted.store.result
    app.push("Arrow")
    app.drag(app.spot(EMPTY), app.spot((0, 0)))
    app.drag(app.spot((0, 0)), app.spot((1, 1)))
    app.push("Pen")
    app.drag(app.spot(OTHER), app.spot((2, -1)))
    _, arrow, ink = app.settle().document.notes
    assert [*arrow.path[0], *arrow.path[1]] == approx([*EMPTY, 1, 1], abs=0.03) and len(ink.path) == 5
    assert app.store.current_fit is result.outcome.fit
    save_document(app.document, tmp_path / "notes.blab")
    assert load_document(tmp_path / "notes.blab").notes == app.document.notes
    app.click(app.spot(OTHER), RIGHT)
    assert [note.kind for note in app.document.notes] == ["text", "arrow"]


def test_a_note_at_the_plots_edge_is_in_a_figure_of_any_shape(app):
    shown = app.pane.plot.place.box
    at = (0, shown.bottom + 0.02 * shown.height)
    assert at[1] < app.document.limits.box.bottom
    app.key("T")
    app.click(app.spot(at))
    write(app, "low\n")
    assert app.document.limits.box.bottom < app.document.notes[0].path[0][1]
    assert app.pane.plot.place.box == approx(shown)


def test_a_talk_has_the_pen(noted):
    app = noted
    app.key("F5")
    app.settle().push("Pen")
    app.drag(app.spot((0, 0)), app.spot((1, 1)))
    assert app.document.notes[-1].kind == "pen"
    app.push("Wipe")
    assert texts(app) == ["find $w$"]
    app.key("Esc")
    assert app.store.session.presenting and app.store.session.tool == "point"
