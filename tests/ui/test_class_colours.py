"""A class's colour, chosen or named, is the same everywhere."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QImage

from playground.cli import main
from playground.core.colours import colour_named
from playground.core.errors import UserError
from playground.files.saved import load_document, save_document
from playground.render.theme import DARK, INKS, LIGHT, PRINT
from playground.ui.widgets.content_widget import ContentWidget
from tests.documents import generated, of_points, ring_of_classes

RED, BLUE, GREEN = INKS["red"]["light"][0], LIGHT.classes[0], LIGHT.classes[2]
PINK = INKS["pink"]["light"][0]


def shows(image, colour):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return bool((np.frombuffer(image.constBits(), np.uint32) & 0xFFFFFF == int(colour[1:], 16)).any())


def test_a_chosen_colour_is_on_the_plane_in_a_view_and_in_a_copy_and_is_undone(launch, qapp):
    app = launch(replace(generated(size=20, model="knn"), open_view="why", probe=(0.5, 0.25))).settle()
    assert shows(app.window.grab().toImage(), BLUE)
    app.store.request("class.colour.pink")
    window = app.settle().window.grab().toImage()
    assert shows(app.pane.plot.grab().toImage(), PINK) and app.store.work.modified
    assert not shows(app.pane.plot.grab().toImage(), BLUE) and shows(window, PINK)
    assert app.window.findChild(ContentWidget) and not any(
        shows(view.grab().toImage(), BLUE)
        for view in app.window.findChildren(ContentWidget)
        if view.isVisible()
    )
    app.key("Ctrl+Shift+C")
    assert (
        app.settle() and shows(qapp.clipboard().image(), PINK) and not shows(qapp.clipboard().image(), BLUE)
    )
    for ink in (INKS["pink"]["dark"][0], PINK):
        app.key("Ctrl+D")
        assert shows(app.settle().pane.plot.grab().toImage(), ink)
    app.key("Ctrl+Z")
    plane = app.settle().pane.plot.grab().toImage()
    assert shows(plane, BLUE) and not shows(plane, PINK)


def test_a_chosen_colour_is_saved_and_exported_and_an_unknown_one_is_refused(tmp_path, qapp):
    document, path = generated(size=20), tmp_path / "a.blab"
    save_document(replace(document, dataset=document.dataset.colouring_class(1, "green")), path)
    assert load_document(path).dataset.colours == {1: "green"}
    assert main([str(path), "--export", str(tmp_path / "a.png"), "--size", "900x500"]) == 0
    assert shows(QImage(str(tmp_path / "a.png")), GREEN)
    path.write_text(path.read_text("utf-8").replace('"green"', '"url(x)"'), "utf-8")
    with pytest.raises(UserError, match="must be one of blue"):
        load_document(path)


@pytest.mark.parametrize(
    ("name", "colour"),
    [("Red", "red"), (" GREEN ", "green"), ("红", "red"), ("绿色", "green"), ("蓝球", "blue"),
     ("Gray", "grey"), ("red team", "red"), ("Fred", None), ("reduced", None), ("青年", None), ("s", None)],
)  # fmt: skip
def test_a_name_gives_its_colour(name, colour):
    assert colour_named(name) == colour


def test_other_classes_give_way_and_a_choice_beats_a_name():
    dataset = of_points([[0, 0], [1, 1], [2, 0]], [0, 1, 2], ["Red", "Green", "other"]).dataset
    assert LIGHT.colouring(dataset).classes[:3] == (RED, GREEN, BLUE)
    assert LIGHT.colouring(dataset.colouring_class(0, "blue")).classes[0] == BLUE
    assert PRINT.colouring(dataset) is PRINT
    assert not dataset.colouring_class(2, "pink").removing_class(2).colours
    many = ring_of_classes(9, 18).dataset.colouring_class(8, "green")
    assert len(set(DARK.colouring(many).classes[:9])) == 9


def test_the_plane_typesets_the_formulas_in_its_axis_names(launch):
    document = generated(size=20)
    app = launch(
        replace(document, dataset=replace(document.dataset, x_name="$\\frac{a}{b}$", y_name="cost ($)"))
    )
    plot = app.settle().pane.plot
    assert [plot.getAxis(side).label.toPlainText().strip() for side in ("bottom", "left")] == ["", "cost ($)"]
    title = plot.grab().toImage().copy(plot.width() // 3, plot.height() - 18, plot.width() // 3, 16)
    assert min(title.pixelColor(x, y).lightness() for x in range(title.width()) for y in range(16)) < 150
