"""Progress, cancellation and the memory limit of long computations.

Loops call `checkpoint`. It does nothing unless the caller is inside `watching`, so the
algorithms need no extra arguments and know nothing of threads.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

MEMORY_LIMIT = 800_000_000  # bytes for one fit; with the window around it, about 1 GB

Watcher = Callable[[float | None], None]
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Cancelled(Exception):
    """Raised by a watcher to abandon the computation that it watches."""


def checkpoint(progress: float | None = None) -> None:
    """Offer to stop here. `progress` is the share done, from 0 to 1, or None if unknown."""
    watcher = _watcher.get()
    if watcher is not None:
        watcher(progress)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Call `watcher(progress)` at each checkpoint on this thread; it may raise `Cancelled`."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
