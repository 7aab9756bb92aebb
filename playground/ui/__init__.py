"""The window."""

import playground.render  # noqa: F401  imports Qt before pyqtgraph can pick another binding
