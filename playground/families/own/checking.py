"""Checking a user's model against a built-in one: where they differ, and the fewest points that show it."""

import itertools
import re
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.control import checkpoint
from algorithms.errors import Refusal
from playground.core.document import Document
from playground.core.errors import ModelError, UserError
from playground.core.family import Family, Field
from playground.core.fit import Fit
from playground.core.geometry import Box, Grid
from playground.core.messages import tr
from playground.core.params import Number, Params
from playground.families import FAMILIES
from playground.families.own.arguments import usual_name

CELLS = 200  # a side
SEARCH_CELLS = 20
WITNESSES = 40
HINTS = {
    "forest": "forest",
    "tree": "tree|cart|id3|c45",
    "knn": "knn|neighbo",
    "svm": "svm|svc|supportvector",
}


def likely_counterpart(family: Family) -> str | None:
    return next((name for name, hint in HINTS.items() if re.search(hint, family.title.lower())), None)


def counterpart(fit: Fit, model: str) -> Fit:
    """A built-in model on the same points, with the same arguments where the names match."""
    family = FAMILIES[model]
    given = {usual_name(name): value for name, value in fit.params.items()}
    params = family.defaults()
    for param in family.params:
        value = given.get(param.name, "scale")
        if isinstance(param, Number) and param.from_data and value in ("scale", "auto", None):
            params[param.name] = param.from_data(fit.X)
        elif param.name in given and not (value is None and param.name == "random_state"):
            params[param.name] = param.parse(value)
    if "p" in params and "p" in given and "metric" not in given:
        params["metric"] = "minkowski"
    return Fit.train(fit.dataset, family, params, fit.standardize, fit.rows)


def is_random(params: Params) -> bool:
    return "random_state" in params


def ties(ours: Fit, grid: Grid, field: Field) -> Bools:
    """Where our answer is arbitrary: it changes with the order of the points, the classes or the axes."""
    tied = np.zeros(field.winners.shape, dtype=bool) if field.ties is None else field.ties.copy()
    if is_random(ours.params):
        return tied
    (xs, ys), codes, random = ours.axes(grid), np.searchsorted(ours.slots, ours.y), np.random.default_rng(0)
    for turn, (swap, x_sign, y_sign) in enumerate(itertools.product((False, True), (1, -1), (1, -1))):
        checkpoint()
        order = random.permutation(len(codes)) if turn else np.arange(len(codes))[::-1]
        names = np.roll(np.arange(len(ours.slots))[::-1], turn // 2 * (len(ours.slots) > 2))
        names = np.arange(len(names)) if turn in (3, 5, 6) else names
        X = (ours.X * (x_sign, y_sign))[order]
        axes = (x_sign * xs)[::x_sign], (y_sign * ys)[::y_sign]  # rising, as grids are
        model = ours.family.train(ours.params, X[:, ::-1] if swap else X, names[codes[order]], None)
        answers = model.predict_grid(*axes[::-1]).T if swap else model.predict_grid(*axes)
        tied |= answers[::y_sign, ::x_sign] != names[field.winners]
    return tied


@dataclass(frozen=True, eq=False)
class Yardstick:
    """A built-in model's answers on a grid."""

    fit: Fit
    grid: Grid
    winners: Ints
    tied: Bools

    @classmethod
    def of(cls, ours: Fit, grid: Grid) -> "Yardstick":
        field = ours.family.evaluate(ours, grid)
        return cls(ours, grid, field.winners, ties(ours, grid, field))

    def differs(self, winners: Ints) -> Bools:
        return np.asarray((winners != self.winners) & ~self.tied)

    def agreement(self, winners: Ints) -> float:
        """Among the cells that are no tie."""
        return 1 - int(self.differs(winners).sum()) / max(int((~self.tied).sum()), 1)


def _winners(fit: Fit, grid: Grid) -> Ints:
    return np.searchsorted(fit.slots, fit.model.predict_grid(*fit.axes(grid)))


def agreement(fit: Fit, model: str, box: Box) -> float:
    grid = Grid(box, CELLS, CELLS)
    return Yardstick.of(counterpart(fit, model), grid).agreement(_winners(fit, grid))


def small_example(document: Document, fit: Fit, model: str, box: Box) -> Document:
    """Points of which none can be spared, with both models side by side and ours explaining a spot."""
    grid = Grid(box, CELLS, CELLS)
    differs = Yardstick.of(counterpart(fit, model), grid).differs(fit.family.evaluate(fit, grid).winners)
    if not differs.any():
        raise UserError(tr("The two models agree everywhere in view."))
    rows, step = fit.rows, len(fit.rows) // 2
    while step:
        count, start = len(rows), 0
        while start < len(rows):
            checkpoint(1 - np.log(len(rows)) / np.log(len(fit.rows)))
            fewer = np.delete(rows, slice(start, start + step))
            if (found := _difference(fit, model, fewer, grid, differs)) is None:
                start += step
            else:
                rows, differs = fewer, found
        step = min(step // 2, len(rows) // 2) or int(step > 1 or len(rows) < count)
    own = fit.again(rows)
    ours = counterpart(own, model)
    differs |= Yardstick.of(ours, grid).differs(own.family.evaluate(own, grid).winners)
    x, y = _spots(grid, _innermost(differs))[0].tolist()
    kept = fit.dataset.keeping(np.isin(np.arange(len(fit.dataset)), rows))
    panes = document.pane, replace(document.pane, model=model).with_params(ours.params)
    return replace(
        document.with_panes(panes, 1), dataset=kept, recipe=None, builtin=None, test_percent=0, ghost=None,
        probe=(x, y), selection=frozenset(), inside=ours.family.inspectors[0].name,
    )  # fmt: skip


def _difference(fit: Fit, model: str, rows: Ints, grid: Grid, earlier: Bools) -> Bools | None:
    """Where they differ on these rows, among a lattice and some of the cells where they did before."""
    if len(np.unique(fit.dataset.labels[rows])) < 2:
        return None
    cells, stride, before = np.zeros_like(earlier), CELLS // SEARCH_CELLS, np.flatnonzero(earlier)
    cells[stride // 2 :: stride, stride // 2 :: stride] = True
    cells.flat[before[:: -(-len(before) // WITNESSES)]] = True
    spots = _spots(grid, cells)
    try:
        own = fit.again(rows)
        ours = counterpart(own, model)
        if ours.family.notice(ours):  # such as k above the number of points, which is another matter
            return None
        cells[cells.nonzero()] = own.predict(spots) != ours.predict(spots)
        if cells.any():
            cells &= ~Yardstick.of(ours, grid).tied
    except Refusal:
        return None
    except ModelError as error:
        if error.fatal:
            raise
        return None
    return cells if cells.any() else None


def _spots(grid: Grid, cells: Bools) -> Floats:
    rows, columns = cells.nonzero()
    return np.column_stack([grid.xs[columns], grid.ys[rows]])


def _innermost(cells: Bools) -> Bools:
    while True:
        around = np.pad(cells, 1)
        inner = cells & around[2:, 1:-1] & around[:-2, 1:-1] & around[1:-1, 2:] & around[1:-1, :-2]
        if not inner.any():
            return cells
        cells = inner
