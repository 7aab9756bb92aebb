"""One-versus-one voting, at points and on grids.

Every pair of classes casts one vote. The most votes win; a tied vote goes to the largest summed
decision value, and then to the first class.

A grid adds the same terms as `predict` in another order, so its values differ in the last digits, by
at most each function's `rounding`. The few pixels where that could change the winner are evaluated
again as points. The two therefore agree on every pixel.
"""

import math
from collections.abc import Sequence
from itertools import combinations, product

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.control import checkpoint
from algorithms.svm.kernels import row_blocks
from algorithms.svm.machine import DecisionFunction

VALUES_AT_ONCE = 2**22
LARGEST_TILE = 256
LARGEST_ZERO = 1e-8


class Election:
    """`functions` holds one decision function for each pair of classes: (0, 1), (0, 2), …, (1, 2), …"""

    def __init__(self, functions: Sequence[DecisionFunction], n_classes: int) -> None:
        self.functions, self.n_classes = functions, n_classes
        self.rounding = [function.rounding for function in functions]
        # Far from symmetric data an RBF score is nothing but rounding error, whose sign means nothing.
        self.zeros = [min(2 * rounding, LARGEST_ZERO) for rounding in self.rounding]
        self.pairs = list(combinations(range(n_classes), 2))
        self.index_type = np.min_scalar_type(n_classes)

    def values_at(self, points: Floats) -> Floats:
        """Shape (pairs, n). A value that rounding alone could explain becomes 0."""
        values = np.empty((len(self.functions), len(points)))
        for row, function, zero in zip(values, self.functions, self.zeros, strict=True):
            row[:] = function.at(points)
            row[np.abs(row) <= zero] = 0
        return values

    def winners_at(self, points: Floats) -> Ints:
        winners = np.zeros(len(points), dtype=self.index_type)
        for rows in row_blocks(len(points), len(self.functions), VALUES_AT_ONCE):
            winners[rows], _ = self._count(self.values_at(points[rows]), are_exact=True)
        return winners

    def on_grid(self, xs: Floats, ys: Floats, lead: Floats | None = None) -> Ints:
        """The winners, shape (len(ys), len(xs)). Fills `lead` with each winner's closest contest."""
        winners = np.zeros((len(ys), len(xs)), dtype=self.index_type)
        if not self.functions or not winners.size:
            return winners
        side = min(LARGEST_TILE, math.isqrt(VALUES_AT_ONCE // len(self.functions)) + 1)
        tiles = list(product(_even_slices(len(ys), side), _even_slices(len(xs), side)))
        store = np.empty(len(self.functions) * min(side, len(ys)) * min(side, len(xs)))
        for done, (rows, columns) in enumerate(tiles):
            checkpoint(done / len(tiles))
            x, y = xs[columns], ys[rows]
            values = store[: len(self.functions) * len(y) * len(x)].reshape(len(self.functions), -1)
            for row, function in zip(values, self.functions, strict=True):
                function.on_grid(x, y, row.reshape(len(y), len(x)))
            tile, doubtful = self._count(values, are_exact=False)
            if doubtful.any():
                down, across = np.divmod(np.flatnonzero(doubtful), len(x))
                tile[doubtful] = self.winners_at(np.column_stack([x[across], y[down]]))
            winners[rows, columns] = tile.reshape(len(y), len(x))
            if lead is not None:
                lead[rows, columns] = self._lead(values, tile).reshape(len(y), len(x))
        return winners

    def _count(self, values: Floats, are_exact: bool) -> tuple[Ints, Bools]:
        """The winner of each column of `values` (pairs, n), and whether rounding could have changed it."""
        n = values.shape[1]
        votes = np.zeros((self.n_classes, n), dtype=self.index_type)
        doubtful = np.zeros(n, dtype=bool)
        for (i, j), row, zero, rounding in zip(self.pairs, values, self.zeros, self.rounding, strict=True):
            second_wins = row > (zero if are_exact else zero + rounding)
            if rounding and not are_exact:
                doubtful |= second_wins ^ (row > zero - rounding)
            votes[j] += second_wins.view(np.uint8)
            votes[i] += (~second_wins).view(np.uint8)
        checkpoint()
        leaders = votes == votes.max(axis=0)
        winners, n_leaders = np.zeros((2, n), dtype=self.index_type)
        for index, leads in enumerate(leaders.view(np.uint8)):
            winners += leads * self.index_type.type(index)
            n_leaders += leads
        tied = np.flatnonzero(n_leaders > 1)
        if len(tied):
            winners[tied], close = self._break_ties(values[:, tied], leaders[:, tied])
            doubtful[tied] |= close
        return winners, doubtful

    def _break_ties(self, values: Floats, leaders: Bools) -> tuple[Ints, Bools]:
        totals = np.zeros(leaders.shape)
        with np.errstate(over="ignore", invalid="ignore"):
            for (i, j), row in zip(self.pairs, values, strict=True):
                totals[j] += row
                totals[i] -= row
            totals = np.where(leaders, np.nan_to_num(totals), -np.inf)
            rivals = totals > totals.max(axis=0) - 8 * sum(self.rounding)
        return totals.argmax(axis=0), rivals.sum(axis=0) > 1

    def _lead(self, values: Floats, winners: Ints) -> Floats:
        """min over the other classes j of |f(winner, j)|. Overwrites `values`."""
        np.abs(values, out=values)
        if self.n_classes == 2:
            return values[0]
        lead = np.full(len(winners), np.inf)
        won = {index: winners == index for index in np.flatnonzero(np.bincount(winners)).tolist()}
        for pair, row in zip(self.pairs, values, strict=True):
            for index in pair:
                if index in won:
                    np.minimum(lead, row, out=lead, where=won[index])
        return lead


def _even_slices(length: int, longest: int) -> list[slice]:
    step = math.ceil(length / math.ceil(length / longest))
    return [slice(start, start + step) for start in range(0, length, step)]
