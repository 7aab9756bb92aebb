"""The grid of a model that only predicts points: coarse at once, then the boundary, then the rest."""

import math
import time
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Bools, Floats, Ints
from algorithms.control import checkpoint
from playground.core.fit import Fit
from playground.core.geometry import Grid
from playground.core.prediction import GridPrediction

Ask = Callable[[Floats], tuple[Ints, NDArray[Any] | None]]
"""For points in the model's units: indices into its classes, and confidences from 0 to 1 if it has any."""

UNSHADED = 0.5
FIRST_CELLS = 400  # the most that the first look asks about
BLOCK_SECONDS = 0.15
WORTH_GUESSING = 0.1  # seconds; a level that takes less is asked about whole


def grid_prediction(fit: Fit, grid: Grid, ask: Ask | None = None) -> GridPrediction:
    """Every cell's prediction, for any model with `predict` and `classes_`."""
    return Sampler(fit, grid, ask).prediction_within(math.inf)


class Sampler:
    """Halves the spacing level by level. Cells between others of one class are guessed until their turn."""

    def __init__(self, fit: Fit, grid: Grid, ask: Ask | None = None) -> None:
        self._ask = ask or (lambda X: (np.searchsorted(fit.class_ids, fit.model.predict(X)), None))
        self._xs, self._ys, *_ = fit.axes(grid)
        self._slice = fit.slice
        self._stride = 2 ** max(math.ceil(math.log2(grid.rows * grid.columns / FIRST_CELLS) / 2), 0)
        shape = len(self._ys[:: self._stride]), len(self._xs[:: self._stride])
        self._winners = np.zeros(shape, dtype=np.int8)
        self._confidence = np.full(shape, UNSHADED, dtype=np.float32)
        self._known = np.zeros(shape, dtype=bool)
        self._rate = math.inf  # seconds a point, in the last block
        self._block = FIRST_CELLS
        self._traced = False

    def draft(self, seconds: float) -> GridPrediction:
        """The best that about so much time allows."""
        deadline = time.perf_counter() + seconds
        self._learn(~self._known)
        while self._stride > 1:
            along = 3 * int(_beside_boundary(self._winners).sum())
            if along * self._rate > 2 * (deadline - time.perf_counter()):
                break
            self._halve()
            unknown = ~self._known
            affordable = unknown.sum() * self._rate < (deadline - time.perf_counter()) / 2
            self._learn(unknown if affordable else unknown & _beside_boundary(self._winners))
        return self.prediction()

    def fields(self, pause: float) -> Iterator[GridPrediction]:
        """One every `pause` seconds, one when the boundary is traced, and at last the exact one."""
        shown, traced = time.perf_counter(), False
        for _ in self._steps():
            newly_traced = self._traced and not traced and self._seconds_left > pause
            if newly_traced or time.perf_counter() - shown > pause * (5 if traced else 1):
                yield self.prediction()
                shown, traced = time.perf_counter(), self._traced
        yield self.prediction()

    def prediction_within(self, seconds: float) -> GridPrediction:
        """The boundary is always traced. The rest is asked about if that takes no longer than this."""
        for _ in self._steps():
            if self._traced and self._seconds_left > seconds:
                break
        return self.prediction()

    def prediction(self) -> GridPrediction:
        winners, confidence = self._winners.copy(), self._confidence.copy()
        if shapes := [self._shape(self._stride >> n) for n in range(1, self._stride.bit_length())]:
            winners, confidence = _guessed(winners, confidence, shapes)
        return GridPrediction(
            winners, confidence, asked=float(self._known.sum() / winners.size), traced=self._traced
        )

    @property
    def _seconds_left(self) -> float:
        return float((~self._known).sum() * self._rate)

    def _shape(self, stride: int) -> tuple[int, int]:
        return len(self._ys[::stride]), len(self._xs[::stride])

    def _steps(self) -> Iterator[None]:
        yield from self._learning(~self._known)
        while self._stride > 1:
            self._halve()
            if self._seconds_left < WORTH_GUESSING:
                yield from self._learning(~self._known)
            while (doubtful := _beside_boundary(self._winners) & ~self._known).any():
                yield from self._learning(doubtful)
        self._traced = True
        yield
        yield from self._learning(~self._known)

    def _halve(self) -> None:
        self._stride //= 2
        shape = self._shape(self._stride)
        self._winners, self._confidence = _guessed(self._winners, self._confidence, [shape])
        known, self._known = self._known, np.zeros(shape, dtype=bool)
        self._known[::2, ::2] = known

    def _learn(self, cells: Bools) -> None:
        for _ in self._learning(cells):
            pass

    def _learning(self, cells: Bools) -> Iterator[None]:
        rows, columns = cells.nonzero()
        done = 0
        while done < len(rows):
            checkpoint(float(self._known.mean()) / self._stride**2)
            at = rows[done : done + self._block], columns[done : done + self._block]
            started = time.perf_counter()
            points = np.column_stack([self._xs[at[1] * self._stride], self._ys[at[0] * self._stride]])
            self._winners[at], confidence = self._ask(self._slice.lift(points) if self._slice else points)
            self._confidence[at] = UNSHADED if confidence is None else confidence
            self._known[at] = True
            rate = (time.perf_counter() - started) / len(points)
            # A small block is mostly overhead, so it can only show that the model is faster than was thought.
            self._rate = rate if len(points) == self._block else min(rate, self._rate)
            self._block = int(np.clip(BLOCK_SECONDS / max(self._rate, 1e-9), FIRST_CELLS, 100_000))
            done += len(points)
            yield


def _beside_boundary(winners: Ints) -> Bools:
    beside = np.zeros(winners.shape, dtype=bool)
    across, along = winners[:, 1:] != winners[:, :-1], winners[1:] != winners[:-1]
    beside[:, 1:] |= across
    beside[:, :-1] |= across
    beside[1:] |= along
    beside[:-1] |= along
    return beside


def _guessed(
    winners: NDArray[Any], confidence: NDArray[Any], shapes: list[tuple[int, int]]
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each shape halves the spacing. The less sure side of a boundary gives way, which keeps it smooth."""
    shape = shapes[-1]
    finer, most = np.zeros(shape, dtype=np.int8), np.zeros(shape, dtype=np.float32)
    total = np.zeros(shape, dtype=np.float32)
    for index in np.flatnonzero(np.bincount(winners.ravel())):
        pull = reduce(_interpolated, shapes, (winners == index) * (confidence + np.float32(1e-3)))
        finer[pull > most] = index
        most, total = np.maximum(most, pull), total + pull
    return finer, np.clip(total - np.float32(1e-3), 0, 1)


def _interpolated(values: NDArray[Any], shape: tuple[int, int]) -> NDArray[Any]:
    for size in shape:
        finer = values.repeat(2, axis=0)
        finer[1:-1:2] = (values[1:] + values[:-1]) / 2
        values = finer[:size].T
    return values
