"""The fewest points on which a user's model and ours differ."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.control import checkpoint
from algorithms.errors import Refusal
from playground.core.document import Document
from playground.core.errors import ModelError, UserError
from playground.core.fit import Fit
from playground.core.geometry import AxisLimits, Box, Grid
from playground.core.messages import tr
from playground.external.checking import CELLS, Counterpart, ReferencePredictions
from playground.external.verdict import Examiner
from playground.models import ADAPTERS

SEARCH_CELLS = 20  # a side
WITNESSES = 40  # spots where they differed before
PADDING = 0.25  # round the example, as a share of its extent


def small_example(document: Document, fit: Fit, counterpart: Counterpart, box: Box) -> Document:
    """A minimal set of points on which the two differ, shown side by side with ours explaining a spot."""
    search = _Search(fit, counterpart, Grid(box, CELLS, CELLS))
    rows, differs = search.fewest_rows()
    own = fit.again(rows)
    x, y = search.clearest_spot(own, differs).tolist()
    kept = fit.dataset.keeping(np.isin(np.arange(len(fit.dataset)), rows))
    ours = replace(document.pane, model=counterpart.model).with_params(search.counterpart.params(own))
    limits = AxisLimits.fitting(kept.points, True) if fit.standardize else document.limits
    limits = limits.moved_to(Box.around(np.vstack([kept.points, (x, y)]), PADDING))
    explaining = next(view for view in ADAPTERS[counterpart.model].views if view.follows_probe)
    return replace(
        document.with_panes((document.pane, ours), 1), dataset=kept, recipe=None, builtin=None,
        test_percent=0, pinned=None, probe=(x, y), selection=frozenset(), open_view=explaining.name,
        limits=limits,
    )  # fmt: skip


class _Search:
    """Of wrong code it keeps only a difference that shows the fault, and not, say, another rule for ties."""

    def __init__(self, fit: Fit, counterpart: Counterpart, grid: Grid) -> None:
        verdict = Examiner(fit, counterpart).verdict()
        self._fit, self._grid, self._is_wrong = fit, grid, verdict.kind == "differs"
        self.counterpart = counterpart.set_to(verdict.built_in) if self._is_wrong else counterpart

    def fewest_rows(self) -> tuple[Ints, Bools]:
        """With some of the cells on which the two then differ."""
        fit, differs = self._fit, self._all_differences(self._fit)
        if not differs.any():
            raise UserError(tr("The two models agree everywhere in view."))
        if not self._counts(fit, self._spots(_some(differs, SEARCH_CELLS**2))):
            raise UserError(tr("On these points the two differ only in valid ways. Try noisier points."))
        rows, step = fit.rows, len(fit.rows) // 2
        while step:
            count, start = len(rows), 0
            while start < len(rows):
                checkpoint(1 - np.log(len(rows)) / np.log(len(fit.rows)))
                fewer = np.delete(rows, slice(start, start + step))
                if (found := self._some_differences(fewer, differs)) is None:
                    start += step
                else:
                    rows, differs = fewer, found
            step = min(step // 2, len(rows) // 2) or int(step > 1 or len(rows) < count)
        return rows, differs

    def clearest_spot(self, own: Fit, known: Bools) -> Floats:
        """The one deepest inside a difference, of those that count by themselves."""
        depths = _depths(known | self._all_differences(own))
        cells = _some(known, WITNESSES) | _some(depths > 0, WITNESSES) | _some(depths == depths.max(), 1)
        spots = self._spots(cells)[np.argsort(-depths[cells], kind="stable")]
        return np.asarray(next((spot for spot in spots if self._counts(own, spot[None])), spots[0]))

    def _counts(self, own: Fit, spots: Floats) -> bool:
        return not (self._is_wrong and Examiner(own, self.counterpart).excuses(own.lift(spots)))

    def _all_differences(self, own: Fit) -> Bools:
        ours = ReferencePredictions.of(self.counterpart.fit_like(own), self._grid)
        return ours.differs(own.adapter.evaluate(own, self._grid).winners)

    def _some_differences(self, rows: Ints, earlier: Bools) -> Bools | None:
        """Where the two differ when fitted on these rows, testing a lattice and a sample of `earlier`."""
        if len(np.unique(self._fit.dataset.labels[rows])) < 2:
            return None
        cells, stride = _some(earlier, WITNESSES), CELLS // SEARCH_CELLS
        cells[stride // 2 :: stride, stride // 2 :: stride] = True
        spots = self._spots(cells)
        try:
            own = self._fit.again(rows)
            ours = self.counterpart.fit_like(own)
            if ours.adapter.notice(ours):  # such as k above the number of points, which is another matter
                return None
            cells[cells.nonzero()] = own.predict(spots) != ours.predict(spots)
            if cells.any():
                cells &= ~ReferencePredictions.of(ours, self._grid).tied
            return cells if cells.any() and self._counts(own, self._spots(cells)) else None
        except Refusal:
            return None
        except ModelError as error:
            if error.fatal:
                raise
            return None

    def _spots(self, cells: Bools) -> Floats:
        rows, columns = cells.nonzero()
        return np.column_stack([self._grid.xs[columns], self._grid.ys[rows]])


def _some(cells: Bools, most: int) -> Bools:
    every, some = np.flatnonzero(cells), np.zeros_like(cells)
    some.flat[every[:: -(-len(every) // most)]] = True
    return some


def _depths(cells: Bools) -> Ints:
    """How many cells lie between each one and the outside, itself included."""
    depths = np.zeros(cells.shape, dtype=int)
    while cells.any():
        depths += cells
        around = np.pad(cells, 1)
        cells = cells & around[2:, 1:-1] & around[:-2, 1:-1] & around[1:-1, 2:] & around[1:-1, :-2]
    return depths
