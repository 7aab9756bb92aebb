"""One host process: starting it, talking to it, and making sure that it ends."""

import codecs
import contextlib
import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import numpy as np
import psutil  # type: ignore[import-untyped, unused-ignore]

from playground.external import host
from playground.external.host import wire
from playground.external.host.memory import memory_of

MEMORY_LIMIT = 2_000_000_000  # bytes
STARTUP_SECONDS = 60.0
GLANCE = 0.02  # seconds
GRACE = 4.0  # seconds in which the host can stop itself, and so name the line
BOOTSTRAP = (
    "import sys; sys.path.insert(0, sys.argv[1]); from playground.external.host.server import main; "
    "sys.path.append(sys.path.pop(0)); main()"
)


def host_command() -> list[str]:
    if getattr(sys, "frozen", False):
        return [sys.executable, host.ARGUMENT]
    # -P keeps the current folder, which may hold a random.py, off the path.
    return [sys.executable, "-P", "-c", BOOTSTRAP, str(Path(host.__file__).parents[3])]


class HostProcess:
    """It runs none of the user's code until it is asked to, so one can be started ahead of need."""

    def __init__(self) -> None:
        self.printed: Callable[[str], None] = lambda text: None
        self.reading: Callable[[str, str | None], None] = lambda path, stamp: None
        self._child = subprocess.Popen(
            host_command(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**os.environ, "MPLBACKEND": "Agg"},  # a homework's plt.show() must not wait for anyone
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._watched: psutil.Process | None = None  # on Windows the child may only be a launcher
        self._replies: queue.SimpleQueue[wire.Message | None] = queue.SimpleQueue()
        self._printer = threading.Thread(target=self._relay, args=(self._child.stderr,), daemon=True)
        self._printer.start()
        threading.Thread(target=self._listen, args=(self._child.stdout,), daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def greet(self, unwanted: Callable[[], bool]) -> dict[str, Any]:
        limits = {"app": os.getpid(), "memory": MEMORY_LIMIT, "seconds": STARTUP_SECONDS}
        fields, _ = self.exchange(limits, wire.NOTHING, unwanted)
        if "pid" in fields:
            with contextlib.suppress(psutil.Error):
                self._watched = psutil.Process(fields["pid"])
        return fields

    def exchange(
        self, request: dict[str, Any], matrix: np.ndarray, unwanted: Callable[[], bool]
    ) -> wire.Message:
        """The reply, or the problem that stopped the process. Once it is `unwanted`, that is stopped too."""
        assert self._child.stdin is not None
        with contextlib.suppress(OSError, ValueError):  # it has died, as the missing reply will show
            wire.send(self._child.stdin, request, matrix)
        deadline = time.monotonic() + request["seconds"] + GRACE
        while True:
            try:
                reply = self._replies.get(timeout=GLANCE)
            except queue.Empty:
                if unwanted():
                    reply = {"problem": "replaced"}, wire.NOTHING
                elif time.monotonic() > deadline:
                    reply = {"problem": "time"}, wire.NOTHING
                elif self._memory() > 1.2 * MEMORY_LIMIT:
                    reply = {"problem": "memory"}, wire.NOTHING
                else:
                    continue
            if reply is None:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    self._child.wait(1)
                reply = {"problem": "crash", "code": self._child.returncode}, wire.NOTHING
            if "allow" in reply[0]:  # the trial of labels does not count against the user's time
                deadline = time.monotonic() + reply[0]["allow"] + GRACE
                continue
            if reply[0].get("problem") in ("replaced", "time", "memory", "crash"):
                self.stop()
                reply[0].update(seconds=request["seconds"], gigabytes=MEMORY_LIMIT / 1e9)
            return reply

    def stop(self) -> None:
        with contextlib.suppress(psutil.Error):
            for descendant in psutil.Process(self._child.pid).children(recursive=True) if self.alive else ():
                with contextlib.suppress(psutil.Error):
                    descendant.kill()
        self._child.kill()
        self._child.wait()
        with contextlib.suppress(OSError):
            assert self._child.stdin is not None
            self._child.stdin.close()
        self._printer.join(0.5)

    def _memory(self) -> int:
        try:
            return memory_of(self._watched) if self._watched else 0
        except psutil.Error:
            return 0

    def _listen(self, pipe: IO[bytes]) -> None:
        with pipe, contextlib.suppress(EOFError):
            while True:
                fields, matrix = wire.receive(pipe)
                if "reading" in fields:
                    self.reading(fields["reading"], fields["stamp"])
                else:
                    self._replies.put((fields, matrix))
        self._replies.put(None)

    def _relay(self, pipe: IO[bytes]) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        with pipe:
            while content := os.read(pipe.fileno(), 65_536):
                self.printed(decoder.decode(content))
