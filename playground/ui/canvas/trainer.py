"""Live training of one pane: which requests go to the worker, and which running ones they stop."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from playground.core.document import FitSpec
from playground.engine.fitting import Outcome
from playground.render.live import PaneRenderer, Request, Result
from playground.ui.store import Store

PATIENCE = 0.08  # seconds that an outdated fit may run on ...
PATIENCE_IN_GESTURE = 1.0  # ... and during a gesture, where stopping every one would starve the picture
PATIENCE_WITH_DRAFT = 3.0  # a draft is quick, and is shown, unless the user's own code hangs in it


class Trainer:
    def __init__(self, store: Store, index: int) -> None:
        self.queue = store.workers.queue()
        self.cancelled: FitSpec | None = None  # stays unfitted until the user asks again
        self._store, self._index = store, index
        self._renderer = PaneRenderer()
        self._wanted: Request | None = None
        self._rest: tuple[Request, Iterator[Result]] | None = None  # what follows an exact picture
        store.beat.connect(self._go_on)

    def want(self, request: Request | None) -> None:
        """None where the pane is not shown."""
        last = self._wanted
        if request and request.draft and replace(request, draft=False, covered=False) == last:
            return  # a gesture has begun, but has changed nothing here yet
        if request == last:
            return
        self._wanted = request
        if request is None:
            self.queue.cancel()
            self._publish(None)
        elif request.spec != self.cancelled:
            self.resume()

    def cancel(self) -> None:
        if self._wanted and (self.queue.busy or self._rest):
            self.cancelled, self._rest = self._wanted.spec, None
            self.queue.cancel()

    def resume(self) -> None:
        request, self.cancelled, self._rest = self._wanted, None, None
        if request is None:
            return
        results = self._renderer.results(request)

        def publish(result: Result) -> None:
            self._publish(result)
            if result.exact and result.outcome.fit and request is self._wanted:
                self._rest = request, results
                self._store.await_beat()

        self._send(request, _until_exact(results), publish)

    def _go_on(self) -> None:
        """Python runs one thread at a time, so slow layers and scores wait until the picture is painted."""
        rest, self._rest = self._rest, None
        if rest and rest[0] is self._wanted:
            self._send(*rest, self._publish)

    def _send(self, request: Request, results: Iterator[Result], deliver: Callable[[Result], None]) -> None:
        self.queue.stream(
            lambda: results,
            deliver,
            failed=lambda message: self._publish(Result(request, Outcome(request.spec, notice=message))),
            interrupts=lambda seconds: self._interrupts(request, seconds),
        )

    def _interrupts(self, newer: Request, seconds: float) -> bool:
        """Asked by the worker, at each checkpoint of the running job."""
        running, fitting = self._renderer.spec, self._renderer.fitting
        if running and (running.model, running.revision) != (newer.spec.model, newer.spec.revision):
            return True
        if fitting is None:
            needless = not newer.draft and self._renderer.is_quick_at(newer.spec.model)
            return self._renderer.refining or needless or seconds > PATIENCE_WITH_DRAFT
        if fitting == newer.spec:
            return False  # only the view changed, and it needs this very fit
        return seconds > (PATIENCE_IN_GESTURE if newer.draft else PATIENCE)

    def _publish(self, result: Result | None) -> None:
        results = list(self._store.session.results)
        if results[self._index] is not result:
            results[self._index] = result
            self._store.set(results=tuple(results))


def _until_exact(results: Iterator[Result]) -> Iterator[Result]:
    for result in results:
        yield result
        if result.exact:
            return
