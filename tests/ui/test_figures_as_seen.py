"""What the window shows reaches the figure, and long or crowded things stay readable in both."""

from dataclasses import replace

import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QRect

from playground.core.notes import Note
from playground.engine.figures import figure_limits
from playground.render.options import figure_options
from playground.render.scene import viewports_of
from playground.ui.panels.pair import PairPicker
from tests.documents import generated, of_points
from tests.ui.test_export_dialog import retype

PATIENTS = "Patients who responded to the treatment within the first two "


def export_dialog(app):
    app.key("Ctrl+E")
    dialog = app.dialog()
    app.settle()
    return dialog


def test_a_note_at_the_edge_of_a_very_tall_plane_is_exported(launch):
    app = launch(generated(size=20, model="tree")).settle()
    app.window.resize(1100, 1300)
    shown = app.settle().pane.plot.place.box
    note = Note("text", ((shown.centre[0], shown.top - 0.02 * shown.height),), "up here")
    app.store.edit("note", lambda document: replace(document, notes=(note,)))
    limits, options = app.settle().document.limits, figure_options()
    assert figure_limits(app.document, None, False).box.top < note.path[0][1]  # only this window shows it
    (viewport,) = viewports_of(export_dialog(app)._exporter.content(options), options.size, 1)
    assert viewport.box.top > note.path[0][1] and app.document.limits == limits


def test_long_names_are_centred_on_their_axis_and_differ_in_the_margins_boxes(launch):
    document = of_points([[0, 0], [1, 2], [3, 1]], [0, 1, 2])
    classes = {0: PATIENTS + "weeks", 1: PATIENTS + "months", 2: "Control"}
    app = launch(document).settle()
    app.store.set(more=True)
    for name in ("Average daily time spent on the site", "very long " * 40):
        dataset = replace(document.dataset, x_name=name, y_name=name, classes=classes)
        app.store.edit("rename", lambda document, dataset=dataset: replace(document, dataset=dataset))
        plot = app.settle().pane.plot
        plane = plot.plotItem.vb.sceneBoundingRect()
        x, y = (plot.getAxis(side).label.sceneBoundingRect() for side in ("bottom", "left"))
        assert (x.center().x(), y.center().y()) == pytest.approx(plane.center().toTuple(), abs=3)
        assert 150 < x.width() <= plane.width() + 3 and 150 < y.height() <= plane.height() + 3
    assert [box.currentText() for box in app.window.findChild(PairPicker).boxes] == ["…weeks", "…months"]


def test_exam_style_tells_of_crowding_and_gives_way_to_an_animation(launch):
    app = launch(generated(size=200, model="tree")).settle()
    dialog = export_dialog(app)
    app.pick(dialog.look, "Exam: numbered points, no model")
    assert "too crowded" in dialog.problem.text() and dialog.motion.isEnabled()
    app.pick(dialog.motion, dialog.motion.itemText(1))
    assert dialog.options().style == "print" and not dialog.problem.text()


def test_a_typed_suffix_chooses_the_format_or_is_refused_and_the_words_are_kept(launch, tmp_path):
    app, folder = launch(generated(size=20, model="tree")).settle(), tmp_path / "figures"
    folder.mkdir()
    for name, said in [("a.gif", "is an animation"), ("a.jpg", "must end in"), ("a.pdf", ""), ("a 1.5", "")]:
        dialog = export_dialog(app)
        if name == "a.gif":
            retype(dialog.title, "Week 3")
        assert dialog.title.text() == "Week 3"
        app.push("Save…", dialog)
        app.choose_file(folder / name)
        assert (said or "Exported") in app.message
    assert sorted(path.name for path in folder.iterdir()) == ["a 1.5.png", "a.pdf"]
    assert (folder / "a.pdf").read_bytes().startswith(b"%PDF")
    with Image.open(folder / "a 1.5.png") as image:
        assert image.format == "PNG"


def test_the_dialog_has_room_for_its_words_in_a_talk(app):
    app.key("F5")
    dialog = export_dialog(app.settle())
    assert app.store.session.presenting and dialog.dark.width() >= dialog.dark.sizeHint().width()
    app.store.set(message=None)  # its timer would outlive the window


def test_the_note_bar_is_on_the_plane_and_clear_of_the_notice(app):
    app.key("T")
    app.settle().pane.notice.say("No straight boundary separates the classes. " * 3)
    bar, notice, plot = (
        QRect(widget.mapTo(app.window, QPoint()), widget.size())
        for widget in (app.workspace.stage.note_bar, app.pane.notice, app.pane.plot)
    )
    assert plot.contains(bar) and not bar.intersects(notice)


@pytest.mark.parametrize(("size", "has_mesh"), [(60, True), (900, False)])
def test_a_figure_of_any_size_has_the_mesh_only_if_the_screen_has(launch, size, has_mesh):
    document = generated(size=size, model="knn").with_layer("k_cells", True)
    app = launch(document.with_panes((document.pane,) * 4)).settle()
    assert any(key.layer == "k_cells" for key in app.store.result.keys) == has_mesh
    exporter = export_dialog(app)._exporter
    for options in map(figure_options, ("slide", "column", "200x200")):
        marks = exporter.content(options).charts[0].marks
        assert any(getattr(mark, "layer", "") == "k_cells" for mark in marks) == has_mesh


def test_typed_limits_are_checked_and_reach_the_figure(launch):
    app = launch(generated(size=20)).settle()
    dialog = export_dialog(app)
    retype(dialog.limits, "0, 2, 1")
    assert app.settle() and "LEFT,RIGHT" in dialog.problem.text()
    retype(dialog.limits, "0, 2, -1, 1")
    options = app.settle() and dialog.options()
    (viewport,) = viewports_of(dialog._exporter.content(options), options.size, 1)
    assert viewport.box == (0, 2, -1, 1) and not dialog.problem.text()
