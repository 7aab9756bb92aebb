"""The window: timing a drag, with each view open and among 20,000 points."""

import resource
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, QTimer

from playground.core.generators import Recipe
from playground.engine import documents
from playground.engine.views import POINTS_TAB
from playground.models import ADAPTERS
from playground.ui import edits
from tests.driver import Driver, spin

MOVES = 38  # once round the circle
ROUNDS = 3
DRAGS = (  # the targets are for the median, the 95th percentile and the release
    ("SVM", "svm", {}, (12, 6, 2)),
    ("Decision tree", "tree", {}, (8, 6, 2)),
    ("Random forest", "forest", {}, (15, 12, 5)),
    ("KNN", "knn", {}, (12, 6, 2)),
    ("KNN, k = 200", "knn", {"n_neighbors": 200}, (15, None, None)),
)
VIEW_TARGET = 1.3


def moons_document(size, model):
    return documents.with_recipe(documents.blank_document(), Recipe("moons", size)).with_model(model)


def circling(start, step):
    return start + QPoint(round(40 * np.sin(step / 6)) + 6, round(40 - 40 * np.cos(step / 6)))


def hardest_row(driver):
    """A point near the middle, where moving it moves the boundary."""
    return int(np.argmin(np.hypot(*(driver.dataset.points - (0.5, 0.25)).T)))


class PaintWatcher(QObject):
    """Waits until a paint that shows what `ready` asks for has reached the window."""

    def __init__(self, driver):
        super().__init__()
        self._store, self._loop, self._ready = driver.store, QEventLoop(), lambda: False
        self._cover, self._plot = driver.pane.cover, driver.pane.plot
        self._patience = QTimer(self, singleShot=True, interval=10_000)
        self._patience.timeout.connect(self._loop.quit)
        driver.pane.plot.viewport().installEventFilter(self)
        self._store.watch(lambda: self._store.result, self._note_content)

    def _note_content(self, _):
        self._old_content = self._store.session.view_content
        # A fit that changes no pixel asks for no paint. A pixel far from the hand would slow Qt's clipping.
        at = self._plot.pixel_of(self._store.session.cursor or self._plot.place.box.centre).toPoint()
        self._plot.viewport().update(at.x(), at.y(), 1, 1)

    def shows_the_fit(self):
        """Where a view stands in for the model's picture, it must have caught up too."""
        content = self._store.session.view_content
        behind = content and content.covers_model and (content is self._old_content or self._cover.awaited)
        return self._store.current_fit and not behind

    def eventFilter(self, _, event):
        if event.type() == QEvent.Type.Paint and self._ready():
            self._painted = True
            self._loop.quit()  # takes effect after this paint and its flush
        return False

    def seconds(self, act, ready):
        before = self._store.result
        self._ready, self._painted = lambda: self._store.result is not before and ready(), False
        self._patience.start()
        started = time.perf_counter()
        act()
        if not self._painted:
            self._loop.exec()
        assert self._painted, "the awaited picture was never painted"
        self._ready = lambda: False
        return time.perf_counter() - started


def drag_latencies(driver):
    start = driver.spot(driver.dataset.points[hardest_row(driver)])
    watcher, store = PaintWatcher(driver), driver.store
    driver.press(start)
    times = [
        watcher.seconds(lambda step=step: driver.move(circling(start, step)), watcher.shows_the_fit)
        for step in range(MOVES)
    ]
    sharp = watcher.seconds(lambda: driver.release(start), lambda: store.result.exact)
    store.undo()
    driver.settle()
    return times, sharp


def median_drag(driver, view):
    edits.open_view(driver.store, view)
    if view:  # so many points would otherwise leave a step view with only an offer to take fewer
        driver.store.amend(lambda document: document.with_options(view, {"subsample": True}))
    return np.median(drag_latencies(driver.settle())[0])


def print_views():
    """Three views are set against the drags with none before and after them, since the machine drifts."""
    print(f"| 500 points | no view | slowest view ÷ none (at most {VIEW_TARGET}) | the other views |")
    print("| --- " * 4 + "|")
    for model, adapter in ADAPTERS.items():
        with tempfile.TemporaryDirectory() as home:
            driver = Driver(moons_document(500, model), Path(home)).settle()
            closed, ratios = [median_drag(driver, None)], {}
            views = [*(view.name for view in adapter.views_for(driver.dataset)), POINTS_TAB]
            for first in range(0, len(views), 3):
                opened = {view: median_drag(driver, view) for view in views[first : first + 3]}
                closed.append(median_drag(driver, None))
                ratios |= {view: seconds / np.mean(closed[-2:]) for view, seconds in opened.items()}
            driver.close()
        slowest, *others = (
            f"{view} {ratio:.2f}" if ratio <= VIEW_TARGET else f"{view} **{ratio:.2f}**"
            for view, ratio in sorted(ratios.items(), key=lambda item: -item[1])
        )
        print(f"| {adapter.title} | {1e3 * np.median(closed):.1f} ms | {slowest} |", end=" ")
        print(", ".join(others), "|", flush=True)


def stalls(driver, start):
    """How long each mouse move keeps the GUI thread, its repaint included, at 60 moves a second."""
    times = []
    driver.press(start)
    for step in range(2 * MOVES):
        started = time.perf_counter()
        driver.move(circling(start, step))
        spin(0)
        times.append(time.perf_counter() - started)
        spin(max(round(16 - 1e3 * times[-1]), 0))
    driver.release(start)
    driver.store.undo()
    driver.settle()
    return f"{1e3 * np.median(times):.1f} / {1e3 * np.percentile(times, 95):.1f} ms"


def print_crowd():
    print(
        "| 20,000 points, median / 95th percentile | drag a point | pan | move a slider |\n"
        + "| --- " * 4
        + "|"
    )
    for name, adapter in ADAPTERS.items():
        with tempfile.TemporaryDirectory() as home:
            driver = Driver(moons_document(20_000, name), Path(home)).settle()
            slider = driver.control(edits.swept_param(driver.store).name).slider
            point = driver.spot(driver.dataset.points[hardest_row(driver)])
            spots = point, driver.on(driver.pane.plot, 0.2, 0.05), driver.on(slider, 0.35)
            print(f"| {adapter.title} |", " | ".join(stalls(driver, spot) for spot in spots), "|", flush=True)
            driver.close()
    print(f"\nPeak memory of the process: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
