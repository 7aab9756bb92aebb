"""The window."""

import sys

from PySide6 import QtCore, QtGui, QtWidgets


def _import_pyqtgraph() -> None:
    """pyqtgraph copies Qt's modules name by name, so PySide builds every class: a tenth of a launch.

    It is given the modules themselves instead, with no names to copy.
    """
    listings = {module: module.__dir__ for module in (QtCore, QtGui, QtWidgets)}
    try:
        for module in listings:
            sys.modules.setdefault(module.__name__.replace("PySide6", "pyqtgraph.Qt"), module)
            vars(module)["__dir__"] = list
        import pyqtgraph  # noqa: F401
    finally:
        for module, listing in listings.items():
            vars(module)["__dir__"] = listing


_import_pyqtgraph()
