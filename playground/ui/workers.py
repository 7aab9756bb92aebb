"""Worker threads. Nothing slow runs on the GUI thread; it goes down a JobQueue."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal, SignalInstance

from algorithms.control import Cancelled, watching
from playground.core.errors import failure_of

T = TypeVar("T")
LINGER = 0.5  # seconds that a thread waits for another job, so that a drag starts only one


def at_once(_: float) -> bool:
    return True


def never(_: float) -> bool:
    return False


@dataclass(eq=False)
class _Job:
    work: Callable[[], Iterable[Any]]
    deliver: Callable[[Any], None]
    failed: Callable[[str], None]
    interrupts: Callable[[float], bool]
    cancelled: bool = False


class Workers(QObject):
    """Owns the queues, and carries their results to the GUI thread."""

    failed = Signal(str)
    faulted = Signal(object)  # the Failure of a bug
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._queues: list[JobQueue] = []
        self.closed = False
        self._posted.connect(self._run_posted, Qt.ConnectionType.QueuedConnection)

    def queue(
        self, keeps_all: bool = False, until: SignalInstance | None = None, saves: bool = False
    ) -> "JobQueue":
        """A queue that `saves` the user's work keeps all its jobs, and finishes them even at shutdown."""
        self._queues.append(queue := JobQueue(self, keeps_all or saves, saves))
        if until is not None:
            until.connect(lambda: self._retire(queue))
        return queue

    @property
    def idle(self) -> bool:
        return not any(queue.busy for queue in self._queues)

    def post(self, call: Callable[[], None]) -> None:
        self._posted.emit(call)

    def _retire(self, queue: "JobQueue") -> None:
        queue.cancel()
        self._queues = [kept for kept in self._queues if kept is not queue or kept.alive]

    def shut_down(self) -> None:
        """Cancel what can be cancelled, let writes finish, and wait for the threads."""
        self.closed = True
        for queue in self._queues:
            if not queue.saves:
                queue.cancel()
        for queue in self._queues:
            queue.join()

    def _run_posted(self, call: Callable[[], None]) -> None:
        if not self.closed:
            call()


class JobQueue:
    """One running job and one waiting job, which a newer one replaces (unless the queue keeps all)."""

    def __init__(self, workers: Workers, keeps_all: bool, saves: bool) -> None:
        self.keeps_all, self.saves = keeps_all, saves
        self.progress: float | None = None
        self._workers = workers
        self._lock = threading.Condition(threading.Lock())
        self._waiting: deque[_Job] = deque()
        self._unfinished: set[_Job] = set()  # the GUI thread's own record
        self._when_idle: deque[Callable[[], None]] = deque()
        self._thread: threading.Thread | None = None

    @property
    def busy(self) -> bool:
        return bool(self._unfinished)

    @property
    def alive(self) -> bool:
        return self._thread is not None

    def run(self, work: Callable[[], T], deliver: Callable[[T], None], **options: Any) -> None:
        self.stream(lambda: [work()], deliver, **options)

    def stream(
        self,
        work: Callable[[], Iterable[T]],
        deliver: Callable[[T], None],
        failed: Callable[[str], None] | None = None,
        interrupts: Callable[[float], bool] = at_once,
    ) -> None:
        """Deliver each of the work's results on the GUI thread.

        `interrupts(seconds)` says whether this job stops one that has been running for so long.
        """
        if self._workers.closed:
            return
        interrupts = never if self.keeps_all else interrupts
        job = _Job(work, deliver, failed or self._workers.failed.emit, interrupts)
        self._unfinished.add(job)
        with self._lock:
            if self._waiting and not self.keeps_all:
                self._unfinished.discard(self._waiting.pop())
            self._waiting.append(job)
            if self._thread is None:
                self._thread = threading.Thread(target=self._serve, daemon=True)
                self._thread.start()
            self._lock.notify()

    def when_idle(self, call: Callable[[], None]) -> None:
        if self.busy:
            self._when_idle.append(call)
        else:
            call()

    def cancel(self) -> None:
        for job in self._unfinished:
            job.cancelled = True

    def join(self) -> None:
        with self._lock:
            thread = self._thread
            self._lock.notify()
        if thread:
            thread.join()

    def _serve(self) -> None:
        while True:
            with self._lock:
                self._lock.wait_for(lambda: self._waiting or self._workers.closed, LINGER)
                if not self._waiting:
                    self._thread = None
                    return
                job = self._waiting.popleft()
            self._do(job)

    def _do(self, job: _Job) -> None:
        started = time.perf_counter()

        def watch(progress: float | None) -> None:
            if progress is not None:
                self.progress = progress
            newer = None
            if self._waiting:  # seldom, and the lock is dearer than the rest of a checkpoint
                with self._lock:
                    newer = self._waiting[0]
            if job.cancelled or (newer and newer.interrupts(time.perf_counter() - started)):
                raise Cancelled

        def post(receiver: Callable[[Any], None], value: Any) -> None:
            self._workers.post(lambda: None if job.cancelled else receiver(value))

        self.progress = None
        try:
            with watching(watch):
                watch(None)
                for result in job.work():
                    post(job.deliver, result)
                    watch(None)
        except Cancelled:
            pass
        except BaseException as error:  # even SystemExit must not end the queue
            failure = failure_of(error)
            post(job.failed, failure.text)
            if failure.details:
                self._workers.post(lambda: self._workers.faulted.emit(failure))
        self._workers.post(lambda: self._finish(job))

    def _finish(self, job: _Job) -> None:
        self._unfinished.discard(job)
        while self._when_idle and not self.busy:
            self._when_idle.popleft()()
