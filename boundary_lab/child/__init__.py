"""What runs in the processes that `show` and `plot` start. Only this part imports the app."""

import os
import sys
from importlib import import_module


def main(job: str) -> None:
    """`job` names the module that serves the caller's request."""
    # Nothing that prints, and no process that the app starts, may get at the caller's pipes.
    from_caller, to_caller = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    from playground.cli.language import start_language

    start_language()
    from boundary_lab.child.caller import Caller
    from playground.core.errors import EXPECTED, as_sentence

    caller = Caller(from_caller, to_caller)
    try:
        sys.exit(import_module(f"{__name__}.{job}").serve(caller, caller.receive()))
    except EXPECTED as error:
        caller.send({"error": "input", "text": as_sentence(error)})
