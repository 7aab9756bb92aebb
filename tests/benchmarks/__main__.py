"""Prints the tables of docs/performance.md: python -m tests.benchmarks [PART]"""

import argparse
import os
import subprocess
import sys
from importlib import import_module

PARTS = {"ratios": "models", "zoom": "models", "latency": "window", "crowd": "window", "launch": "window"}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("part", nargs="?", choices=PARTS, help="by default, all of them")
part = parser.parse_args().part
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

if part is None:
    for name in PARTS:  # a process each, so that one part's memory is not charged to the next
        subprocess.run([sys.executable, "-m", "tests.benchmarks", name], check=True)
        print(flush=True)
else:
    if PARTS[part] == "window":
        import_module("playground.render.startup").start_with_display()
    getattr(import_module(f"tests.benchmarks.{PARTS[part]}"), f"print_{part}")()
