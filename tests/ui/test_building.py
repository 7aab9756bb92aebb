import pytest

from playground.files.saved import load_document, save_document
from playground.models.tree.built import decoded
from playground.render.options import FigureOptions
from playground.render.scene import Scene
from tests.documents import generated


def box_of(app, name):
    return next(c.box for c in app.workspace.view_panel.controls.values() if c.param.name == name)


def cuts(document):
    return decoded(document.options.get("beat", {}).get("tree"))


def test_a_tree_is_built_with_the_mouse_undone_saved_and_exported(launch, tmp_path):
    app = launch(generated("xor", 60, "tree")).settle()
    dataset = app.dataset
    app.open_view("diagram").push("Build your own")
    for point in ((0.1, 0.5), (-0.6, 0), (0.8, 0)):
        app.settle().click(app.spot(point))
    assert {route: cut[0] for route, cut in cuts(app.document).items()} == {(): 0, (0,): 1, (1,): 1}
    app.settle().click(app.spot((0.1, -1)))
    app.settle().type(box_of(app, "threshold"), "0")
    assert cuts(app.document)[()] == (0, 0) and app.dataset is dataset and app.store.work.modified
    assert "You beat the greedy tree" in app.settle().workspace.view_panel.view.accessibleDescription()

    built = cuts(app.document)
    app.drag(app.spot((0, -1)), app.spot((-0.7, -1)))
    assert cuts(app.document)[()][1] == pytest.approx(-0.7, abs=0.02)
    app.settle().push("Fold into a leaf")
    assert not cuts(app.document)
    app.key("Ctrl+Z")
    app.key("Ctrl+Z")
    save_document(app.document, tmp_path / "tree.blab")
    opened = load_document(tmp_path / "tree.blab")
    assert cuts(opened) == built
    (chart,) = Scene(opened).plane(FigureOptions(600, 400)).charts
    assert chart.title.startswith("Your tree") and not chart.note


def test_a_typed_line_is_one_undo_step_and_a_bad_one_is_refused(launch):
    app = launch(generated("blobs", 20, kernel="linear")).settle()
    app.command("model.build")
    app.settle().type(box_of(app, "w"), "1, -2")
    assert app.document.options["beat"]["line"][:2] == (1, -2)
    app.settle().type(box_of(app, "w"), "1")
    assert "two numbers" in app.message and box_of(app.settle(), "w").text() == "1, −2"
    app.command("edit.undo")
    assert not app.document.options and not app.store.work.modified
