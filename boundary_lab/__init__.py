"""Boundary Lab for Python users. docs/reference/library.md describes the interface.

This package runs among the caller's own modules, which may well include an `algorithms.py` or another Qt.
So `show` and `plot` import only NumPy here, and leave the rest to a process of their own (`child`).
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from boundary_lab.plotting import plot
    from boundary_lab.showing import show

__all__ = ["plot", "show"]
_MODULES = {"plot": "plotting", "show": "showing"}


def __getattr__(name: str) -> Any:
    """NumPy waits until it is needed: the command must set its thread counts first."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
