"""The points of one machine, lifted into a cube, and how a camera sees them."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from playground.core.contours import level_curves
from playground.core.errors import UserError
from playground.core.geometry import Box, Grid
from playground.core.marks import Label, Lines, Mark, Points, Polygons
from playground.core.messages import tr
from playground.models.svm.camera import EDGES, Camera, section
from playground.models.svm.common import MOST_DRAWN, ink_of
from playground.models.svm.pairs import Pair
from playground.models.svm.spaces import Space

MESH_CELLS = 49
MESH_STRIDE = 3  # cells between wires
FILL = 0.94  # of the cube that the points take up
PLANE_APPEARS = 0.6  # the share of the rise after which the separating plane is drawn


@dataclass(frozen=True, eq=False)
class LiftedScene:
    """Each axis is shifted and stretched to fit the cube, which keeps a plane a plane."""

    pair: Pair
    space: Space
    ground: Box  # the part of the plane that rises, in the model's units
    centre: Floats  # (3,) of the cube, in the space
    half: Floats  # (3,) its half-widths
    floor: float  # the height in the cube that everything rises from
    rows: Ints  # the machine's points that are drawn
    points: Floats  # (2, n, 3) those points in the cube, before and after rising
    mesh: Floats  # (2, segments, 2, 3) likewise: wires that show how the plane bends
    boundary: list[Floats]  # each (2, k, 3), where the bent plane meets the flat one
    is_surface: bool  # the height is the score, so the plane is level and there from the start
    scores: Floats  # of all the machine's points, by the plane

    @classmethod
    def of(cls, pair: Pair, space: Space, is_surface: bool) -> "LiftedScene":
        machine = pair.machine
        ground = Box.around(machine.points, 0.12 if is_surface else 0.03)
        grid = Grid(ground, MESH_CELLS, MESH_CELLS)
        nodes = np.stack(np.meshgrid(grid.xs, grid.ys), axis=-1).reshape(-1, 2)
        if is_surface:
            lifted = np.column_stack([machine.points, machine.scores])
            content = np.column_stack([nodes, machine.decision_grid(grid.xs, grid.ys).ravel()])
            # A polynomial soars in the empty corners; the points must not be flattened to make room.
            reach = 1.5 * max(float(np.abs(machine.scores).max()), 1.0)
            heights = np.append(content[:, 2], 0.0).clip(-reach, reach)
            extremes = [
                [ground.left, ground.bottom, heights.min()],
                [ground.right, ground.top, heights.max()],
            ]
            extent = np.concatenate([lifted, extremes])
        else:
            extent = lifted = space.lift(machine.points)
            content = space.lift(nodes)
        if not np.isfinite(content).all():
            raise UserError(tr("At this γ and degree, in these units, the scores are too large to draw."))
        low, high = extent.min(axis=0), extent.max(axis=0)
        centre, half = (low + high) / 2, np.where(high - low > 1e-300, (high - low) / 2 / FILL, 1.0)
        floor = float(-centre[2] / half[2]) if is_surface else -1.0

        def stages(flat: Floats, raised: Floats) -> Floats:
            return np.stack([_laid_flat(flat, ground, floor), (raised - centre) / half])

        rows = _sample(len(lifted))
        curves = level_curves(grid, space.scores(content).reshape(MESH_CELLS, MESH_CELLS), 0.0)
        return cls(
            pair, space, ground, centre, half, floor, rows,
            stages(machine.points[rows], lifted[rows]),
            stages(nodes, content)[:, _wires()],
            [stages(curve, _on_content(curve, space, is_surface)) for curve in curves],
            is_surface,
            space.scores(lifted),
        )  # fmt: skip

    @property
    def plane(self) -> tuple[Floats, float] | None:
        """Its unit normal and offset in the cube."""
        weights = self.space.weights
        if weights is None or not (length := float(np.hypot.reduce(weights * self.half))):
            return None
        return weights * self.half / length, float(weights @ self.centre + self.space.bias) / length

    def stages(self, X: Floats) -> Floats:
        """The positions of X in the cube, before and after rising, shape (2, n, 3)."""
        raised = (self.space.lift(X) - self.centre) / self.half
        return np.stack([_laid_flat(X, self.ground, self.floor), raised])

    def marks(self, camera: Camera, rise: float, point_size: float) -> list[Mark]:
        """Back to front: the cube, whatever the plane hides, the plane, and whatever hides the plane."""
        points, mesh = risen(self.points, rise), risen(self.mesh, rise)
        mesh = mesh[_inside(mesh).all(axis=1)]
        normal, offset = self.plane or (np.array([0.0, 0.0, 1.0]), 2.0)
        near = 1 if normal @ camera.eye > 0 else -1
        signs = self.pair.machine.signs[self.rows]

        def side(sign: int) -> list[Mark]:
            wires = mesh[(mesh.mean(axis=1) @ normal + offset > 0) == (sign > 0)]
            here = (points @ normal + offset > 0) == (sign > 0)
            ink, opacity = (ink_of(self.pair, sign), 0.55) if self.is_surface and rise else ("muted", 0.25)
            return [
                Lines(camera.project(wires), ink, 0.8, opacity=opacity),
                *(
                    Points(camera.project(points[here & (signs == y)]), ink_of(self.pair, y), point_size)
                    for y in (-sign, sign)
                ),
            ]

        divider: list[Mark] = []
        presence = 1.0 if self.is_surface else (rise - PLANE_APPEARS) / (1 - PLANE_APPEARS)
        if presence > 0 and len(corners := camera.project(section(normal, offset))):
            cuts = [risen(curve, rise) for curve in self.boundary]
            segments = np.concatenate([np.zeros((0, 2, 3)), *(np.stack([c[:-1], c[1:]], 1) for c in cuts)])
            divider = [
                Polygons([corners], "muted", 0.16 * presence),
                Lines([np.concatenate([corners, corners[:1]])], "muted", 1.0, opacity=presence),
                Lines(camera.project(segments[_inside(segments).all(axis=1)]), "text", 1.5, opacity=presence),
            ]
        frame = Lines(camera.project(EDGES), "faint", 1.0)
        return [frame, *side(-near), *divider, *side(near), *_axis_labels(camera, self._axis_names(rise))]

    def _axis_names(self, rise: float) -> list[str]:
        """The axes' names. During the rise, an axis whose meaning changes has none."""
        names = zip(("x₁", "x₂", ""), self.space.axes, strict=True)
        return [end if rise > 0.9 else start if rise < 0.1 or start == end else "" for start, end in names]


def risen(stages: Floats, rise: float) -> Floats:
    return np.asarray((1 - rise) * stages[0] + rise * stages[1])


def _inside(points: Floats) -> np.ndarray:
    return np.asarray((np.abs(points) <= 1 + 1e-9).all(axis=-1))


def _laid_flat(X: Floats, ground: Box, floor: float) -> Floats:
    flat = (X - ground.centre) / (ground.width / 2, ground.height / 2) * FILL
    return np.column_stack([flat, np.full(len(X), floor)])


def _on_content(curve: Floats, space: Space, is_surface: bool) -> Floats:
    return np.column_stack([curve, np.zeros(len(curve))]) if is_surface else space.lift(curve)


def _sample(n: int) -> Ints:
    return np.arange(n) if n <= MOST_DRAWN else np.random.default_rng(0).choice(n, MOST_DRAWN, replace=False)


def _wires() -> Ints:
    """The two nodes of each segment of the mesh, shape (segments, 2)."""
    nodes = np.arange(MESH_CELLS**2).reshape(MESH_CELLS, MESH_CELLS)
    wires = np.concatenate([nodes[::MESH_STRIDE], nodes.T[::MESH_STRIDE]])
    return np.column_stack([wires[:, :-1].ravel(), wires[:, 1:].ravel()])


def _axis_labels(camera: Camera, names: list[str]) -> list[Mark]:
    """Labels beside the lowest edge of each horizontal axis, and above the leftmost vertical edge."""
    labels: list[Mark] = []
    for axis, name in enumerate(names):
        middles = camera.project(EDGES[EDGES[:, 0, axis] != EDGES[:, 1, axis]].mean(axis=1))
        x, y = middles[middles[:, 0 if axis == 2 else 1].argmin()].tolist()
        if axis == 2:
            top = y + float(camera.project(np.array([0, 0, 1.0]))[1])
            labels.append(Label((x, top), name, "muted", anchor=(0.3, 0), offset=(0, 3)))
        else:
            anchor = (float(np.clip(0.5 - x, 0, 1)), 1.0)
            labels.append(Label((x, y), name, "muted", anchor=anchor, offset=(0, -2)))
    return labels
