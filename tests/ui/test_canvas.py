"""The canvas's items show the picture that an export paints."""

from dataclasses import replace

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPoint, QRect, QRectF
from PySide6.QtGui import QImage

from playground.core.geometry import Box
from playground.core.marks import Lines, Points
from playground.engine.figures import pane_marks
from playground.engine.fitting import attempt
from playground.engine.viewport import Viewport
from playground.models import ADAPTERS, BUILT_IN
from playground.render.lightening import lightened
from playground.render.painter import Placement, Raster, blank_image, layer_image, paint_marks, painting
from playground.render.strokes import dashes
from playground.render.surface import Surface
from playground.render.theme import DARK, LIGHT
from tests.documents import generated, of_points, ring_of_classes
from tests.driver import pixels, spin

COMMON_LAYERS = ("regions", "confidence", "boundary", "mistakes", "best", "grid", "numbers")
VISIBLY = 40  # of 255


def opened(launch, document):
    app = launch(document)
    app.store.amend(lambda document: replace(document, open_view=None))
    return app.settle()


def plane_of(image, plot, origin=None):
    """The plane's pixels, without the rim that the axes overlap."""
    ratio, shown = plot.devicePixelRatioF(), plot.shown()
    corner = (plot.plotItem.vb.scenePos().toPoint() + (origin or QPoint())) * ratio
    size = round(shown.width * shown.density), round(shown.height * shown.density)
    return inner(image.copy(QRect(corner.x(), corner.y(), *size)))


def inner(image):
    return pixels(image.convertToFormat(QImage.Format.Format_RGB32))[2:-2, 2:-2, :3]


def canvas(app):
    return plane_of(app.settle().pane.plot.grab().toImage(), app.pane.plot)


def exported(app):
    """An export's marks and painter. Its points are put on whole pixels, as they are on a screen."""
    document, shown = app.document, app.pane.plot.shown()
    marks = pane_marks(document, attempt(document.spec()), None, shown)
    return inner(layer_image(marks, shown, app.store.session.theme, opaque=True))


def differing(first, second, by=VISIBLY):
    return int((np.abs(first - second).max(axis=2) > by).sum())


def show_layers(app, layers):
    app.store.amend(lambda document: replace(document, layers=frozenset(layers)))


@pytest.mark.parametrize("model", BUILT_IN)
def test_every_layer_is_as_exported(launch, model):
    params = {"kernel": "linear"} if model == "svm" else {"max_depth": 3} if model != "knn" else {}
    app = opened(launch, replace(generated("moons", 40, model, **params), probe=(0.4, 0.3)))
    show_layers(app, ())
    bare = canvas(app)
    noise = np.abs(bare - exported(app)).sum()
    assert differing(bare, exported(app)) < 10
    for name in (*COMMON_LAYERS, *(layer.name for layer in ADAPTERS[model].layers)):
        show_layers(app, [name])
        ours, theirs = canvas(app), exported(app)
        drawn = differing(theirs, bare, by=4)
        assert drawn > 20, name
        assert differing(ours, theirs) <= 10 + drawn / 100, name
        assert np.abs(ours - theirs).sum() < noise + 0.2 * np.abs(theirs - bare).sum(), name


@pytest.mark.parametrize(("theme", "zoom"), [(LIGHT, 1.0), (DARK, 1.0), (LIGHT, 1.5)])
def test_many_classes_test_points_and_stacks_are_as_exported(launch, theme, zoom):
    data = ring_of_classes(7, 140).dataset
    rows = np.r_[:140, :5]
    app = opened(launch, of_points(data.points[rows], data.labels[rows]).with_test_percent(25))
    app.store.set(theme=theme, zoom=zoom)
    show_layers(app, app.document.layers - {"boundary"})  # an export strokes a shared border twice
    assert differing(canvas(app), exported(app)) < 50


def test_stock_items_draw_the_model_and_only_those_of_changed_marks_are_set(launch, monkeypatch):
    monkeypatch.setattr("playground.render.live.WORTH_A_DRAFT", 60)
    app = opened(launch, generated("moons", 200, "svm"))
    kinds = pg.ImageItem, pg.PlotCurveItem, pg.PlotCurveItem, pg.ScatterPlotItem
    assert all(isinstance(*pair) for pair in zip(app.pane.model.items, kinds, strict=True))
    changed = []
    for item in (*app.pane.model.items[1:3], *app.pane.points.items):
        item.sigPlotChanged.connect(changed.append)
    app.switch_layer("support")
    assert len(app.settle().pane.model.items) == 3 and not changed


def test_a_large_offset_keeps_its_digits(launch):
    data = generated("moons", 60).dataset
    points = np.rint(data.points * 64) / 64
    near, far = (opened(launch, of_points(points + at, data.labels, model="tree")) for at in (0, 2.0**33))
    assert differing(canvas(far), exported(far)) < 30
    assert differing(exported(far), np.full_like(exported(far), 255)) > 3000
    assert len(far.pane.points.items[0].getData()[0]) == len(near.pane.points.items[0].getData()[0]) == 60


def test_a_zoom_is_sharp_before_any_worker_answers(launch):
    app = opened(launch, generated("moons", 200, "svm"))
    show_layers(app, ["boundary", "support"])
    old, plot = app.settle().store.result, app.pane.plot
    app.wheel(app.on(plot), 6)
    at_once = plane_of(plot.viewport().grab().toImage(), plot)  # without a notice of lateness
    assert app.store.result is old and plot.shown() != old.request.viewport
    assert differing(at_once, canvas(app.rest()), by=110) < 30


@pytest.mark.parametrize("size", [200, 4000])
def test_a_pan_slides_the_picture_and_ends_as_exported(launch, size):
    app = opened(launch, generated("moons", size, "tree", max_depth=3))
    show_layers(app, ["boundary"])  # which is exact in a draft too, should one come first
    before, plot = canvas(app), app.pane.plot
    app.press(start := app.on(plot, 0.2, 0.05))
    app.move(end := start + QPoint(40, 25))
    right, down = (round(side * plot.devicePixelRatioF()) for side in (40, 25))
    at_once = plane_of(plot.viewport().grab().toImage(), plot)  # without a notice of lateness
    assert (
        differing(at_once[down:, right:], before[:-down, :-right]) < 50
    )  # one point may round the other way
    app.release(end)
    assert differing(canvas(app), exported(app)) < 100
    assert all(layer.pos().isNull() for layer in plot.plane.layers)


@pytest.mark.parametrize("model", BUILT_IN)
def test_repainting_only_what_changed_leaves_nothing_behind(launch, model, monkeypatch):
    monkeypatch.setattr("playground.ui.canvas.pane.AT_REST", 60_000)
    app = opened(launch, generated("moons", 150, model))
    plot = app.pane.plot

    def left_behind():
        spin(20)
        window = app.settle().window
        shown = window.screen().grabWindow(window.winId()).toImage()
        on_screen = plane_of(shown, plot, plot.mapTo(window, QPoint()))
        return differing(on_screen, canvas(app), by=12)

    app.press(start := app.spot(app.dataset.points[0]))
    for step in range(1, 6):
        app.move(end := start + QPoint(23 * step, 17 * step))
        assert left_behind() == 0
    app.release(end)
    for spot in (start, start + QPoint(60, -45), start + QPoint(-30, 70), QPoint(5, 5)):
        app.move(spot)
        assert left_behind() == 0
    for name in sorted(app.document.layers & {"regions", "boundary", "mistakes", "support"}) * 2:
        show_layers(app, app.document.layers ^ {name})
        assert left_behind() == 0, name


def test_a_crowd_is_painted_by_a_worker_into_one_image(launch):
    app = opened(launch, generated("moons", 8000, "tree", max_depth=3))
    (image,) = app.pane.points.items
    assert isinstance(image, pg.ImageItem)
    assert differing(canvas(app), exported(app)) < 100


def test_each_point_may_have_its_own_opacity(launch):
    app = opened(launch, of_points([[0, 0], [4, 4]], [0, 1]))
    show_layers(app, ())
    shown, places = app.settle().pane.plot.shown(), np.array([[1.0, 2], [2, 2], [3, 2]])
    faded = Points(places, "text", 20, opacity=np.array([1.0, 0.5, 0.125]))
    app.pane.tools.show_marks([faded], shown, LIGHT)
    place = Placement(shown.box, QRectF(0, 0, shown.width, shown.height))
    figure = blank_image(shown.width, shown.height, shown.density, LIGHT)
    with painting(figure, shown.density) as painter:
        paint_marks(Surface(painter, LIGHT), place, [faded])
    columns, rows = (place.to_pixels(places) * shown.density - 2).astype(int).T
    expected = 255 - faded.opacity * (255 - LIGHT.colour("text").red())
    for picture in (canvas(app), inner(figure)):
        assert picture[rows, columns, 2] == pytest.approx(expected, abs=2)


def test_dashes_run_on_round_a_corner_and_start_afresh_on_another_curve():
    segments = np.array([[[0.0, 0], [2, 0]], [[2, 0], [7, 0]], [[7, 0], [7, 6]], [[20, 0], [25, 0]]])
    expected = [[0, 0, 4, 0], [6, 0, 7, 0], [7, 0, 7, 3], [7, 5, 7, 6], [20, 0, 24, 0]]
    assert dashes(segments, 4, 2, in_curves=True).reshape(-1, 4).tolist() == expected
    assert dashes(segments, 4, 2, in_curves=False)[:, 0].tolist() == [[0, 0], [2, 0], [7, 0], [20, 0]]
    assert not len(dashes(segments[:0], 4, 2, True)) and not len(dashes(segments * 0, 4, 2, True))


def test_thinning_keeps_a_curve_within_a_tenth_of_a_pixel_and_keeps_its_ends():
    angles = np.linspace(0, 2 * np.pi, 3000)
    circle, spike = (
        400 * np.column_stack([np.cos(angles), np.sin(angles)]),
        np.array([[0.0, 0], [9, 0], [1, 0]]),
    )
    viewport = Viewport(Box(-500, 500, -500, 500), 500, 500, 2)
    (mark,) = lightened([Lines([circle, spike, circle[:1]])], viewport, LIGHT)
    assert not isinstance(mark, Raster)
    thinned, *others = mark.paths
    assert len(thinned) < 500 and [len(path) for path in others] == [3, 1]
    np.testing.assert_array_equal(thinned[[0, -1]], circle[[0, -1]])
    assert np.hypot(*((thinned[1:] + thinned[:-1]) / 2).T).min() > 399.9
