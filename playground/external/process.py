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
from typing import IO, Any

from boundary_lab.protocol import Channel, Message, python_command
from playground.external import host

MEMORY_LIMIT = 2_000_000_000  # bytes
STARTUP_SECONDS = 60.0
POLL_SECONDS = 0.02
GRACE = 4.0  # seconds in which the host can stop itself, and so name the line


def host_command() -> list[str]:
    if getattr(sys, "frozen", False):
        return [sys.executable, host.ARGUMENT]
    return python_command("playground.external.host.server")


def app_command() -> list[str]:
    return [sys.executable] if getattr(sys, "frozen", False) else python_command("playground.cli")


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
        assert self._child.stdin and self._child.stdout
        self._channel = Channel(self._child.stdout, self._child.stdin)
        self._watched: Any = None  # a psutil.Process; on Windows the child may only be a launcher
        self._replies: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self._printer = threading.Thread(target=self._relay, args=(self._child.stderr,), daemon=True)
        self._printer.start()
        threading.Thread(target=self._listen, args=(self._child.stdout,), daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def greet(self, unwanted: Callable[[], bool]) -> Message:
        import psutil  # type: ignore[import-untyped, unused-ignore]  # slow to import at launch

        limits = {"app": os.getpid(), "memory": MEMORY_LIMIT, "seconds": STARTUP_SECONDS}
        fields = self.exchange(limits, unwanted)
        if "pid" in fields:
            with contextlib.suppress(psutil.Error):
                self._watched = psutil.Process(fields["pid"])
        return fields

    def exchange(self, request: Message, unwanted: Callable[[], bool]) -> Message:
        """The reply, or the problem that stopped the process. It is stopped once `unwanted` returns True."""
        self._channel.send(request)
        deadline = time.monotonic() + request["seconds"] + GRACE
        while True:
            try:
                reply = self._replies.get(timeout=POLL_SECONDS)
            except queue.Empty:
                if unwanted():
                    reply = {"problem": "replaced"}
                elif time.monotonic() > deadline:
                    reply = {"problem": "time"}
                elif self._memory() > 1.2 * MEMORY_LIMIT:
                    reply = {"problem": "memory"}
                else:
                    continue
            if reply is None:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    self._child.wait(1)
                reply = {"problem": "crash", "code": self._child.returncode}
            if "allow" in reply:  # the trial of labels does not count against the user's time
                deadline = time.monotonic() + reply["allow"] + GRACE
                continue
            if reply.get("problem") in ("replaced", "time", "memory", "crash"):
                self.stop()
                reply.update(seconds=request["seconds"], gigabytes=MEMORY_LIMIT / 1e9)
            return reply

    def stop(self) -> None:
        import psutil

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
        import psutil

        from playground.external.host.memory import memory_of

        try:
            return memory_of(self._watched) if self._watched else 0
        except psutil.Error:
            return 0

    def _listen(self, pipe: IO[bytes]) -> None:
        with pipe:
            while message := self._channel.receive():
                if "reading" in message:
                    self.reading(message["reading"], message["stamp"])
                else:
                    self._replies.put(message)
        self._replies.put(None)

    def _relay(self, pipe: IO[bytes]) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        with pipe:
            while content := os.read(pipe.fileno(), 65_536):
                self.printed(decoder.decode(content))
