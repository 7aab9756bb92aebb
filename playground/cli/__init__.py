"""The `boundary-lab` command."""

import errno
import gc
import io
import os
import sys
from collections.abc import Sequence

from playground.cli.language import start_language
from playground.core.messages import tr
from playground.external import host

PROGRAM = "boundary-lab"
DEBIAN_LIBRARIES = "libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0 fonts-dejavu-core"


def main(argv: Sequence[str] | None = None) -> int:
    # The matrices are small: BLAS's own threads would only fight the window for the processor.
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    if list(sys.argv[1:] if argv is None else argv) == [host.ARGUMENT]:
        from playground.external.host import server

        return server.main()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a Windows pipe cannot encode γ
    try:
        try:
            start_language(sys.argv[1:] if argv is None else argv)
            return _run(argv)
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except ModuleNotFoundError as error:
        message = tr(
            "The Python package {name} is missing. Run: pip install -r requirements.txt", name=error.name
        )
    except ImportError as error:
        message = _missing_library(error)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if _is_closed_pipe(error):  # the reader stopped early, as with `| head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        from playground.core.errors import failure_of

        message = failure_of(error).text
    print(f"{PROGRAM}: {message}", file=sys.stderr)
    return 1


def _run(argv: Sequence[str] | None) -> int:
    """Run the command. Imports are late, since they depend on the thread counts and the language."""
    from playground.cli.arguments import parse_arguments

    arguments = parse_arguments(argv)
    collecting = gc.isenabled()
    gc.disable()  # imports leave no garbage, and looking for it takes a fifth of their time
    try:
        from playground.cli.commands import run
    finally:
        if collecting:
            gc.enable()
    return run(arguments)


def _is_closed_pipe(error: Exception) -> bool:
    """Whether the error is a broken pipe, which Windows reports as EINVAL."""
    invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (invalid and sys.platform == "win32")


def _missing_library(error: ImportError) -> str:
    if sys.platform == "linux":
        return tr(
            "A system library is missing ({cause}). On Debian or Ubuntu, run: sudo apt install {names}",
            cause=error, names=DEBIAN_LIBRARIES,
        )  # fmt: skip
    return tr("A library cannot be loaded ({cause}). Install Boundary Lab again.", cause=error)
