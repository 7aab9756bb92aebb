"""From marks to pixels, on screen and in exported figures."""

import PySide6.QtCore  # noqa: F401  pyqtgraph uses whichever Qt binding was imported first
