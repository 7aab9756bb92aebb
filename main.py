"""Runs Boundary Lab from a checkout."""

from playground.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
