"""From starting Python to the first painted boundary, in this checkout and in another."""

import os
import subprocess
import sys
import tempfile
import time
from operator import truediv
from statistics import median

LAUNCHES = 9
TARGET = 1.25
REPORTING_COMMAND = """
import gc, os, time
from playground.cli import main

def watch_paints(freeze=gc.freeze):  # the last call before the event loop, so the app orders its own imports
    from PySide6.QtCore import QEvent, QObject
    from PySide6.QtWidgets import QApplication

    class Watcher(QObject):
        def eventFilter(self, viewport, event):
            if event.type() == QEvent.Type.Paint and window.store.result:
                viewport.removeEventFilter(self)
                QApplication.sendEvent(viewport, event)
                print(time.time(), flush=True)
                os._exit(0)
            return False

    window = next(widget for widget in QApplication.topLevelWidgets() if hasattr(widget, "workspace"))
    window.workspace.stage.panes[0].plot.viewport().installEventFilter(Watcher(window))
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


def print_launch(checkouts):
    with tempfile.TemporaryDirectory() as bytecode:
        _compiling, *rounds = (
            [launch_seconds(checkout, bytecode) for checkout in checkouts] for _ in range(1 + LAUNCHES)
        )
    ours, *others = zip(*rounds, strict=True)
    print(f"From starting Python to the first painted boundary takes {median(ours):.2f} s.")
    for theirs in others:
        ratio = median(map(truediv, theirs, ours))
        shown = f"{ratio:.2f}" if ratio >= TARGET else f"**{ratio:.2f}**"
        print(f"The last release takes {median(theirs):.2f} s, and its time ÷ ours is {shown} ({TARGET}).")
