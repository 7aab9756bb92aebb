"""The cells into which a binary tree of axis-parallel cuts divides the plane."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from playground.core.geometry import Box
from playground.core.marks import Boxes
from playground.explain.tree_diagram import Route


@dataclass(frozen=True, eq=False)
class Cuts:
    """Each inner node's feature and position, in the data's units."""

    at: Mapping[Route, tuple[int, float]]

    def cell(self, route: Route, box: Box) -> Floats:
        """A node's (left, right, bottom, top), clipped a little beyond the box."""
        limits = np.array(box.scaled(1.2, 1.2))
        edges = limits.copy()
        for depth, turn in enumerate(route):
            feature, position = self.at[route[:depth]]
            edges[2 * feature + 1 - turn] = np.clip(position, *limits[2 * feature : 2 * feature + 2])
        return edges

    def walls(self, routes: Collection[Route], box: Box) -> Floats:
        return np.reshape([across(self.cell(route, box), *self.at[route]) for route in routes], (-1, 2, 2))

    def lit(self, route: Route, box: Box, legend: str) -> Boxes:
        return Boxes(self.cell(route, box)[None], "own", 0.08, "own", 1.6, legend=legend)


def across(cell: Floats, feature: int, position: float) -> Floats:
    """The segment that cuts a cell."""
    segment = cell.reshape(2, 2).T.copy()
    segment[:, feature] = position
    return segment
