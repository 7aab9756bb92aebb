from collections import Counter

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QLabel,
    QLineEdit,
    QScrollBar,
    QTreeWidget,
)

from playground.models import ADAPTERS
from playground.render.theme import DARK
from playground.ui.widgets.basics import ElidedLabel
from tests.driver import wait_until


def test_the_theme_is_remembered(launch):
    first = launch().settle()
    first.key("Ctrl+D")
    assert first.settle().window.grab().toImage().pixelColor(5, 650).lightness() < 60
    assert launch().store.session.theme is DARK


def test_no_key_does_two_things_and_help_lists_them_all(app):
    keys = Counter(key.toString() for action in app.window.actions() for key in action.shortcuts())
    assert max(keys.values()) == 1
    app.key("F1")
    tree = app.dialog().findChild(QTreeWidget)
    groups = [tree.topLevelItem(index) for index in range(tree.topLevelItemCount())]
    listed = {key for g in groups for i in range(g.childCount()) for key in g.child(i).text(1).split("  /  ")}
    assert set(keys) <= listed


@pytest.mark.parametrize("model", ADAPTERS)
def test_controls_are_named_and_nothing_is_clipped_at_1280_by_720(app, model):
    app.command(f"model.choose.{model}")
    app.command("data.load.penguins")
    window = app.settle().window
    assert window.size().toTuple() == (1280, 720)
    for kind in (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, QLabel):
        for widget in window.findChildren(kind):
            if not widget.isVisible() or isinstance(widget, QScrollBar | ElidedLabel):
                continue
            name = widget.accessibleName() or (kind is QLabel and widget.text())
            assert name or kind is QLabel, widget
            assert widget.visibleRegion().boundingRect() == widget.rect(), name
            if kind is QAbstractButton or (kind is QLabel and not widget.wordWrap()):
                assert (
                    widget.width() >= widget.fontMetrics().horizontalAdvance(widget.text())
                    or not widget.text()
                    or widget.inherits("QToolButton")
                ), name


def test_tab_goes_from_left_to_right(app):
    app.workspace.data.opener.setFocus()
    order = []
    for _ in range(20):
        app.key("Tab")
        wait_until(app.window.focusWidget)
        order.append(app.window.focusWidget().accessibleName())
    landmarks = [
        "SVM",
        "Kernel",
        "C",
        "More",
        "Plane",
        "Legend",
        "How good",
        "Question",
        "Show the arithmetic",
    ]
    assert [order.index(name) for name in landmarks] == sorted(order.index(name) for name in landmarks)


def test_explore_opens_on_at_most_30_controls(app):
    """A slider and its value box count as one, and so does the legend."""
    kinds = (QAbstractButton, QAbstractSlider, QComboBox)
    shown = [widget for kind in kinds for widget in app.window.findChildren(kind) if widget.isVisible()]
    assert 20 < len(shown) + 1 <= 30


def test_only_the_first_launch_opens_on_the_lessons(launch):
    assert launch(unasked=True).settle().workspace.learn.isVisible()
    assert not launch(unasked=True).settle().workspace.learn.isVisible()


def test_the_legend_switches_layers_by_mouse_and_by_keys(app):
    app.switch_layer("best")
    app.switch_layer("support")
    assert "best" in app.document.layers and "support" not in app.document.layers
    assert app.settle().differs_from_fresh_fit() == 0
    app.move(app.spot((0, 0)))
    app.workspace.stage.legend.setFocus()
    for keys in ("Right", "Space"):
        app.key(keys)
    assert "boundary" not in app.document.layers


def widths(app):
    workspace = app.settle().workspace
    return [
        part.width() * part.isVisible() for part in (workspace.left, workspace.stage, workspace.view_panel)
    ]


def test_presenting_gives_the_plane_the_room_and_leaving_gives_it_back(app):
    before = widths(app)
    app.key("F5")
    app.window.resize(1366, 768)
    assert widths(app)[1] >= 0.7 * app.window.width()
    app.key("B")
    assert app.store.session.tool == "point"
    app.key("Esc")
    app.window.resize(1280, 720)
    assert widths(app) == before and app.document.open_view == "why"


def test_the_right_side_widens_and_either_side_folds_away(app):
    left, _, right = widths(app)
    edge = app.workspace.view_panel.mapTo(app.window, QPoint(-1, 200))
    app.drag(edge, edge - QPoint(150, 0))
    assert widths(app)[2] == pytest.approx(right + 150, abs=3)
    for keys in "IL":
        app.key(keys)
    assert widths(app)[::2] == [0, 0]
    app.push("Show the controls")
    app.push("Show the explanation")
    assert widths(app)[::2] == pytest.approx([left, right + 150], abs=3)
