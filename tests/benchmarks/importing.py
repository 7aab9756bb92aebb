"""Importing a large table, beside pandas.read_csv."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

ROWS, FEATURES, REPEATS = 99_000, 99, 5


def write_table(path):
    import numpy as np

    rng = np.random.default_rng(0)
    with path.open("w") as file:
        print(*(f"f{index}" for index in range(FEATURES)), "class", sep=",", file=file)
        line = "%.6f," * FEATURES + "%s\n"
        file.writelines(line % (*rng.normal(size=FEATURES).tolist(), "abc"[row % 3]) for row in range(ROWS))


def measure(reader, path):
    """In a process of its own, so that the peak memory is this reader's."""
    if reader == "pandas":
        from pandas import read_csv as read
    else:
        from playground.tables.guessing import guess_columns
        from playground.tables.importing import import_table
        from playground.tables.reading import read_table

        def read(path):
            table = read_table(path)
            return import_table(table, guess_columns(table).columns).dataset

    start = time.process_time()
    assert len(read(path)) == ROWS
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(time.process_time() - start, peak)


def print_importing():
    with tempfile.TemporaryDirectory() as folder:
        write_table(path := Path(folder) / "large.csv")
        size = path.stat().st_size
        runs = {"pandas": [], "Boundary Lab": []}
        for _ in range(REPEATS):
            for reader, results in runs.items():
                output = subprocess.check_output([sys.executable, "-m", __spec__.name, reader, path])
                results.append(tuple(map(float, output.split())))
    print(f"| {size / 1e6:.0f} MB | seconds | ÷ pandas (at most 3) | peak MB | ÷ file (at most 5) |")
    print("| --- " * 5 + "|")
    for reader, results in runs.items():
        seconds, peak = map(median, zip(*results, strict=True))
        ratio = median(own[0] / theirs[0] for own, theirs in zip(results, runs["pandas"], strict=True))
        shown = f"{ratio:.1f}" if ratio <= 3 else f"**{ratio:.1f}**"
        print(f"| {reader} | {seconds:.2f} | {shown} | {peak / 1e6:.0f} | {peak / size:.1f} |")


if __name__ == "__main__":
    measure(sys.argv[1], Path(sys.argv[2]))
