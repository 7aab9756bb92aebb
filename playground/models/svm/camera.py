"""An orthographic camera that looks at the cube [−1, 1]³, and the cube's own geometry."""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np

from algorithms.arrays import Floats
from playground.core.geometry import AxisLimits, Box, Point

HEIGHT = 1.25  # the cube is drawn stretched, to suit a tall panel
DEGREES_PER_UNIT = 70.0  # of a drag across the screen
STEEPEST = 89.0
TALLEST = 1.65  # half the height of the cube's picture
SCREEN = AxisLimits(Box(-1.5, 1.5, -1.85, 1.8))  # holds the cube from every side

CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
EDGES = np.array([(a, b) for a, b in product(CORNERS, repeat=2) if (b - a).sum() == np.abs(b - a).sum() == 2])


@dataclass(frozen=True)
class Camera:
    """In degrees. At (0, 0) it looks along the second axis, with the first to the right and the third up."""

    azimuth: float
    elevation: float

    @property
    def basis(self) -> Floats:
        """Unit rows: to the right, up, and towards the eye."""
        a, e = math.radians(self.azimuth), math.radians(self.elevation)
        right, away = np.array([math.cos(a), math.sin(a), 0]), np.array([-math.sin(a), math.cos(a), 0])
        zenith = np.array([0, 0, 1.0])
        up, eye = away * math.sin(e) + zenith * math.cos(e), zenith * math.sin(e) - away * math.cos(e)
        return np.array([right, up, eye])

    @property
    def eye(self) -> Floats:
        """The direction towards the eye, in the cube's coordinates."""
        return np.asarray(self.basis[2] / (1, 1, HEIGHT))

    def project(self, points: Floats) -> Floats:
        """From (..., 3) to (..., 2). The scale ignores the azimuth, so that turning does not zoom."""
        e = math.radians(self.elevation)
        tallest = max((HEIGHT * math.cos(e) + math.sqrt(2) * abs(math.sin(e))) / TALLEST, 1.0)
        return np.asarray((points * (1, 1, HEIGHT)) @ self.basis[:2].T / tallest)

    def dragged(self, start: Point, stop: Point) -> "Camera":
        """The near side of the cube follows the mouse."""
        azimuth = self.azimuth - DEGREES_PER_UNIT * (stop[0] - start[0])
        elevation = self.elevation - DEGREES_PER_UNIT * (stop[1] - start[1])
        return Camera((azimuth + 180) % 360 - 180, min(max(elevation, -STEEPEST), STEEPEST))


def section(normal: Floats, offset: float) -> Floats:
    """Where the plane normal·p + offset = 0 cuts the cube: the corners (k, 3) in order, or none."""
    start, stop = (EDGES @ normal + offset).T
    cut = (start > 0) != (stop > 0)
    share = start[cut] / (start[cut] - stop[cut])
    corners = EDGES[cut, 0] + share[:, None] * (EDGES[cut, 1] - EDGES[cut, 0])
    if len(corners):
        # Seen along the axis nearest its normal, the polygon keeps its order.
        u, v = np.delete(corners - corners.mean(axis=0), np.abs(normal).argmax(), axis=1).T
        corners = corners[np.argsort(np.arctan2(v, u))]
    return np.asarray(corners)
