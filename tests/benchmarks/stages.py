"""What the time from a mouse move to the painted boundary is made of."""

import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import numpy as np

from playground.engine.fitting import Fitter
from playground.render import live
from playground.ui.canvas.trainer import Trainer
from tests.benchmarks.window import DRAGS, ROUNDS, PaintWatcher, drag_latencies, moons_document
from tests.driver import Driver

STAGES = {  # in order; each lasts until this call returns
    "the mouse event": (Driver, "move"),
    "the fit": (Fitter, "outcome"),
    "scores and summary": (live, "scores_of"),
    "grid and contours": (live, "picture_of"),
    "lightening the marks": (live, "lightened"),
    "updating the widgets": (Trainer, "_publish"),
    "painting the window": (PaintWatcher, "seconds"),
}


def stamping(function, stage, stamps):
    def stamped(*arguments, **options):
        started, result = time.perf_counter(), function(*arguments, **options)
        stamps.append((stage, started, time.perf_counter()))
        return result

    return stamped


def stage_seconds(driver):
    """The median of each stage, over the moves that went through all of them once."""
    stamps, moves = [], []
    with ExitStack() as stack:
        for stage, (owner, name) in STAGES.items():
            stack.enter_context(patch.object(owner, name, stamping(getattr(owner, name), stage, stamps)))
        for _ in range(ROUNDS):
            drag_latencies(driver)
    for first in range(len(stamps)):
        move = stamps[first : first + len(STAGES)]
        if [stage for stage, *_ in move] == list(STAGES):
            moves.append(np.diff([move[0][1], *(end for *_, end in move)]))
    return np.median(moves, axis=0)


def print_stages():
    columns = {}
    for title, model, params, _ in DRAGS:
        with tempfile.TemporaryDirectory() as home:
            driver = Driver(moons_document(500, model).with_params(params), Path(home)).settle()
            columns[title] = stage_seconds(driver)
            driver.close()
    print("| ms of one move |", " | ".join(columns), "|\n" + "| --- " * (len(columns) + 1) + "|")
    for stage, *seconds in zip(STAGES, *columns.values(), strict=True):
        print(f"| {stage} |", " | ".join(f"{1e3 * value:.1f}" for value in seconds), "|")
