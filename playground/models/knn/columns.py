"""KNN's columns in the Points table: distance and rank."""

import numpy as np

from algorithms.neighbors.dragging import DraggedKNN
from playground.core.adapter import Columns, PointColumn
from playground.core.fit import Fit
from playground.core.geometry import Point
from playground.core.messages import tr, trc
from playground.explain.columns import distances


def columns(fit: Fit[DraggedKNN], pair: tuple[int, int] | None, probe: Point | None) -> Columns:
    if probe is None:
        return [], tr("Place the probe to see each point’s distance to it.")
    nearest = fit.model.kneighbors(fit.to_model(probe))[1][0]
    ranks = np.full(len(fit.dataset), np.nan)
    ranks[fit.rows[nearest]] = np.arange(1, len(nearest) + 1)
    help = tr("Its place among the probe’s k neighbours.")
    rank = PointColumn("rank", trc("of a neighbour", "rank"), help, ranks, whole=True)
    return [*distances(fit, probe, fit.model.p_), rank], ""
