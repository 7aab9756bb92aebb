"""A process keeps the language that it starts in, so a test of another language starts one."""

import os
import subprocess
import sys

from tests.samples import ROOT


def run(*arguments, **variables):
    """Python with these arguments. A variable that is None is unset."""
    environment = {**os.environ, "PYTHONUTF8": "1", **variables}
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=ROOT,
        env={name: str(value) for name, value in environment.items() if value is not None},
        capture_output=True,
        encoding="utf-8",
    )


def output_of(*arguments, **variables):
    result = run(*arguments, **variables)
    assert result.returncode == 0 and "Traceback" not in result.stderr, result.stderr
    return result.stdout
