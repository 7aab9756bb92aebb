import numpy as np
import pytest
from PySide6.QtCore import QPoint

from playground.core.marks import Points, Regions
from playground.models import ADAPTERS
from tests.documents import generated
from tests.driver import RIGHT, wait_until


def words(app):
    return app.settle().workspace.view_panel.view.accessibleDescription()


def in_chart(app, point, chart=0):
    page = app.settle().workspace.view_panel.view.page
    x, y = page.painted.layout.frames[chart].place.to_pixels(point)
    return page.mapTo(app.window, QPoint(round(x), round(y)))


@pytest.mark.parametrize("name", ADAPTERS)
def test_every_view_opens_fits_the_panel_and_exports(launch, name, tmp_path):
    app = launch(generated(model=name, size=40)).settle()
    app.key("R")
    app.click(app.spot((0.4, 0.3)))
    assert app.document.open_view == ("diagram" if name == "tree" else "why")
    for view in ADAPTERS[name].views_for(app.dataset):
        app.open_view(view.name)
        assert words(app) and app.document.open_view == view.name
        assert app.workspace.view_panel.view.verticalScrollBar().maximum() == 0, view.name
    app.command("export.view")
    app.push("Save…", app.dialog())
    app.choose_file(tmp_path / "view.png")
    assert (tmp_path / "view.png").read_bytes().startswith(b"\x89PNG")


def test_the_explanation_follows_the_cursor_then_the_pinned_probe(app):
    app.open_view("why")
    app.move(app.spot((0, 1)))
    first = words(app)
    app.move(app.spot((1, -0.5)))
    assert words(app) != first
    app.take_tool("probe")
    app.click(app.spot((0, 1)))
    app.move(app.spot((1, -0.5)))
    assert words(app) == first
    app.click(app.spot((0, 1)), RIGHT)
    assert app.document.probe is None


def test_a_view_updates_while_a_point_is_dragged(app):
    before, start = words(app), app.spot(app.dataset.points[0])
    app.press(start)
    app.move(app.spot((1.3, -0.6)))
    assert words(app) != before


def test_a_view_in_the_models_place_follows_every_move_and_its_panel_catches_up(launch):
    app = launch(generated(model="forest", n_estimators=12)).settle()
    app.open_view("members")
    row = int(np.argmin(app.dataset.is_test))
    start = app.settle().spot(app.dataset.points[row])

    def shows_the_point(content):
        drawn = np.concatenate([mark.xy for mark in content.plane if isinstance(mark, Points)])
        return (drawn == app.dataset.points[row]).all(axis=1).any()

    app.press(start)
    for step in range(1, 5):
        app.move(start + QPoint(12 * step, 0))
        wait_until(lambda: shows_the_point(app.store.session.view_content))
    panel = app.settle().workspace.view_panel.view.page.painted.content
    assert shows_the_point(panel) and any(isinstance(mark, Regions) for mark in panel.charts[0].marks)
    app.release(start + QPoint(48, 0))
    app.key("I")
    assert app.settle().pane.model.isVisible() and app.differs_from_fresh_fit() == 0


def test_a_slow_view_in_the_models_place_gives_way_to_the_live_picture_in_a_drag(launch):
    app = launch(
        generated(model="forest", n_estimators=12).with_options("variance", {"between": "trees"})
    ).settle()
    app.open_view("variance")
    start = app.settle().spot(app.dataset.points[np.argmin(app.dataset.is_test)])
    assert not app.pane.model.isVisible()
    app.press(start)
    app.move(start + QPoint(30, 0))
    assert app.settle().pane.model.isVisible() and app.pane.model.items and app.store.current_fit
    app.release(start + QPoint(30, 0))
    assert not app.settle().pane.model.isVisible()


def test_a_click_on_the_validation_curve_sets_the_parameter(app):
    app.open_view("validation")
    box = app.settle().workspace.view_panel.view.page.painted.layout.frames[0].place.box
    app.click(in_chart(app, (3.0, box.centre[1])))
    assert app.document.pane.params["C"] == pytest.approx(1000, rel=0.5)
    app.key("Ctrl+Z")
    assert app.document.pane.params["C"] == 1


def test_a_handle_on_the_plane_drags_the_users_line_and_no_point(launch):
    app = launch(generated("separable", kernel="linear")).settle()
    app.open_view("beat")
    before, dataset = words(app), app.dataset
    grip = app.spot(app.store.session.view_content.handles[0].at)
    app.drag(grip, grip + QPoint(50, 10))
    assert words(app) != before and app.dataset is dataset


def test_a_views_slider_keeps_working_through_a_whole_drag(launch):
    app = launch(generated(model="tree")).settle()
    app.open_view("diagram")
    (control,) = app.settle().workspace.view_panel.controls.values()
    app.press(app.on(control.slider, 0.6))
    app.settle().move(app.on(control.slider, 0.0))
    assert app.document.options["diagram"]["splits"] == 0
    assert app.settle().store.session.view_content.covers_model and not app.pane.model.isVisible()


def test_a_closed_view_computes_nothing_and_leaves_the_plane_clean(app):
    app.open_view("variance")
    assert app.settle().pane.inside.items
    app.key("I")
    shown = app.workspace.view_panel.view.page.painted
    app.click(app.spot((-1.2, -1.0)))
    assert app.settle().workspace.view_panel.view.page.painted is shown
    assert not app.pane.inside.items


def test_the_arithmetic_is_folded_away_until_it_is_asked_for(app):
    short = words(app.open_view("why"))
    app.push("Show the arithmetic")
    assert words(app).startswith(short) and len(words(app)) > len(short)


def test_a_view_that_needs_another_kernel_offers_it(app):
    app.open_view("beat").tap(app.workspace.view_panel.offer)
    assert (
        app.settle().document.pane.params["kernel"] == "linear"
        and not app.workspace.view_panel.offer.isVisible()
    )
