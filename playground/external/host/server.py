"""Answers the app's requests one at a time, and ends itself when its limits are passed or the app is gone."""

import contextlib
import faulthandler
import os
import signal
import sys
import threading
import time
import traceback
from typing import IO, Any

import numpy as np
import psutil  # type: ignore[import-untyped, unused-ignore]

from playground.external.host import loading, problems, wire
from playground.external.host.labels import MOST_FITS, TRIAL_SECONDS, LabelTrial
from playground.external.host.memory import memory_of
from playground.external.host.models import Fitted
from playground.external.host.stamps import stamp_of

GLANCE = 0.05  # seconds between the watchdog's looks
LAST_RESORT = 5.0  # seconds past the time limit


class Host:
    def __init__(self, replies: IO[bytes]) -> None:
        self._replies, self._replying = replies, threading.Lock()
        self._files: list[str] = []
        self._models: dict[int, Fitted] = {}
        self._class: type = object
        self._trial = LabelTrial(object)
        self._nowhere = os.open(os.devnull, os.O_WRONLY)
        self._deadline: float | None = None

    def serve(self, requests: IO[bytes]) -> None:
        limits, _ = wire.receive(requests)
        self._reply({"pid": os.getpid()})
        threading.Thread(target=self._watch, args=(limits["app"], limits["memory"]), daemon=True).start()
        while True:
            request, matrix = wire.receive(requests)
            for number in request["forget"]:
                self._models.pop(number, None)
            self._allow(request["seconds"])
            answer = self._answer(request, matrix)
            self._deadline = None
            faulthandler.cancel_dump_traceback_later()
            self._reply(*answer)

    def _allow(self, seconds: float) -> None:
        # Unlike the watchdog, this ends even a loop in C that keeps the interpreter's lock.
        faulthandler.dump_traceback_later(seconds + LAST_RESORT, exit=True, file=self._nowhere)
        self._deadline = time.monotonic() + seconds

    def _answer(self, request: dict[str, Any], matrix: np.ndarray) -> wire.Message:
        try:
            if request["call"] == "load":
                return self._load(request), wire.NOTHING
            if request["call"] == "fit":
                return self._fit(request, matrix[:, :2], matrix[:, 2].astype(int)), wire.NOTHING
            model = self._models[request["model"]]
            predictions = model.predict(matrix)
            method, scores = model.scores(matrix) if request["scores"] else ("", matrix[:, :0])
            return {"method": method}, np.column_stack([predictions, scores])
        except problems.BrokenContract as problem:
            return problem.fields, wire.NOTHING
        except BaseException as error:
            return problems.raised(error, self._files), wire.NOTHING

    def _load(self, request: dict[str, Any]) -> dict[str, Any]:
        source = request["source"]
        if request["is_file"]:
            module = loading.import_file(source, self._found)
        else:
            module = loading.import_installed(source)
        self._class = loading.model_class(module, request["class"])
        self._trial = LabelTrial(self._class)
        return {"class": self._class.__name__, "arguments": loading.constructor_arguments(self._class)}

    def _fit(self, request: dict[str, Any], X: np.ndarray, codes: np.ndarray) -> dict[str, Any]:
        for arguments in (request["required"], request["arguments"]):
            if codes.max() == 1 and self._trial.is_due(arguments):
                seconds = min(TRIAL_SECONDS, request["seconds"])
                self._extend(request["seconds"] + MOST_FITS * seconds)
                self._trial.run(arguments, seconds)
                self._extend(request["seconds"])
        fitted = Fitted(self._class, request["arguments"], X, codes, self._trial.convention)
        self._models[request["model"]] = fitted
        return {
            "labels": fitted.labels.tolist(),
            "returned": fitted.returned.tolist(),
            "gamma": fitted.gamma(),
        }

    def _extend(self, seconds: float) -> None:
        """The app keeps a deadline too."""
        self._allow(seconds)
        self._reply({"allow": seconds})

    def _found(self, path: str) -> None:
        self._files.append(path)
        self._reply({"reading": path, "stamp": stamp_of(path)})

    def _reply(self, fields: dict[str, Any], matrix: np.ndarray = wire.NOTHING) -> None:
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(Exception):  # the user's code may have closed or replaced it
                stream.flush()
        with self._replying:
            wire.send(self._replies, fields, matrix)

    def _watch(self, app_pid: int, memory: int) -> None:
        try:
            app, own = psutil.Process(app_pid), psutil.Process()
            while app.is_running() and app.status() != psutil.STATUS_ZOMBIE:
                late = (deadline := self._deadline) is not None and time.monotonic() > deadline
                if late or memory_of(own) > memory:
                    frame = sys._current_frames()[threading.main_thread().ident or 0]
                    place = problems.located(traceback.extract_stack(frame), self._files)
                    self._reply(place | {"problem": "time" if late else "memory"})
                    break
                time.sleep(GLANCE)
        finally:
            _leave()


def _leave() -> None:
    """Threads and processes that the user's code started end too."""
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            child.kill()
    os._exit(0)


def main() -> int:
    """The pipes move to other descriptors, out of the way of `print` and `input`."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdin = os.fdopen(0, closefd=False)
    sys.stdout, sys.stderr = (
        os.fdopen(number, "w", 1, "utf-8", "backslashreplace", "\n", closefd=False) for number in (1, 2)
    )
    sys.dont_write_bytecode = True
    signal.signal(signal.SIGINT, signal.default_int_handler)  # which a background job does not inherit
    faulthandler.enable()  # a crash then prints its line
    with contextlib.suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        Host(replies).serve(requests)
    _leave()
    return 0
