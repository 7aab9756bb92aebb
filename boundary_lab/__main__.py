"""`python -m boundary_lab` is the `boundary-lab` command."""

import os
import sys

if __name__ == "__main__":
    # Python puts the current folder first, where a student's algorithms.py or random.py would hide another.
    if not sys.flags.safe_path:
        del sys.path[0]
    sys.path.insert(0, os.path.dirname(os.path.dirname(__file__)))  # noqa: PTH120 - pathlib is not yet safe
    from playground.cli import main

    raise SystemExit(main())
