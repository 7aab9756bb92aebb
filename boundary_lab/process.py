"""Starting a module of `boundary_lab.child` in a process of its own, and talking to it through pipes."""

import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from boundary_lab import wire
from boundary_lab.wire import Json

ROOT = Path(__file__).parent.parent  # holds our three packages, installed or not
IS_CHILD = "BOUNDARY_LAB_CHILD"
LANGUAGE = "BOUNDARY_LAB_LANGUAGE"
START = "import sys; sys.path.insert(0, sys.argv[1]); from boundary_lab.child import main; main(sys.argv[2])"
# On Windows a notebook's restart ends every descendant. A child whose parent has gone is nobody's.
ENDS_DESCENDANTS = sys.platform == "win32"
RELAY = (
    "import os, subprocess, sys; "
    "child = subprocess.Popen(sys.argv[1:], stdin=0, stdout=1, stderr=2); os._exit(0)"
)
ERRORS: dict[str, type[Exception]] = {"input": ValueError, "machine": RuntimeError}


def _languages() -> list[str]:
    """Read from the folders, since the caller's process must not import the app."""
    files = (ROOT.glob(f"{assets}/locale/*/boundary_lab.po") for assets in ("playground/assets", "assets"))
    return ["en", *sorted({path.parent.name for paths in files for path in paths})]


class ChildProcess:
    def __init__(self, job: str, language: str | None = None, outlives: bool = False) -> None:
        if language is not None and language not in (offered := _languages()):
            raise ValueError(f"language must be one of {', '.join(offered)}, not {language!r}")
        # Not the caller's own stderr: whoever reads that would wait for the window to close.
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 - `finish` closes it
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        python = [sys.executable, "-P", "-c"]  # -P keeps the caller's folder off the path
        relay = [*python, RELAY] if outlives and ENDS_DESCENDANTS else []
        self._process = subprocess.Popen(
            [*relay, *python, START, str(ROOT), job],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env={**os.environ, IS_CHILD: "1", **({LANGUAGE: language} if language else {})},
            start_new_session=True,  # out of reach of Ctrl+C, and of a notebook's restart
            creationflags=flags,
        )
        assert self._process.stdin and self._process.stdout
        self._to_child, self._from_child = self._process.stdin, self._process.stdout

    def send(self, message: Json) -> None:
        """If the child has gone, `receive` says so."""
        with contextlib.suppress(OSError):
            wire.send(self._to_child, message)

    def receive(self) -> Json | None:
        return wire.receive(self._from_child)

    def expect(self) -> Json:
        """The next message, or the child's reason for giving none."""
        message = self.receive()
        if message is None:
            status = self._process.wait()
            self._errors.seek(0)
            cause = self._errors.read().decode(errors="replace").strip()
            ending = f"with status {status}" if status else "without an answer"
            raise RuntimeError(cause or f"Boundary Lab's process ended {ending}")
        if "error" in message:
            raise ERRORS[message["error"]](message["text"])
        return message

    def kill(self) -> None:
        self._process.kill()
        self.finish()

    def finish(self) -> None:
        self._process.wait()
        for file in (self._to_child, self._from_child, self._errors):
            with contextlib.suppress(OSError):  # a message that was never read
                file.close()
