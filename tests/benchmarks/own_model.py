"""The textbook KNN, loaded as a user's file, against the usual loop."""

import tempfile
import time
from pathlib import Path

import numpy as np

from playground.external.templates import TEXTBOOK
from tests.benchmarks.latency import usual_loop
from tests.benchmarks.window import ROUNDS, drag_latencies, moons_document
from tests.driver import Driver, spin, wait_until


def reload_seconds(driver, path):
    """From a save to the first picture of the new code."""
    spin(1000)
    store, old, started = driver.store, driver.store.adapter, time.perf_counter()
    path.write_bytes(path.read_bytes() + b"\n")
    wait_until(lambda: store.adapter is not old and store.current_fit)
    return time.perf_counter() - started


def print_own_model():
    with tempfile.TemporaryDirectory() as home:
        (path := Path(home) / "my_knn.py").write_bytes((TEXTBOOK / "knn.py").read_bytes())
        driver = Driver(moons_document(200, "knn"), Path(home)).settle()
        driver.window.files.open(path)
        wait_until(lambda: driver.document.pane.model == str(path) and driver.store.current_fit)
        driver.settle = lambda: spin(300)  # the cells far from the boundary need not be waited for
        ours, sharp, theirs = [], [], []
        for _ in range(ROUNDS):
            times, release = drag_latencies(driver)
            ours, sharp = ours + times, [*sharp, release]
            driver.pane.cancel()  # or the usual loop would share the processor with it
            spin(500)
            theirs += usual_loop(driver.dataset, "knn")
        reloads = [reload_seconds(driver, path) for _ in range(5)]
        driver.close()
    print("| 200 points | drag, median | 95th percentile | usual loop | sharp boundary | save to picture |")
    figures = np.median(ours), np.percentile(ours, 95), *map(np.median, (theirs, sharp, reloads))
    print("| --- " * 6 + "|\n| textbook KNN |", " | ".join(f"{1e3 * value:.0f} ms" for value in figures), "|")
