"""Starting a module of `boundary_lab.child` in a process of its own, and talking to it through pipes."""

import contextlib
import os
import subprocess
import sys
import tempfile

from boundary_lab.protocol import ROOT, Channel, Message, python_command

IS_CHILD = "BOUNDARY_LAB_CHILD"
LANGUAGE = "BOUNDARY_LAB_LANGUAGE"
# On Windows a notebook's restart ends all its descendants, so the window is started by a process that exits.
ENDS_DESCENDANTS = sys.platform == "win32"
RELAY = (
    "import os, subprocess, sys; "
    "child = subprocess.Popen(sys.argv[1:], stdin=0, stdout=1, stderr=2); os._exit(0)"
)
ERRORS: dict[str, type[Exception]] = {"input": ValueError, "machine": RuntimeError}


def _languages() -> list[str]:
    """The languages on offer, read from their folders, since the caller must not import the app."""
    files = (ROOT.glob(f"{assets}/locale/*/boundary_lab.po") for assets in ("playground/assets", "assets"))
    return ["en", *sorted({path.parent.name for paths in files for path in paths})]


class ChildProcess(Channel):
    def __init__(self, job: str, language: str | None = None, outlives: bool = False) -> None:
        if language is not None and language not in (offered := _languages()):
            raise ValueError(f"language must be one of {', '.join(offered)}, not {language!r}")
        # Not the caller's own stderr: whoever reads that would wait for the window to close.
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 - `finish` closes it
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        relay = [sys.executable, "-P", "-c", RELAY] if outlives and ENDS_DESCENDANTS else []
        self._process = subprocess.Popen(
            [*relay, *python_command("boundary_lab.child"), job],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env={**os.environ, IS_CHILD: "1", **({LANGUAGE: language} if language else {})},
            start_new_session=True,  # out of reach of Ctrl+C, and of a notebook's restart
            creationflags=flags,
        )
        assert self._process.stdin and self._process.stdout
        super().__init__(self._process.stdout, self._process.stdin)

    def expect(self) -> Message:
        """The next message. Raises the child's error if it reports one, or ends without a reply."""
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
        for file in (self._writing, self._reading, self._errors):
            with contextlib.suppress(OSError):  # a message that was never read
                file.close()
