from collections import Counter

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenuBar,
    QScrollBar,
    QSlider,
    QTreeWidget,
    QWidget,
)

from playground.models import ADAPTERS
from playground.render.theme import DARK
from playground.ui.panels.scores import ScoreFigure
from playground.ui.widgets.basics import ElidedLabel
from playground.ui.widgets.controls import Control
from tests.documents import open_content, ring_of_classes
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
        "Layers",
        "How good",
        "Question",
    ]
    assert [order.index(name) for name in landmarks] == sorted(order.index(name) for name in landmarks)


def things_shown(app):
    """The menu bar, each control and score with its name, each other label, legend entry and paragraph."""
    wholes = (QAbstractButton, QComboBox, ScoreFigure)

    def within(widget, kinds):
        return (parent := widget.parentWidget()) and (isinstance(parent, kinds) or within(parent, kinds))

    shown = [
        w for w in app.window.findChildren(QWidget) if w.isVisible() and not within(w, (*wholes, QMenuBar))
    ]
    controls = [w for w in shown if isinstance(w, (*wholes, QSlider, QMenuBar))]
    labels = [w for w in shown if isinstance(w, QLabel) and w.text() and not within(w, Control)]
    return [*controls, *labels, *app.workspace.stage.legend.entries, *open_content(app.document).text]


def test_free_play_with_three_classes_shows_at_most_40_things(launch):
    app = launch(ring_of_classes(3, 90), size=(1366, 768))
    for model in ("SVM", "Tree", "Forest", "KNN"):
        app.push(model)
        assert 30 < len(things_shown(app.settle())) <= 40, model


def test_only_the_first_launch_opens_on_the_lessons(launch):
    assert launch(unasked=True).settle().workspace.learn.isVisible()
    assert not launch(unasked=True).settle().workspace.learn.isVisible()


def test_the_legend_names_what_is_drawn_and_never_moves_the_plane(app):
    legend, size = app.workspace.stage.legend, app.pane.plot.size()
    app.switch_layer("best")
    app.switch_layer("support")
    assert app.settle().differs_from_fresh_fit() == 0
    assert {entry.text for entry in legend.entries} == {"boundary", "margin", "mistakes", "best possible"}
    app.push("KNN")
    app.switch_layer("k_cells")
    assert "same neighbours" in app.settle().workspace.stage.legend.accessibleDescription()
    assert app.pane.plot.size() == size


def test_no_tool_moves_the_class_buttons(app):
    classes, places = app.window.tools.classes, set()
    for key in "PBEVRT":
        app.key(key)
        app.settle()
        places.add(app.on(classes.widgetForAction(classes.chips[0])).x())
    assert len(places) == 1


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
    assert widths(app) == before and app.document.open_view == "street"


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
