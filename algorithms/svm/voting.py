"""One-versus-one voting, at points and on grids.

Every pair of classes casts one vote. The most votes win; a tied vote goes to the largest summed
decision value, and then to the first class.

A grid adds the same terms as `predict` in another order, so its values differ in the last digits, by
at most each function's `rounding`. The few pixels where that could change the winner are evaluated
again as points. The two therefore agree on every pixel.
"""

import math
from itertools import product

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.control import checkpoint
from algorithms.svm.kernels import row_blocks
from algorithms.svm.machine import DecisionFunction

VALUES_AT_ONCE = 2**23
LARGEST_TILE = 256
LARGEST_ZERO = 1e-8

Pair = tuple[int, int]


class OneVsOne:
    """`functions` holds one decision function for each pair of classes, in the order (0, 1), (0, 2), …"""

    def __init__(self, functions: dict[Pair, DecisionFunction], n_classes: int) -> None:
        self.functions, self.n_classes = functions, n_classes
        self.index_type = np.min_scalar_type(n_classes)

    def values_at(self, points: Floats) -> Floats:
        """Shape (pairs, n)."""
        values = [_value_at(function, points) for function in self.functions.values()]
        return np.array(values).reshape(len(values), len(points))

    def winners_at(self, points: Floats) -> Ints:
        winners = np.zeros(len(points), dtype=self.index_type)
        for rows in row_blocks(len(points), len(self.functions), VALUES_AT_ONCE // 4):
            tally = Tally(self.n_classes, len(points[rows]))
            for pair, function in self.functions.items():
                tally.record(pair, _value_at(function, points[rows]), zero=0.0, rounding=0.0)
            winners[rows] = tally.winners()
        return winners

    def on_grid(self, xs: Floats, ys: Floats, lead: Floats | None = None) -> Ints:
        """The winners, shape (len(ys), len(xs)). Fills `lead` with how clearly each one wins."""
        winners = np.zeros((len(ys), len(xs)), dtype=self.index_type)
        if not self.functions or not winners.size:
            return winners
        side = min(LARGEST_TILE, math.isqrt(VALUES_AT_ONCE // len(self.functions)) + 1)
        if len(self.functions) == 1:  # small tiles pay only by sparing contests
            side *= 2
        tiles = list(product(_even_slices(len(ys), side), _even_slices(len(xs), side)))
        store = np.empty((len(self.functions), min(side, len(ys)) * min(side, len(xs))))
        favourite = 0
        for done, (rows, columns) in enumerate(tiles):
            checkpoint(done / len(tiles))
            x, y = xs[columns], ys[rows]
            tally = self._tally_tile(x, y, favourite, store[:, : len(y) * len(x)])
            tile = tally.winners()
            if tally.doubtful.any():
                down, across = np.divmod(np.flatnonzero(tally.doubtful), len(x))
                tile[tally.doubtful] = self.winners_at(np.column_stack([x[across], y[down]]))
            winners[rows, columns] = tile.reshape(len(y), len(x))
            if lead is not None:
                lead[rows, columns] = tally.lead(tile).reshape(len(y), len(x))
            favourite = int(tile[-1])
        return winners

    def _tally_tile(self, x: Floats, y: Floats, candidate: int, store: Floats) -> "Tally":
        """Hold only the contests that matter: a class that already trails everywhere cannot catch up."""
        tally, spare = Tally(self.n_classes, store.shape[1]), iter(store)
        untried = list(range(self.n_classes))
        while True:
            untried.remove(candidate)
            for rival in untried:
                pair = (min(candidate, rival), max(candidate, rival))
                function, values = self.functions[pair], next(spare)
                function.on_grid(x, y, values.reshape(len(y), len(x)))
                tally.record(pair, values, _zero(function), function.rounding)
            if len(untried) <= 1:
                return tally
            fewest = tally.defeats.min(axis=0)
            places_led = [np.count_nonzero(tally.defeats[index] == fewest) for index in untried]
            if not any(places_led):
                return tally
            candidate = untried[int(np.argmax(places_led))]


class Tally:
    """The contests held so far at n places. The most votes are the fewest defeats."""

    def __init__(self, n_classes: int, n: int) -> None:
        self.defeats = np.zeros((n_classes, n), dtype=np.min_scalar_type(n_classes))
        self.doubtful = np.zeros(n, dtype=bool)  # where rounding could change the winner
        self._values: dict[Pair, Floats] = {}
        self._rounding = 0.0
        self._ties: tuple[Ints, Floats] | None = None  # the places, and each leader's summed values there

    def record(self, pair: Pair, values: Floats, zero: float, rounding: float) -> None:
        """The second class wins where the values are above `zero`; they may be off by `rounding`."""
        second_wins = values > zero + rounding
        if rounding:
            self.doubtful |= second_wins ^ (values > zero - rounding)
        self.defeats[pair[0]] += second_wins.view(np.uint8)
        self.defeats[pair[1]] += (~second_wins).view(np.uint8)
        self._values[pair] = values
        self._rounding += rounding + zero

    def winners(self) -> Ints:
        leaders = self.defeats == self.defeats.min(axis=0)
        winners, n_leaders = np.zeros((2, leaders.shape[1]), dtype=self.defeats.dtype)
        for index, leads in enumerate(leaders.view(np.uint8)):
            winners += leads * winners.dtype.type(index)
            n_leaders += leads
        tied = np.flatnonzero(n_leaders > 1)
        if len(tied):
            winners[tied] = self._break_ties(tied, leaders[:, tied])
        return winners

    def lead(self, winners: Ints) -> Floats:
        """The least |f| of the winner against any other class, or less in a tie. Overwrites the values."""
        if len(self.defeats) == 2:
            return np.abs(self._values[0, 1], out=self._values[0, 1])
        lead = np.full(len(winners), np.inf)
        won = {index: where for index in range(len(self.defeats)) if (where := winners == index).any()}
        for pair, values in self._values.items():
            for index in won.keys() & pair:
                np.minimum(lead, np.abs(values, out=values), out=lead, where=won[index])
        if self._ties:
            lead[self._ties[0]] = self._lead_in_ties(*self._ties)
        return lead

    def _lead_in_ties(self, places: Ints, totals: Floats) -> Floats:
        """A tie ends differently if the runner-up's sum catches up, or if any leader's contest flips."""
        runner_up, best = np.sort(totals, axis=0)[-2:]
        with np.errstate(over="ignore"):
            lead: Floats = best - runner_up
        leaders = totals > -np.inf
        for (i, j), values in self._values.items():
            np.minimum(lead, np.abs(values[places]), out=lead, where=leaders[i] | leaders[j])
        return lead

    def _break_ties(self, places: Ints, leaders: Bools) -> Ints:
        totals = np.zeros(leaders.shape)
        with np.errstate(over="ignore", invalid="ignore"):
            for i, j in sorted(self._values):  # always the same order, so always the same rounding
                values = self._values[i, j][places]
                totals[j] += values
                totals[i] -= values
            totals = np.where(leaders, np.nan_to_num(totals), -np.inf)
            rivals = totals > totals.max(axis=0) - 4 * self._rounding
        self._ties = places, totals
        self.doubtful[places] |= rivals.sum(axis=0) > 1
        return totals.argmax(axis=0)


def _zero(function: DecisionFunction) -> float:
    """Values up to this size count as 0. Far from symmetric data, an RBF score is rounding error alone."""
    return min(2 * function.rounding, LARGEST_ZERO)


def _value_at(function: DecisionFunction, points: Floats) -> Floats:
    values = function.at(points)
    values[np.abs(values) <= _zero(function)] = 0
    return values


def _even_slices(length: int, longest: int) -> list[slice]:
    step = math.ceil(length / math.ceil(length / longest))
    return [slice(start, start + step) for start in range(0, length, step)]
