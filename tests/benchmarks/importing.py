"""Importing a large table, beside pandas.read_csv."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROWS, FEATURES, REPEATS = 99_000, 99, 3


def write_table(path):
    import numpy as np

    rng = np.random.default_rng(0)
    with path.open("w") as file:
        print(*(f"f{index}" for index in range(FEATURES)), "class", sep=",", file=file)
        for row in range(ROWS):
            print(
                *(f"{value:.6f}" for value in rng.normal(size=FEATURES)), "abc"[row % 3], sep=",", file=file
            )


def measure(reader, path):
    """In a process of its own, so that the peak memory is this reader's."""
    if reader == "pandas":
        from pandas import read_csv as read
    else:
        from playground.tables import guess_columns, import_table, read_table

        def read(path):
            table = read_table(path)
            return import_table(table, guess_columns(table).columns).dataset

    start = time.perf_counter()
    assert len(read(path)) == ROWS
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(time.perf_counter() - start, peak)


def print_importing():
    with tempfile.TemporaryDirectory() as folder:
        write_table(path := Path(folder) / "large.csv")
        size = path.stat().st_size
        runs = {"pandas": [], "Boundary Lab": []}
        for _ in range(REPEATS):
            for reader, results in runs.items():
                output = subprocess.check_output([sys.executable, "-m", __spec__.name, reader, path])
                results.append(tuple(map(float, output.split())))
    print(f"{size / 1e6:.0f} MB, {FEATURES + 1} columns, best of {REPEATS}\n")
    print("| reader | seconds | ÷ pandas | peak MB | ÷ file |\n| --- | --- | --- | --- | --- |")
    for reader, results in runs.items():
        seconds, peak = min(results)
        ratio = seconds / min(runs["pandas"])[0]
        print(f"| {reader} | {seconds:.2f} | {ratio:.1f} | {peak / 1e6:.0f} | {peak / size:.1f} |")


if __name__ == "__main__":
    measure(sys.argv[1], Path(sys.argv[2]))
