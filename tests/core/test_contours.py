import numpy as np
import pytest

from playground.core import contours
from playground.core.contours import cell_edges, class_boundaries, straight_edges
from playground.core.geometry import Box, Grid
from playground.core.text import coordinate, number, percent

GRID = Grid(Box(-2, 2, -2, 2), 200, 160)
RADIUS = np.hypot(GRID.xs, GRID.ys[:, None])
PIXEL = 0.025


def test_a_lead_places_the_boundary_between_pixels():
    (circle,) = class_boundaries(GRID, (RADIUS > 1).astype(np.uint8), np.abs(RADIUS - 1))
    assert np.hypot(*circle.T) == pytest.approx(1, abs=PIXEL / 100)


def test_labels_alone_give_a_smooth_boundary_within_half_a_pixel():
    (circle,) = class_boundaries(GRID, (RADIUS > 1).astype(np.uint8))
    assert np.hypot(*circle.T) == pytest.approx(1, abs=PIXEL / 2)
    assert np.hypot(*np.diff(circle, axis=0).T).sum() == pytest.approx(2 * np.pi, rel=0.01)


def test_no_false_strip_runs_between_the_first_and_third_class():
    winners = np.where(RADIUS > 1, 2, 0).astype(np.uint8)
    winners[0, 0] = 1
    assert sum(len(curve) > 10 for curve in class_boundaries(GRID, winners)) == 1


def test_cell_edges_lose_their_staircase():
    edges = cell_edges(GRID, RADIUS > 1)
    assert np.hypot(*edges.reshape(-1, 2).T) == pytest.approx(1, abs=PIXEL)
    assert np.hypot(*(edges[:, 1] - edges[:, 0]).T).sum() == pytest.approx(2 * np.pi, rel=0.02)


def test_straight_edges_are_joined():
    cells = np.array([[0, 1], [0, 1], [0, 0]])
    edges = straight_edges(cells[:, 1:] != cells[:, :-1], cells[1:] != cells[:-1], np.arange(3), np.arange(4))
    assert edges.tolist() == [[[1, 0], [1, 2]], [[1, 2], [2, 2]]]


def test_numbers_read_well():
    assert [number(v) for v in (-0.0, -1.2345, 12345.6, 2.5e-9)] == ["0", "−1.23", "12,346", "2.5e−9"]
    assert coordinate(1_700_000_002.25, 0.01) == "1700000002.25"
    assert [percent(v) for v in (1, 0.99999, 0.5)] == ["100%", ">99.9%", "50%"]


@pytest.mark.parametrize("with_lead", [True, False])
@pytest.mark.parametrize("size", [(321, 257), (330, 243)])
def test_tracing_in_tiles_gives_the_whole_grids_curves(monkeypatch, with_lead, size):
    grid = Grid(Box(-2, 2, -2, 2), *size)
    waves = np.sin(5 * grid.xs) * np.cos(4 * grid.ys[:, None]) + 0.3 * grid.xs
    arguments = grid, np.digitize(waves, (-0.2, 0.5)), np.abs(waves) if with_lead else None

    def traced():
        curves = class_boundaries(*arguments) + contours.level_curves(grid, waves, 0.1, 9.0)
        return sorted(sorted(np.hstack([c[:-1], c[1:]]).round(8).tolist()) for c in curves)

    in_tiles = traced()
    monkeypatch.setattr(contours, "WORTH_TILING", np.inf)
    assert len(in_tiles) > 10
    assert in_tiles == traced()
