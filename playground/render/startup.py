"""Starting Qt, with an error message instead of an abort if the machine lacks something."""

import ctypes
import os
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QLibraryInfo, QMessageLogContext, QtMsgType, Signal, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent, QFont
from PySide6.QtWidgets import QApplication

from playground.core.errors import UserError
from playground.core.messages import tr
from playground.render.fonts import font_family

X11_LIBRARIES = (
    "libx11-xcb1 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 "
    "libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-xkb1"
)
WITHOUT_DISPLAY = tr("Start it from a desktop session, or use --export or --report, which need no display.")


class Application(QApplication):
    """Receives the file-open event that macOS sends in place of a command-line argument."""

    file_opened = Signal(Path)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)


def start_without_display() -> QApplication:
    # Elsewhere the native platform needs no display, and the offscreen one would find no fonts.
    return _start(["-platform", "offscreen"] if sys.platform == "linux" else [])


def start_with_display() -> QApplication:
    chosen = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(os.environ.get(variable) for variable in chosen):
        raise UserError(tr("There is no display to open a window on. {remedy}", remedy=WITHOUT_DISPLAY))
    return _start([])


def _start(flags: list[str]) -> QApplication:
    application = QApplication.instance()
    if not isinstance(application, QApplication):
        if sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version"):
            QApplication.setDesktopSettingsAware(False)  # Wine 8 aborts when asked for the accent colour
        qInstallMessageHandler(_explain_abort)
        application = Application(["boundary-lab", *flags])
        qInstallMessageHandler(None)
    application.setFont(QFont(font_family(), application.font().pointSize()))
    return application


def _explain_abort(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
    """Explain a fatal Qt error. Qt always blames xcb-cursor0, so load its plugin to find the real cause."""
    if kind != QtMsgType.QtFatalMsg:
        return
    cause = tr(
        "Cannot connect to the display “{name}”. {remedy}",
        name=os.environ.get("DISPLAY", ""),
        remedy=WITHOUT_DISPLAY,
    )
    if os.environ.get("QT_QPA_PLATFORM", "xcb") not in ("", "xcb"):
        cause = tr(
            "Qt cannot start the platform “{name}”. Unset QT_QPA_PLATFORM.",
            name=os.environ["QT_QPA_PLATFORM"],
        )
    elif sys.platform == "linux":
        try:
            plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
            ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
        except OSError as error:
            cause = tr(
                "A system library is missing ({cause}). On Debian or Ubuntu, run: sudo apt install {names}",
                cause=error,
                names=X11_LIBRARIES,
            )
    else:
        cause = " ".join(message.split())
    print(f"boundary-lab: {cause}", file=sys.stderr, flush=True)
    os._exit(1)  # returning would abort
