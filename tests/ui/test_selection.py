import numpy as np
import pytest
from matplotlib.path import Path as Outline
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice
from PySide6.QtWidgets import QApplication

from playground.core.geometry import enclosed
from playground.models import ADAPTERS
from tests.documents import generated, of_points
from tests.driver import SHIFT

SQUARE = [(0, 0), (0, 2), (2, 0), (2, 2), (4, 1)], [0, 0, 1, 1, 1]


@pytest.fixture
def few(launch):
    return launch(of_points(*SQUARE, model="tree")).settle()


def words(app):
    return app.settle().workspace.view_panel.view.accessibleDescription()


def lasso(app, *corners):
    app.press(app.spot(corners[0]))
    for corner in corners[1:]:
        app.move(app.spot(corner))
    app.release(app.spot(corners[-1]))


@pytest.mark.parametrize("name", ADAPTERS)
def test_a_click_on_a_point_selects_it_and_gives_its_role(launch, name):
    app = launch(generated(model=name, size=30)).settle().open_view("confusion")
    before = app.dataset
    app.key("2")
    app.click(app.spot(before.points[0]))
    assert app.dataset is before and app.document.selected_row == 0
    assert "This point" in words(app) and not app.window.isWindowModified()


def test_a_lasso_selects_and_the_selection_is_dragged_relabelled_and_deleted(few):
    few.take_tool("select")
    lasso(few, (-0.3, -0.15), (-0.3, 2.15), (0.5, 2.15), (0.5, -0.15))
    assert few.document.selection == {1, 2}
    few.click(few.spot((4, 1)), modifier=SHIFT)
    few.drag(few.spot((0, 0)), few.spot((1, 0)))
    assert few.dataset.points[:, 0] == pytest.approx([1, 1, 2, 2, 5], abs=0.02)
    few.key("2")
    assert few.dataset.labels.tolist() == [1] * 5 and few.store.active_class == 0
    few.key("Backspace")
    assert few.dataset.ids.tolist() == [3, 4] and not few.document.selection
    few.key("Ctrl+Z")
    assert few.dataset.ids.tolist() == [1, 2, 3, 4, 5] and few.document.selection == {1, 2, 5}


def test_the_lasso_agrees_with_matplotlib():
    random = np.random.default_rng(0)
    points, outline = random.normal(size=(500, 2)), random.normal(size=(9, 2))
    assert (
        enclosed(points, outline).tolist()
        == np.flatnonzero(Outline(outline).contains_points(points)).tolist()
    )


def test_a_selection_does_not_pass_to_the_points_of_another_data_set(app):
    app.key("]")
    app.command("data.load.circles")
    assert not app.document.selection


def test_a_click_on_a_split_says_why_it_won(few):
    few.take_tool("select")
    few.click(few.spot((1, 1)))
    assert few.document.open_view == "gain" and "gain" in words(few) and len(few.dataset) == 5


def test_the_click_that_chooses_a_pane_adds_no_point(app):
    app.key("Ctrl+5")
    before = app.settle().dataset
    app.click(app.spot((-1.2, -1.0), pane=1))
    assert app.document.active == 1 and app.dataset is before
    app.click(app.spot((-1.2, -1.0), pane=1))
    assert len(app.dataset) == len(before) + 1


def test_the_keyboard_alone_adds_selects_nudges_and_lassos(few):
    few.pane.plot.setFocus()
    for keys in ("Shift+Right", "Return"):
        few.key(keys)
    assert few.dataset.points[-1] == pytest.approx(few.store.session.cursor) and len(few.dataset) == 6
    for keys in ("[", "Up", "Up"):
        few.key(keys)
    assert few.rest().dataset.points[4, 0] == 4 and 1 < few.dataset.points[4, 1] < 1.1
    assert [step.name for step in few.store.work.history.done] == ["Add point", "Move points"]
    for keys in (
        "Esc",
        "V",
        "Shift+Up",
        "Shift+Left",
        "Space",
        *["Shift+Right"] * 2,
        *["Shift+Down"] * 2,
        *["Shift+Left"] * 2,
        "Space",
    ):
        few.key(keys)
    assert few.document.selection == {6}


def test_two_fingers_pan_and_a_pinch_zooms(app):
    spot, width = app.spot((1.0, 0.5)), app.document.limits.box.width
    for _ in range(4):
        app.scroll(spot, QPoint(10, -5), QPoint(20, -10))
    assert (app.rest().spot((1.0, 0.5)) - spot - QPoint(40, -20)).manhattanLength() <= 2
    assert app.document.limits.box.width == pytest.approx(width)
    at = QPointF(app.pane.plot.rect().center())
    pinch = QNativeGestureEvent(
        Qt.ZoomNativeGesture, QPointingDevice.primaryPointingDevice(), 2, at, at, at, np.log(2), QPointF()
    )
    QApplication.sendEvent(app.pane.plot.viewport(), pinch)
    assert app.rest().document.limits.box.width == pytest.approx(width / 2)


def test_a_slider_takes_one_step_a_notch_however_finely_it_arrives(app):
    slider = app.control("C").slider
    slider.setFocus()
    for _ in range(30):
        app.wheel(app.on(slider), 1 / 30)
    assert app.rest().document.pane.params["C"] == 1.4


def test_dragging_another_point_lets_go_of_the_selection(few):
    few.click(few.spot((0, 0)))
    few.settle().drag(few.spot((2, 2)), few.spot((3, 2)))
    few.key("Del")
    assert len(few.dataset) == 5
