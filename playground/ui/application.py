"""Starting the app."""

import gc
import signal
import sys
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QSize, QStandardPaths, QTimer
from PySide6.QtWidgets import QApplication

from playground.core.document import Document
from playground.core.errors import failure_of
from playground.core.lesson import Bookmark, Lesson
from playground.files.tables import Imported
from playground.render.startup import start_with_display
from playground.ui import edits
from playground.ui.store import Store
from playground.ui.window import Window

FIRST_VIEW = "confusion"  # calm: it draws nothing on the plane until it is pointed at
SCREEN_SHARE = 0.85
SMALLEST_START = (1280, 720)
TITLE_BAR = 40


@dataclass(frozen=True)
class Opening:
    document: Document
    path: Path | None = None  # of the saved file that it came from
    imported: Imported | None = None
    lesson: Lesson | None = None


@cache
def prepare_process() -> GarbageCollector:
    QApplication.setStyle("Fusion")
    sys.setswitchinterval(0.001)  # or a busy worker holds the GUI thread up for 5 ms at a time
    # Having freed one large block, glibc keeps smaller ones for reuse, so frames cause no page faults.
    np.empty(30_000_000, dtype=np.uint8)
    # Collects cycles on the GUI thread only: a worker that frees a QObject with a live timer crashes.
    return GarbageCollector(interval=1.0)


def open_window(opening: Opening, home: Path) -> Window:
    prepare_process()
    document = opening.document if opening.path else replace(opening.document, inside=FIRST_VIEW)
    store = Store(document, opening.path)
    window = Window(store, home)
    if opening.lesson:
        store.go_to(Bookmark(opening.lesson))
    elif not opening.path:
        edits.greet_data(store, opening.imported.summary() if opening.imported else "")
    room = window.screen().availableSize()
    window.resize((room * SCREEN_SHARE).expandedTo(QSize(*SMALLEST_START)).boundedTo(room))
    if room.height() < SMALLEST_START[1] + TITLE_BAR:
        window.showMaximized()
    else:
        window.show()
    return window


def run_window(opening: Opening) -> int:
    application = start_with_display()
    application.setApplicationName("boundary-lab")
    home = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))
    window = open_window(opening, home)
    sys.excepthook = lambda _, error, __: window.store.complain(failure_of(error).text)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C ends it like a kill: the work is offered next time
    gc.freeze()  # what exists now is permanent, so later collections need not look at it
    QTimer.singleShot(0, window.recovery.offer)
    return application.exec()
