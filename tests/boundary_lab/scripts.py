"""Running a user's script in a folder of their own."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).parents[2]


def run_python(folder, *arguments, **variables):
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "XDG_DATA_HOME": str(folder / "home"), **variables}
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True, timeout=120
    )
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout


def run_script(folder, source, **variables):
    (folder / "script.py").write_text(textwrap.dedent(source), encoding="utf-8")
    return run_python(folder, "script.py", **variables)


def add_namesakes(folder):
    for name in ("algorithms", "playground"):
        (folder / f"{name}.py").write_text("OWNER = 'student'\n")
