"""What runs in the processes that `show` and `plot` start. Only this part imports the app."""

import os
import sys
from importlib import import_module


def main() -> None:
    """The command's argument names the module that serves the caller's request."""
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    from boundary_lab.protocol import Channel  # NumPy reads the thread counts when it is imported

    job, caller = sys.argv.pop(), Channel.to_parent()
    from playground.cli.language import start_language

    start_language()
    from playground.core.errors import EXPECTED, as_sentence

    try:
        sys.exit(import_module(f"{__name__}.{job}").serve(caller, caller.receive()))
    except EXPECTED as error:
        caller.send({"error": "input", "text": as_sentence(error)})
