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

from boundary_lab.protocol import METHODS, ROOT, BrokenContract, Channel, Message, method_name
from playground.external.host import loading, problems
from playground.external.host.calling import Style
from playground.external.host.labels import MOST_FITS, TRIAL_SECONDS, LabelTrial, other_style
from playground.external.host.memory import memory_of
from playground.external.host.models import Fitted
from playground.external.host.stamps import stamp_of

POLL_SECONDS = 0.05  # between the watchdog's checks
IMPORT_SECONDS, IMPORT_STEP = 60, 5  # that slow imports may add to the time limit: in all, and at a time
LAST_RESORT = 5.0  # seconds past the time limit


class Host:
    def __init__(self, app: Channel) -> None:
        self._app = app
        self._files: list[str] = []
        self._models: dict[int, Fitted] = {}
        self._class: type = object
        self._trial = LabelTrial(object, Style())
        self._runs = False  # whether the class is known to run in the trial's style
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
            module = loading.import_file(source, request["class"], self._found)
        else:
            module = loading.import_installed(source)
        self._class = loading.model_class(module, request["class"])
        self._trial = LabelTrial(self._class, Style())
        return {
            "class": self._class.__name__,
            "arguments": loading.constructor_arguments(self._class),
            "methods": {ours: method_name(self._class, ours) for ours in METHODS},
            "left_out": getattr(module, loading.LEFT_OUT, False),
            "package": module.__package__ if request["is_file"] else "",
        }

    def _fit(self, request: Message, X: np.ndarray, codes: np.ndarray) -> Message:
        """Other styles are tried only after the plain one has failed, so most code never waits for them."""
        fitted = None
        try:
            fitted = self._fitted(request, X, codes)
            if not self._runs:  # more rows than features, or code for one row could pass
                fitted.answers_as_returned(np.resize(X, (X.shape[1] + 3, X.shape[1])))
                self._runs = True
        except Exception as error:
            seconds = min(2 * TRIAL_SECONDS, request["seconds"])
            self._extend(request["seconds"] + MOST_FITS * seconds)
            if not self._runs and (style := other_style(self._class, request["arguments"], error, seconds)):
                self._trial, self._runs = LabelTrial(self._class, style), True
                self._extend(request["seconds"])
                fitted = self._fitted(request, X, codes)
            elif fitted is None:
                raise
        self._models[request["model"]] = fitted
        facts = {"labels": fitted.labels, "returned": fitted.returned, "gamma": fitted.gamma()}
        return facts | {"style": self._trial.style}

    def _fitted(self, request: Message, X: np.ndarray, codes: np.ndarray) -> Fitted:
        for arguments in (request["required"], request["arguments"]):
            if codes.max() == 1 and self._trial.is_due(arguments):
                seconds = min(TRIAL_SECONDS, request["seconds"])
                self._extend(request["seconds"] + MOST_FITS * seconds)
                self._trial.run(arguments, seconds)
                self._extend(request["seconds"])
        return Fitted(self._class, request["arguments"], X, codes, self._trial.convention, self._trial.style)

    def _extend(self, seconds: float) -> None:
        """Moves the deadline, here and in the app."""
        self._allow(seconds)
        self._reply({"allow": seconds})

    def _found(self, path: str) -> None:
        self._files.append(path)
        if stamp := stamp_of(path):  # a notebook's cell is no file to watch
            self._reply({"reading": path, "stamp": stamp})

    def _reply(self, message: Message) -> None:
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(Exception):  # the user's code may have closed or replaced it
                stream.flush()
        self._app.send(message)

    def _watch(self, app_pid: int, memory: int) -> None:
        try:
            app, own, spare = psutil.Process(app_pid), psutil.Process(), IMPORT_SECONDS
            while app.is_running() and app.status() != psutil.STATUS_ZOMBIE:
                late = (deadline := self._deadline) is not None and time.monotonic() > deadline
                if late or memory_of(own) > memory:
                    stack = traceback.extract_stack(sys._current_frames()[threading.main_thread().ident or 0])
                    if late and spare > 0 and problems.is_importing(stack, self._files):
                        spare -= IMPORT_STEP
                        self._extend(IMPORT_STEP)
                        continue
                    self._reply(
                        problems.located(stack, self._files) | {"problem": "time" if late else "memory"}
                    )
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
