"""Prints the tables of docs/performance.md: python -m tests.benchmarks [PART] [--beside CHECKOUT]"""

import argparse
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

PARTS = {  # and the module of each
    "latency": "window",
    "stages": "stages",
    "views": "window",
    "launch": "launch",
    "crowd": "window",
    "own_model": "own_model",
    "importing": "importing",
    "ratios": "models",
    "zoom": "models",
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("part", nargs="?", choices=PARTS, help="by default, all of them")
parser.add_argument("--beside", type=Path, metavar="CHECKOUT", help="another version, to launch in turn")
arguments = parser.parse_args()
part = arguments.part
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

if part is None:
    for name in PARTS:  # a process each, so that one part's memory is not charged to the next
        subprocess.run([sys.executable, "-m", "tests.benchmarks", name, *sys.argv[1:]], check=True)
        print(flush=True)
else:
    if PARTS[part] in ("window", "stages", "own_model"):
        import_module("playground.render.startup").start_with_display()
    run = getattr(import_module(f"tests.benchmarks.{PARTS[part]}"), f"print_{part}")
    run(arguments.beside) if part == "launch" else run()
