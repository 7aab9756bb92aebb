"""Answers the app's requests one at a time, and ends itself when its limits are passed or the app is gone."""

import contextlib
import faulthandler
import os
import signal
import sys
import threading
import time
import traceback

import numpy as np
import psutil  # type: ignore[import-untyped, unused-ignore]

from boundary_lab.protocol import ROOT, BrokenContract, Channel, Message
from playground.external.host import loading, problems
from playground.external.host.labels import MOST_FITS, TRIAL_SECONDS, LabelTrial
from playground.external.host.memory import memory_of
from playground.external.host.models import Fitted
from playground.external.host.stamps import stamp_of

POLL_SECONDS = 0.05  # between the watchdog's checks
LAST_RESORT = 5.0  # seconds past the time limit


class Host:
    def __init__(self, app: Channel) -> None:
        self._app = app
        self._files: list[str] = []
        self._models: dict[int, Fitted] = {}
        self._class: type = object
        self._trial = LabelTrial(object)
        self._nowhere = os.open(os.devnull, os.O_WRONLY)
        self._deadline: float | None = None

    def serve(self) -> None:
        if (limits := self._app.receive()) is None:
            return
        self._reply({"pid": os.getpid()})
        threading.Thread(target=self._watch, args=(limits["app"], limits["memory"]), daemon=True).start()
        while request := self._app.receive():
            for number in request["forget"]:
                self._models.pop(number, None)
            self._allow(request["seconds"])
            answer = self._answer(request)
            self._deadline = None
            faulthandler.cancel_dump_traceback_later()
            self._reply(answer)

    def _allow(self, seconds: float) -> None:
        # Unlike the watchdog, this ends even a loop in C that keeps the interpreter's lock.
        faulthandler.dump_traceback_later(seconds + LAST_RESORT, exit=True, file=self._nowhere)
        self._deadline = time.monotonic() + seconds

    def _answer(self, request: Message) -> Message:
        try:
            if request["call"] == "load":
                return self._load(request)
            if request["call"] == "fit":
                return self._fit(request, request["points"], request["codes"])
            return self._models[request["model"]].reply(request)
        except BrokenContract as problem:
            return problem.fields
        except BaseException as error:
            return problems.raised(error, self._files)

    def _load(self, request: Message) -> Message:
        source = request["source"]
        if request["is_file"]:
            module = loading.import_file(source, self._found)
        else:
            module = loading.import_installed(source)
        self._class = loading.model_class(module, request["class"])
        self._trial = LabelTrial(self._class)
        return {"class": self._class.__name__, "arguments": loading.constructor_arguments(self._class)}

    def _fit(self, request: Message, X: np.ndarray, codes: np.ndarray) -> Message:
        for arguments in (request["required"], request["arguments"]):
            if codes.max() == 1 and self._trial.is_due(arguments):
                seconds = min(TRIAL_SECONDS, request["seconds"])
                self._extend(request["seconds"] + MOST_FITS * seconds)
                self._trial.run(arguments, seconds)
                self._extend(request["seconds"])
        fitted = Fitted(self._class, request["arguments"], X, codes, self._trial.convention)
        self._models[request["model"]] = fitted
        return {"labels": fitted.labels, "returned": fitted.returned, "gamma": fitted.gamma()}

    def _extend(self, seconds: float) -> None:
        """Moves the deadline, here and in the app."""
        self._allow(seconds)
        self._reply({"allow": seconds})

    def _found(self, path: str) -> None:
        self._files.append(path)
        self._reply({"reading": path, "stamp": stamp_of(path)})

    def _reply(self, message: Message) -> None:
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(Exception):  # the user's code may have closed or replaced it
                stream.flush()
        self._app.send(message)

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
                time.sleep(POLL_SECONDS)
        finally:
            _leave()


def _leave() -> None:
    """Ends this process, with any threads and processes that the user's code started."""
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            child.kill()
    os._exit(0)


def main() -> int:
    app = Channel.to_parent()
    if sys.path[0] == str(ROOT):  # the user's installed packages come before ours
        sys.path.append(sys.path.pop(0))
    sys.stdin = os.fdopen(0, closefd=False)
    sys.stdout, sys.stderr = (
        os.fdopen(number, "w", 1, "utf-8", "backslashreplace", "\n", closefd=False) for number in (1, 2)
    )
    sys.dont_write_bytecode = True
    signal.signal(signal.SIGINT, signal.default_int_handler)  # which a background job does not inherit
    faulthandler.enable()  # a crash then prints its line
    with contextlib.suppress(KeyboardInterrupt):
        Host(app).serve()
    _leave()
    return 0
