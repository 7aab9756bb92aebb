"""Inputs that several test modules share."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import make_blobs, make_moons

ROOT = Path(__file__).resolve().parent.parent
CASES = {path.stem: json.loads(path.read_text()) for path in sorted((ROOT / "tests/cases").glob("*.json"))}


def public_file(name):
    """A public data file that is kept beside the checkout; skips the test where it is absent."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"the public data file ../shared/data/{name} is not here")
    return path


def moons(n, seed=0):
    return make_moons(n, noise=0.25, random_state=seed)


def blobs(n, seed=0):
    """Four overlapping classes."""
    return make_blobs(n, centers=[(-1, -1), (-1, 1), (1, -1), (1, 1)], cluster_std=0.7, random_state=seed)


def grid_axes(X, width, height=None):
    """Axes that cover the points with half a unit to spare."""
    low, high = X.min(axis=0) - 0.5, X.max(axis=0) + 0.5
    return np.linspace(low[0], high[0], width), np.linspace(low[1], high[1], height or width)


def grid_points(xs, ys):
    """Every pixel of a grid as a row, in the order of `predict_grid(xs, ys).ravel()`."""
    return np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])
