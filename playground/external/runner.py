"""Runs one version of a user's code for any thread that asks, starting its process again when needed."""

import queue
import threading
import time
from collections import deque
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from pathlib import Path

from algorithms.control import checkpoint
from boundary_lab.protocol import Message
from playground.core.messages import tr
from playground.core.params import Number
from playground.external.host.stamps import stamp_of
from playground.external.process import POLL_SECONDS, STARTUP_SECONDS, HostProcess
from playground.external.reference import Reference
from playground.external.wording import model_error

TIME_LIMIT = 10.0  # seconds for one call
PATIENCE = 0.7  # seconds that a call which nobody waits for may hold up another
IDLE_SECONDS = 900  # after which a model that is no longer used gives its memory back
MOST_PRINTED = 20_000  # characters that are kept


def parse_time_limit(text: str | float) -> float:
    return float(Number(tr("The time limit"), "", "", TIME_LIMIT, low=0.1, high=86_400).parse(text))


@dataclass(eq=False)
class _Call:
    request: Message
    training: Message | None  # the fit that it needs, in case the process is a new one
    answer: "Future[Message]" = field(default_factory=Future)
    abandoned: float | None = None  # when


class Runner:
    def __init__(
        self, reference: Reference, time_limit: float = TIME_LIMIT, spare: HostProcess | None = None
    ) -> None:
        self.reference, self.time_limit = reference, time_limit
        self.printed = ""  # the end of what the user's code has printed
        self.closed = False
        self._stamps = {reference.source: stamp_of(reference.source)} if reference.is_file else {}
        self._calls: queue.SimpleQueue[_Call | None] = queue.SimpleQueue()
        self._forgotten: deque[int] = deque()
        self._process = spare
        self._loaded: Message | None = None
        self._fitted: set[int] = set()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    @property
    def file_is_gone(self) -> bool:
        return self._stamps.get(self.reference.source, "") is None

    def saved_files(self) -> dict[str, bool]:
        """The user's files that have changed since they were read, and whether each still exists."""
        now = {path: (old, stamp_of(path)) for path, old in self._stamps.items()}
        return {path: new is not None for path, (old, new) in now.items() if new != old}

    def call(self, request: Message, training: Message | None = None) -> Message:
        """Waits for the reply, and raises ModelError for a problem. `training` is the model's fit request."""
        self._calls.put(call := _Call(request, training))
        try:
            while not wait([call.answer], POLL_SECONDS).done and self._thread.is_alive():
                checkpoint()
        finally:
            call.abandoned = time.monotonic()
        fields = call.answer.result() if call.answer.done() else {"problem": "replaced"}
        if "problem" in fields:
            checkpoint()  # an outdated job's failure is of no interest
            raise model_error(fields, self.reference.short_source)
        return fields

    def forget(self, model: int) -> None:
        self._forgotten.append(model)

    def close(self) -> None:
        """Returns at once; `join` waits until the process is gone."""
        self.closed = True
        self._calls.put(None)

    def join(self) -> None:
        self._thread.join()

    def _serve(self) -> None:
        while (call := self._next_call()) and not self.closed:
            if call.abandoned is None:
                try:
                    call.answer.set_result(self._answer(call))
                except Exception as error:  # a bug of ours, which the caller reports
                    call.answer.set_exception(error)
        if self._process:
            self._process.stop()

    def _next_call(self) -> _Call | None:
        try:
            return self._calls.get(timeout=IDLE_SECONDS)
        except queue.Empty:
            if self._process:
                self._process.stop()
            return self._calls.get()

    def _answer(self, call: _Call) -> Message:
        loaded = self._load(call)
        if "problem" in loaded or call.request["call"] == "load":
            return loaded
        if call.training and call.request["model"] not in self._fitted:
            refitted = self._exchange(call, call.training)
            if "problem" in refitted:
                return refitted
        return self._exchange(call, call.request)

    def _load(self, call: _Call) -> Message:
        if self._process and self._process.alive and self._loaded:
            return self._loaded
        reference = self.reference
        if reference.is_file and not (stamp_of(reference.source) and Path(reference.source).is_file()):
            return {"problem": "missing", "path": reference.source}
        if not (self._process and self._process.alive):
            if self._process:
                self._process.stop()
            self._process = HostProcess()
        self._process.printed, self._process.reading = self._print, self._reading
        self._loaded, self._fitted = None, set()
        greeting = self._process.greet(lambda: self.closed)
        if "problem" in greeting:
            return greeting
        request = {
            "call": "load",
            "source": reference.source,
            "is_file": reference.is_file,
            "class": reference.class_name,
            "forget": [],
            "seconds": self.time_limit if reference.is_file else STARTUP_SECONDS,
        }
        self._loaded = self._process.exchange(request, lambda: self.closed)
        return self._loaded

    def _exchange(self, call: _Call, request: Message) -> Message:
        def unwanted() -> bool:
            given_up = call.abandoned is not None and time.monotonic() - call.abandoned > PATIENCE
            return self.closed or (given_up and not self._calls.empty())

        assert self._process is not None
        forget = [self._forgotten.popleft() for _ in range(len(self._forgotten))]
        self._fitted.difference_update(forget)
        reply = self._process.exchange({**request, "forget": forget, "seconds": self.time_limit}, unwanted)
        if request["call"] == "fit" and "problem" not in reply:
            self._fitted.add(request["model"])
        return reply

    def _print(self, text: str) -> None:
        self.printed = (self.printed + text)[-MOST_PRINTED:]

    def _reading(self, path: str, stamp: str | None) -> None:
        self._stamps = {path: stamp, **self._stamps}  # a new dictionary, since the GUI thread reads it
