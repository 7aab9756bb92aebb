"""From starting Python to the first painted boundary, in this checkout and in another."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

LAUNCHES = 9
REPORTING_COMMAND = """
import gc, os, time
from playground.cli import main

def watch_paints(freeze=gc.freeze):  # the last call before the event loop, so the app orders its own imports
    from playground.ui.canvas.layers import Layer

    def paint_and_report(layer, *arguments, paint=Layer.paint):
        paint(layer, *arguments)
        if layer.image is not None:
            print(time.time(), flush=True)
            os._exit(0)

    Layer.paint = paint_and_report
    freeze()

gc.freeze = watch_paints
main([])
"""


def launch_seconds(checkout, bytecode):
    """As a new user, with the bytecode that an installation has, but kept out of the checkout."""
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "XDG_DATA_HOME": home, "PYTHONPYCACHEPREFIX": bytecode}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        command, started = [sys.executable, "-c", REPORTING_COMMAND], time.time()
        done = subprocess.run(command, cwd=checkout, env=environment, capture_output=True, check=True)
        return float(done.stdout) - started


def print_launch(beside=None):
    checkouts = [Path(__file__).parents[2], *([beside] if beside else [])]
    with tempfile.TemporaryDirectory() as bytecode:
        _compiling, *rounds = (
            [launch_seconds(checkout, bytecode) for checkout in checkouts] for _ in range(1 + LAUNCHES)
        )
    print(f"Launch to the first boundary: {median(times[0] for times in rounds):.2f} s")
    if beside:
        ratio = median(ours / theirs for ours, theirs in rounds)
        print(f"{beside}: {median(times[1] for times in rounds):.2f} s; ours ÷ that: {ratio:.2f} (at most 1)")
