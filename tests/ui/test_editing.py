import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog, QToolButton

from playground.engine.documents import blank_document
from tests.documents import of_points, ring_of_classes
from tests.driver import MIDDLE, RIGHT, SHIFT, pixels

EMPTY_SPOT = (-1.2, -1.0)
PIXEL = 0.012  # data units, with some to spare


def test_a_click_adds_a_training_point_of_the_active_class_and_shift_the_next(app):
    app.click(app.spot(EMPTY_SPOT))
    app.click(app.spot((0.0, 1.6)), modifier=SHIFT)
    assert app.dataset.points[-2:] == pytest.approx(np.array([EMPTY_SPOT, (0.0, 1.6)]), abs=PIXEL)
    assert app.dataset.labels[-2:].tolist() == [0, 1]
    app.tap(app.workspace.data.opener)
    app.type(app.workspace.data.test_control.box, "50")
    assert not app.dataset.is_test[app.dataset.is_drawn].any() and app.dataset.is_drawn.sum() == 2
    assert app.settle().differs_from_fresh_fit() == 0


def test_a_double_click_and_a_shaky_click_place_one_point_each(app):
    before, spot = len(app.dataset), app.spot(EMPTY_SPOT)
    app.double_click(spot)
    app.drag(spot + QPoint(40, 0), spot + QPoint(41, 1))
    assert len(app.dataset) == before + 2


def test_the_model_follows_a_drag_before_the_release_and_it_is_one_undo_step(launch, monkeypatch):
    monkeypatch.setattr("playground.ui.canvas.pane.AT_REST", 60_000)
    app = launch().settle()
    before = app.document
    start, end = app.spot(before.dataset.points[3]), app.spot(EMPTY_SPOT)
    app.press(start)
    app.move(start + QPoint(9, 9))
    app.move(end)
    assert app.settle().store.current_fit.points[3] == pytest.approx(EMPTY_SPOT, abs=PIXEL)
    assert not app.store.result.exact
    app.release(end)
    assert app.settle().differs_from_fresh_fit() == 0
    after = app.document
    app.key("Ctrl+Z")
    assert app.document == before
    app.key("Ctrl+Shift+Z")
    assert app.document == after


def test_undo_in_the_middle_of_a_drag_ends_it(app):
    before, start = app.document, app.spot(app.dataset.points[3])
    app.press(start)
    app.move(start + QPoint(30, 0))
    app.key("Ctrl+Z")
    app.move(start + QPoint(60, 0))
    app.release(start + QPoint(60, 0))
    assert app.document == before


def test_deleting_a_point_that_is_no_support_vector_changes_nothing(app):
    fit, before = app.store.current_fit, app.dataset
    row = int(np.argmax(np.abs(fit.model.decision_function(fit.X))))
    app.click(app.spot(before.points[row]), RIGHT)
    assert np.array_equal(app.dataset.points, np.delete(before.points, row, axis=0))
    scores = app.settle().store.current_fit.model.decision_function(fit.X)
    assert scores == pytest.approx(fit.model.decision_function(fit.X), abs=1e-6)


def test_the_brush_sprays_within_its_radius_and_the_eraser_sweeps_its_whole_path(launch):
    app = launch(blank_document()).settle()
    app.key("B")
    app.key("2")
    start, end = app.spot((-2, 0)), app.spot((2, 0))
    app.drag(start, end)
    radius = app.store.session.radius * app.pane.plot.place.box.width / app.pane.plot.place.rect.width()
    assert len(app.dataset) > 20 and set(app.dataset.labels) == {1}
    assert np.abs(app.dataset.points[:, 1]).max() <= radius + PIXEL
    assert app.pane.tools.marks[-1].size == 2 * app.store.session.radius
    app.push("Erase")
    app.drag(start - QPoint(40, 0), app.spot((0, 0)), steps=1)
    assert app.dataset.points[:, 0].min() > 0
    assert len(app.store.work.history.done) == 2


def test_classes_are_added_renamed_and_removed_and_keep_their_colours(app):
    app.push("Class")
    app.click(app.spot(EMPTY_SPOT))
    app.key("F2")
    dialog = app.dialog(QInputDialog)
    dialog.setTextValue("R&D <b>")
    dialog.accept()
    assert app.window.tools.classes.chips[2].iconText() == "R&&D <b>"
    assert "&lt;b&gt;" in app.window.tools.classes.chips[2].toolTip()
    app.key("1")
    app.command("class.remove")
    assert app.dataset.classes == {1: "B", 2: "R&D <b>"} and set(app.dataset.labels) == {1, 2}
    assert app.settle().differs_from_fresh_fit() == 0


def test_classes_that_do_not_fit_on_the_bar_are_behind_a_visible_button(launch):
    app = launch(ring_of_classes(20, 60, model="tree")).settle()
    bar = app.window.tools.classes
    more = bar.findChild(QToolButton, "qt_toolbar_ext_button")
    assert (pixels(more.grab().toImage())[..., :3].max(axis=2) < 160).sum() > 8

    def choose_the_last():
        menu = QApplication.activePopupWidget()
        QTest.mouseClick(menu, Qt.LeftButton, pos=menu.actionGeometry(bar.chips[19]).center())

    more.menu().aboutToShow.connect(lambda: QTimer.singleShot(0, choose_the_last))
    app.tap(more)
    assert app.settle().store.active_class == 19


def test_clear_removes_points_off_screen_too(app):
    app.wheel(app.spot((0, 0)), 12)
    app.tap(app.workspace.data.opener)
    app.push("Clear")
    assert len(app.dataset) == 0


@pytest.mark.parametrize("button", [MIDDLE, RIGHT])
def test_zoom_and_pan_keep_the_fit_and_are_no_undo_steps(app, button):
    fit, start = app.store.current_fit, app.document.limits
    spot = app.spot((1.0, 0.5))
    app.wheel(spot, 3)
    assert (app.rest().spot((1.0, 0.5)) - spot).manhattanLength() <= 2
    app.drag(spot, spot + QPoint(-80, 40), button)
    assert (app.settle().spot((1.0, 0.5)) - spot - QPoint(-80, 40)).manhattanLength() <= 3
    app.switch_layer("margins")
    assert app.settle().store.current_fit is fit and app.differs_from_fresh_fit() == 0
    assert [step.name for step in app.store.work.history.done] == ["Hide a layer"]
    app.key("F")
    assert app.document.limits == start


def test_axes_have_equal_scale_unless_that_is_useless(app):
    def pixels_per_unit():
        place = app.settle().pane.plot.place
        return place.rect.width() / place.box.width, place.rect.height() / place.box.height

    across, up = pixels_per_unit()
    assert across == pytest.approx(up)
    app.choose_data("Unequal scales")
    across, up = pixels_per_unit()
    assert across > 100 * up and "rules every distance" in app.message
    app.tap(app.workspace.banner.offer)
    assert app.document.standardize and app.settle().store.current_fit.train_accuracy > 0.9
    assert app.pane.plot.place.box.top > 4000


def test_points_can_be_placed_at_a_huge_offset(launch):
    app = launch(of_points([[1.7e9, 0], [1.7e9 + 4, 3]], [0, 1], model="knn", n_neighbors=1)).settle()
    app.click(app.spot((1.7e9 + 2, 1)))
    assert app.dataset.points[-1] - (1.7e9, 0) == pytest.approx([2, 1], abs=PIXEL)


def test_a_table_switches_planes_and_keeps_edits(app):
    app.choose_data("Iris")
    app.settle().click(app.spot((3.0, 2.0)))
    app.pick(app.workspace.data.features.axes[1], "sepal width (cm)")
    assert app.dataset.points[-1, 0] == pytest.approx(3.0, abs=0.02) and len(app.dataset) == 151
    app.push("PCA")
    assert app.settle().dataset.x_name.startswith("PC1")
    app.push("Best pair")
    assert "petal" in app.settle().dataset.y_name
