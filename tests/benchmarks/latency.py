"""From a mouse move to the painted boundary, in turn with the usual loop and with another checkout."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from sklearn import datasets, ensemble, inspection, neighbors, svm, tree

from playground.core.features import from_features
from playground.core.projection import ColumnPair
from playground.engine import documents
from playground.ui.panels.slice import SlicePanel
from tests.benchmarks.window import DRAGS, MOVES, PaintWatcher, drag_latencies, moons_document
from tests.driver import Driver

ROUNDS, FEW_ROUNDS = 9, 3
USUAL_FRAMES = 3  # a round
RETINA_TARGETS = (1.5, 1.5, 2)
SLICE_TARGET = 5
ESTIMATORS = {
    "svm": svm.SVC,
    "tree": tree.DecisionTreeClassifier,
    "forest": ensemble.RandomForestClassifier,
    "knn": neighbors.KNeighborsClassifier,
}
# Each checkout brings its own driver, which knows the names of its own modules.
DRAGGING_COMMAND = """
import json, pathlib, sys, tempfile
from playground.render.startup import start_with_display
start_with_display()
from tests.benchmarks import window

window.MOVES = int(sys.argv[2])
with tempfile.TemporaryDirectory() as home:
    driver = window.Driver(window.moons_document(500, sys.argv[1]), pathlib.Path(home), (1470, 920)).settle()
    window.drag_latencies(driver)
    print(flush=True)
    for _ in sys.stdin:
        print(json.dumps(window.drag_latencies(driver)), flush=True)
    driver.close()
"""


def usual_loop(dataset, model, refit=True, **params):
    """A scikit-learn fit, DecisionBoundaryDisplay's 100×100 map, and a matplotlib redraw."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    X, y = dataset.values.copy(), dataset.labels
    canvas = FigureCanvasAgg(Figure(figsize=(6.8, 5.6), dpi=100))
    axes, estimator = canvas.figure.add_subplot(), ESTIMATORS[model](**params)

    def draw_slice():
        xx0, xx1 = np.meshgrid(*(np.linspace(own.min() - 1, own.max() + 1, 100) for own in X.T[:2]))
        spots = np.tile(np.median(X, axis=0), (xx0.size, 1))
        spots[:, 0], spots[:, 1] = xx0.ravel(), xx1.ravel()
        axes.contourf(xx0, xx1, estimator.predict(spots).reshape(xx0.shape), alpha=0.3)

    def frame(refit):
        started = time.perf_counter()
        X[0] += 0.01
        axes.clear()
        if refit:
            estimator.fit(X, y)
        if X.shape[1] == 2:
            inspection.DecisionBoundaryDisplay.from_estimator(estimator, X, ax=axes, alpha=0.3)
        else:
            draw_slice()
        axes.scatter(*X.T[:2], c=y)
        canvas.draw()
        return time.perf_counter() - started

    frame(True)
    return [frame(refit) for _ in range(USUAL_FRAMES)]


def figures(rounds):
    """The moves' median and 95th percentile, and the release: each the median of the rounds."""
    return np.median([(*np.percentile(moves, (50, 95)), release) for moves, release in rounds], axis=0)


def against(ratio, target):
    if target is None:
        return f"{ratio:.1f}"
    return f"{ratio:.1f} ({target})" if ratio >= target else f"**{ratio:.1f}** ({target})"


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_head(*cells):
    print_row(*cells)
    print_row(*["---"] * len(cells))


def print_latency():
    print_head("500 points", "usual loop", "drag, median", "drag, 95th percentile", "exact, on release")
    for title, model, params, targets in DRAGS:
        with tempfile.TemporaryDirectory() as home:
            driver = Driver(moons_document(500, model).with_params(params), Path(home)).settle()
            ours, theirs = [], []
            for _ in range(FEW_ROUNDS if params else ROUNDS):
                ours.append(drag_latencies(driver))
                theirs += usual_loop(driver.dataset, model, **params)
            driver.close()
        usual = np.median(theirs)
        cells = (
            f"{1e3 * seconds:.1f} ms: {against(usual / seconds, target)}"
            for seconds, target in zip(figures(ours), targets, strict=True)
        )
        print_row(title, f"{1e3 * usual:.0f} ms", *cells)


@contextmanager
def dragger(checkout, model):
    """A window at scale 2 in a process of its own, which drags once at each call and sleeps between."""
    command = [sys.executable, "-c", DRAGGING_COMMAND, model, str(MOVES)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        command, cwd=checkout, env={**os.environ, "QT_SCALE_FACTOR": "2"}, **pipes
    ) as child:

        def drag():
            print(file=child.stdin, flush=True)
            return json.loads(child.stdout.readline())

        assert child.stdout.readline(), f"the window of {checkout} did not open"
        yield drag


def print_retina(checkouts):
    print_head("500 points, scale 2", "drag, median", "drag, 95th percentile", "exact, on release")
    for title, model, *_ in DRAGS[:4]:
        with ExitStack() as stack:
            drags = [stack.enter_context(dragger(checkout, model)) for checkout in checkouts]
            rounds = [[figures([drag()]) for drag in drags] for _ in range(ROUNDS)]
        ours, *others = np.swapaxes(rounds, 0, 1)
        cells = [f"{1e3 * seconds:.1f} ms" for seconds in np.median(ours, axis=0)]
        for theirs in others:  # a ratio within each round, since the machine drifts
            ratios = map(against, np.median(theirs / ours, axis=0), RETINA_TARGETS)
            cells = [f"{cell}: {ratio}" for cell, ratio in zip(cells, ratios, strict=True)]
        print_row(title, *cells)


def wide_document(model):
    X, y = datasets.make_classification(500, 30, n_informative=6, shuffle=False, random_state=0)
    dataset = from_features(X, y, ("A", "B"), [f"f{index}" for index in range(30)], ColumnPair(0, 1))
    document = documents.with_dataset(documents.blank_document(), dataset).with_model(model)
    return replace(documents.with_features(document, range(30)), standardize=False)


def scrub_latencies(driver):
    slider, watcher = driver.window.findChild(SlicePanel).place.slider, PaintWatcher(driver)
    start, *spots = (driver.on(slider, share) for share in np.linspace(0.1, 0.9, MOVES + 1))
    driver.press(start)
    driver.settle()
    times = [watcher.seconds(partial(driver.move, spot), watcher.shows_the_fit) for spot in spots]
    driver.release(spots[-1])
    driver.store.undo()
    driver.settle()
    return times


def print_slices():
    print_head("500 rows of 30 features", "usual loop", "drag, median", "without its fit", "scrub, median")
    for title, model, *_ in DRAGS[:4]:
        with tempfile.TemporaryDirectory() as home:
            driver = Driver(wide_document(model), Path(home)).settle()
            params = {"gamma": driver.store.current_fit.params["gamma"]} if model == "svm" else {}
            usual = partial(usual_loop, driver.dataset, model, **params)
            rounds = [
                [
                    np.median(own)
                    for own in (usual(), drag_latencies(driver)[0], usual(False), scrub_latencies(driver))
                ]
                for _ in range(FEW_ROUNDS)
            ]
            driver.close()
        cells = []
        for theirs, ours in np.reshape(np.median(rounds, axis=0), (2, 2)):
            cells += [
                f"{1e3 * theirs:.0f} ms",
                f"{1e3 * ours:.1f} ms: {against(theirs / ours, SLICE_TARGET)}",
            ]
        print_row(title, *cells)
