"""`show`: the window, in a process of its own."""

import os
import threading
import time
from typing import Any

from numpy.typing import ArrayLike, NDArray

from boundary_lab.inputs import LabelledPoints, LabelSet
from boundary_lab.models import model_to_show
from boundary_lab.process import IS_CHILD, ChildProcess
from boundary_lab.protocol import Message

PATIENCE = 0.2  # seconds; on Windows, Ctrl+C cannot interrupt one long wait


class WindowHandle:
    """Reads and closes the window that `show` opened. The window stays open when this is dropped."""

    def __init__(self, process: ChildProcess, labels: LabelSet, first: Message) -> None:
        self._process, self._labels, self._latest = process, labels, first
        self._closed = threading.Event()
        self._writing = threading.Lock()
        threading.Thread(target=self._listen, name="boundary_lab.show", daemon=True).start()

    @property
    def is_open(self) -> bool:
        return not self._closed.is_set()

    def points(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """X and y as they now stand, or as they stood when the window closed."""
        latest = self._latest
        return latest["points"].copy(), self._labels.labels_of(latest["class_ids"], dict(latest["classes"]))

    def wait(self, timeout: float | None = None) -> bool:
        """Waits until the window is closed, or for `timeout` seconds. Returns whether it is closed."""
        end = time.monotonic() + (float("inf") if timeout is None else timeout)
        while self.is_open and (left := end - time.monotonic()) > 0:
            self._closed.wait(min(left, PATIENCE))
        return not self.is_open

    def close(self) -> None:
        """Closes the window without asking about unsaved work. `points` still returns the edits."""
        with self._writing:
            if self.is_open:
                self._process.send({"close": True})
        self.wait()

    def __repr__(self) -> str:
        state = "open" if self.is_open else "closed"
        return f"<Boundary Lab window, {state}, points: {len(self._latest['points']):,}>"

    def _listen(self) -> None:
        """The window sends its points after every edit, so they are here even if it is killed."""
        while message := self._process.receive():
            self._latest = message
        with self._writing:
            self._process.finish()
            self._closed.set()


def show(
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    model: object = None,
    *,
    language: str | None = None,
) -> WindowHandle:
    """Open the window on points X (n, 2) with labels y, and return once it is there.

    `model` is a name as for `--model`, or a class or an instance, whose arguments carry over. The window
    fits a model of its own. `language` is "en" or "zh"; by default it is the app's own.
    """
    if IS_CHILD in os.environ:  # it would open one window after another
        raise RuntimeError(
            "the window ran this file to get at the model in it. Put the call of boundary_lab.show "
            'under `if __name__ == "__main__":`'
        )
    if X is None and y is not None:
        raise ValueError("y was given without X")
    data = None if X is None else LabelledPoints.of(X, y)
    if data and data.points.shape[1] != 2:
        raise ValueError(f"X must have two columns, one for each axis, but its shape is {data.points.shape}")
    request = {
        "data": data and data.encoded(),
        "model": None if model is None else model_to_show(model, data.points if data else None),
    }
    process = ChildProcess("window", language, outlives=True)
    try:
        process.send(request)
        return WindowHandle(process, data.labels if data else LabelSet(), process.expect())
    except BaseException:
        process.send({"close": True})  # on Windows it is no child of ours, to be killed
        process.kill()
        raise
