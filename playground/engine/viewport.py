"""A box of the plane at a size in pixels, and the grid that a model is evaluated on there."""

import math
from dataclasses import dataclass

from playground.core.fit import Fit
from playground.core.geometry import Box, Grid

MOST_CELLS = 4_000_000
MOST_CLASS_CELLS = 48_000_000  # a tally for each class in each cell must fit in memory


@dataclass(frozen=True)
class Viewport:
    """A box shown on `width` × `height` pixels, each of `density` × `density` device pixels."""

    box: Box
    width: float
    height: float
    density: float = 1.0

    def grid(self, fit: Fit, draft: bool = False) -> Grid:
        """A grid with one cell per device pixel. A draft has at most the adapter's `draft_cells`."""
        most = fit.adapter.draft_cells if draft else min(MOST_CELLS, MOST_CLASS_CELLS / len(fit.class_ids))
        density = min(self.density, math.sqrt(most / (self.width * self.height)))
        columns, rows = (max(round(side * density), 2) for side in (self.width, self.height))
        return Grid.covering(self.box, columns, rows, density)
