"""A model's predictions on a grid."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from algorithms.arrays import Bools, Floats, Ints
from playground.core.contours import class_boundaries, square_boundary
from playground.core.geometry import Grid


@dataclass(frozen=True, eq=False)
class GridPrediction:
    """A model evaluated on a grid. Every array has shape (rows, columns)."""

    winners: Ints  # indices into the model's classes
    confidence: NDArray[Any]  # from 0 (a toss-up) to 1
    lead: NDArray[Any] | None = None  # the winner's margin; 0 at the boundary, for sub-pixel contours
    ties: Bools | None = None
    boundary: Floats | None = None  # exact segments (n, 2, 2), where the adapter knows them
    square_corners: bool = False  # the boundary is parallel to the axes, so it is not smoothed
    detail: Any = None  # whatever the adapter's own layers can reuse
    asked: float = 1.0  # the share of cells that were evaluated; the rest are inferred
    traced: bool = True  # whether every cell beside the boundary found so far was evaluated

    def outline(self, grid: Grid) -> list[Floats] | Floats:
        """The decision boundary, as the paths of a Lines mark."""
        if self.boundary is not None:
            return self.boundary
        if self.square_corners:
            return square_boundary(self.winners, *grid.walls)
        return class_boundaries(grid, self.winners, self.lead)
