"""Running a view on a document."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.arrays import Bools, Ints
from playground.core.content import ViewContent
from playground.core.document import Document
from playground.core.errors import UserError, as_sentence
from playground.core.fit import Fit
from playground.core.geometry import Box, Grid, Point
from playground.core.marks import Mark, Points
from playground.core.messages import tr
from playground.core.text import Styled
from playground.core.view import View, ViewContext
from playground.explain.highlights import spotlight
from playground.models import ADAPTERS

POINTS_TAB = "points"  # as `Document.open_view`: the points table is open instead of a view
SPOT_CELLS = 25  # along each side: coarse, so that the spot is cheap and seldom moves during a drag


def current_view(document: Document) -> View | None:
    """The view that the document asks for, or the model's first where it has no such view."""
    if document.open_view in (None, POINTS_TAB):
        return None
    views = ADAPTERS[document.pane.model].views_for(document.dataset)
    return next((view for view in views if view.name == document.open_view), views[0])


def message_content(message: str) -> ViewContent:
    return ViewContent(text=[(Styled(message, "muted"),)])


def spot_near_boundary(fit: Fit, box: Box) -> Point:
    """The cell nearest the centre of `box` that is close to the boundary but not on it."""
    if fit.dataset.bands:  # beside the first point, so as not to hide its cell's stack
        x, y = fit.points[0].tolist()
        return x + 0.25 * (0 in fit.dataset.bands), y + 0.25 * (1 in fit.dataset.bands)
    grid = Grid(box, SPOT_CELLS, SPOT_CELLS)
    winners = fit.model.predict_grid(*fit.axes(grid))
    beside, near = _differs_at(winners, 1), _differs_at(winners, 2)
    cells = np.argwhere(clear if (clear := near & ~beside).any() else beside)
    if not len(cells):
        return box.centre
    x, y = fit.dataset.points.T
    taken = np.histogram2d(x, y, bins=grid.walls)[0].T > 0  # its mark would hide a point
    cost = np.hypot(*(cells - SPOT_CELLS // 2).T) + SPOT_CELLS / 4 * taken[tuple(cells.T)]
    row, column = cells[cost.argmin()]
    return float(grid.xs[column]), float(grid.ys[row])


def _differs_at(winners: Ints, step: int) -> Bools:
    """For each cell, whether another class wins `step` cells up, down, left or right."""
    around, inner, far = np.pad(winners, step, mode="edge"), slice(step, -step), 2 * step
    sides = np.stack([around[:-far, inner], around[far:, inner], around[inner, :-far], around[inner, far:]])
    return np.asarray((sides != winners).any(axis=0))


def _selected_row(document: Document, fit: Fit) -> int | None:
    """The selected row in the fit's data set, which may be one edit older than the document's."""
    return replace(document, dataset=fit.dataset).selected_row


def _spot_marks(context: ViewContext) -> list[Mark]:
    """Marks for a suggested position or a selected point. The canvas draws the user's own probe."""
    at = np.array([context.spot])
    if context.suggested:
        return [Points(at, "paper", 16, "diamond"), Points(at, "own", 11, "diamond", legend=tr("this spot"))]
    return [] if context.selected is None else spotlight(at)


class ViewRunner:
    """Runs views, and caches their results until the points change."""

    def __init__(self) -> None:
        self._last: Fit | None = None
        self._memory: dict[Hashable, Any] = {}

    def contents(
        self,
        view: View,
        document: Document,
        fit: Fit,
        box: Box,
        size: tuple[float, float],
        cursor: Point | None = None,
        pointer: tuple[int, Point] | None = None,
        plane_only: bool = False,
    ) -> Iterator[ViewContent]:
        last, self._last = self._last, fit
        if not (last and last.standardize == fit.standardize and last.dataset.same_rows(fit.dataset)):
            self._memory = {}
        # The fit may be a step behind the document, whose selected point must still lie on the slice.
        if fit.slice_at != (slice_at := replace(document, dataset=fit.dataset).slice_at):
            fit = fit.seen_on(fit.dataset, slice_at)
        options = document.options.get(view.name, {})
        context = ViewContext(
            fit,
            box,
            size,
            document.probe or cursor,
            pointer,
            document.pair,
            options,
            self._memory,
            plane_only,
            _selected_row(document, fit),
        )
        try:
            needs_spot = view.needs_spot or (view.wants_spot and view.wants_spot(context))
            if needs_spot and context.probe is None and context.selected is None:
                spot = context.remember(("spot", fit.key, box), lambda: spot_near_boundary(fit, box))
                context = replace(context, probe=spot, suggested=True)
            marks = _spot_marks(context) if needs_spot else []
            for content in view.contents(context):
                yield replace(content, plane=[*content.plane, *marks]) if marks else content
        except UserError as error:
            yield message_content(as_sentence(error))
