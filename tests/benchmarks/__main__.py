"""Prints the tables of docs/performance.md: python -m tests.benchmarks [PART ...] [--beside CHECKOUT]"""

import argparse
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

PARTS = {  # and the module of each
    "latency": "latency",
    "retina": "latency",
    "slices": "latency",
    "stages": "stages",
    "frames": "models",
    "views": "window",
    "crowd": "window",
    "own_model": "own_model",
    "ratios": "models",
    "zoom": "models",
    "importing": "importing",
    "launch": "launch",
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; by default, all")
parser.add_argument(
    "--beside", metavar="CHECKOUT", help="another version, timed in turn in retina and launch"
)
arguments = parser.parse_args()
if unknown := set(arguments.parts) - set(PARTS):
    parser.error(f"no such part: {', '.join(unknown)}")
beside = [arguments.beside] if arguments.beside else []
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault(
    "QT_LOGGING_RULES", "default.warning=false"
)  # the offscreen platform's, amid the tables

if len(arguments.parts) != 1:
    failed = False
    for name in arguments.parts or PARTS:  # a process each, so that one's memory is not charged to the next
        command = [sys.executable, "-m", "tests.benchmarks", name, *(f"--beside={path}" for path in beside)]
        failed |= subprocess.call(command) != 0
        print(flush=True)
    sys.exit(failed)

(part,) = arguments.parts
if PARTS[part] in ("latency", "window", "stages", "own_model"):
    import_module("playground.render.startup").start_with_display()
run = getattr(import_module(f"tests.benchmarks.{PARTS[part]}"), f"print_{part}")
run([Path(__file__).parents[2], *beside]) if part in ("retina", "launch") else run()
