"""Starting the app."""

import contextlib
import ctypes
import gc
import logging
import os
import signal
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QSize, QStandardPaths, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from playground.core.assets import ASSETS
from playground.core.document import Document
from playground.core.errors import failure_of
from playground.lessons.lesson import Bookmark, Lesson
from playground.render.startup import Application, start_with_display
from playground.ui import edits
from playground.ui.commands.restart import take_over
from playground.ui.store import Store
from playground.ui.window import Window
from playground.ui.work import DOCUMENT, Work, stamp_of

if TYPE_CHECKING:
    from playground.tables.importing import Imported

SCREEN_SHARE = 0.85
SMALLEST_START = (1366, 768)  # on a screen with little more than this, the window fills it
TITLE_BAR = 40
M_ARENA_MAX = -8  # from glibc's malloc.h


@dataclass(frozen=True)
class Opening:
    document: Document
    path: Path | None = None  # of the saved file that it came from
    imported: "Imported | None" = None
    lesson: Lesson | None = None
    source: Path | None = None  # of the imported table
    unasked: bool = False  # nothing was given to open, so a first launch offers the lessons


@cache
def prepare_process() -> GarbageCollector:
    QApplication.setStyle("Fusion")
    sys.setswitchinterval(0.001)  # or a busy worker holds the GUI thread up for 5 ms at a time
    # Having freed one large block, glibc keeps smaller ones for reuse, so frames cause no page faults.
    np.empty(30_000_000, dtype=np.uint8)
    # glibc would keep them per thread, so memory would grow with every new worker.
    if sys.platform == "linux":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
    # Collects cycles on the GUI thread only: a worker that frees a QObject with a live timer crashes.
    return GarbageCollector(interval=1.0)


def open_window(opening: Opening, home: Path) -> Window:
    prepare_process()
    document = (
        opening.document
        if opening.path or opening.document.open_view
        else edits.with_first_view(opening.document)
    )
    store = Store(
        Work(DOCUMENT, document, document, opening.path, stamp_of(opening.path), opening.source), home
    )
    window = Window(store)
    if isinstance(application := QApplication.instance(), Application):
        application.file_opened.connect(window.open_file)
    if opening.lesson:
        store.go_to(Bookmark(opening.lesson))
    elif not opening.path:
        edits.greet_data(store, opening.imported.summary() if opening.imported else "")
    if opening.unasked and not store.settings.value("greeted", False, bool):
        store.settings.setValue("greeted", True)
        edits.learn(store)
    if opening.unasked:
        take_over(store)
    room = window.screen().availableSize()
    window.resize((room * SCREEN_SHARE).expandedTo(QSize(*SMALLEST_START)).boundedTo(room))
    if room.height() < SMALLEST_START[1] + TITLE_BAR or room.width() <= SMALLEST_START[0]:
        window.showMaximized()
    else:
        window.show()
    return window


def run_window(opening: Opening, opened: Callable[[Window], None] | None = None) -> int:
    application = start_with_display()
    application.setApplicationName("boundary-lab")
    if not getattr(sys, "frozen", False):
        _show_own_icon()
    home = _home()
    window = open_window(opening, home)
    sys.excepthook = lambda _, error, __: window.store.report(failure_of(error))
    _keep_log(home)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C kills it; the work is recovered next time
    gc.freeze()  # what exists now is permanent, so later collections need not look at it
    if opened:
        window.may_restart = False
        opened(window)
    QTimer.singleShot(0, window.recovery.offer)
    return application.exec()


def _home() -> Path:
    """The folder for settings and recovery. XDG_DATA_HOME overrides it on every system, as the tests need."""
    if chosen := os.environ.get("XDG_DATA_HOME"):
        return Path(chosen, QApplication.applicationName()).absolute()
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))


def _show_own_icon() -> None:
    """Set the app's icon. Otherwise the Dock and the taskbar show Python's."""
    QApplication.setWindowIcon(QIcon(str(ASSETS / "icons" / "app.svg")))
    if sys.platform == "win32":
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("BoundaryLab.App")


def _keep_log(home: Path) -> None:
    """Bugs go to the terminal, and to a file for those who started the app without one."""
    logger = logging.getLogger("playground")
    logger.addHandler(logging.StreamHandler())
    with contextlib.suppress(OSError):
        home.mkdir(parents=True, exist_ok=True)
        logger.addHandler(RotatingFileHandler(home / "bugs.log", "a", 1_000_000, 1, "utf-8", delay=True))
