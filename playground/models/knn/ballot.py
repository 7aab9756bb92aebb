"""The fitted model's vote at one spot: the neighbours, their distances and their weights."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.neighbors.distances import distances, tie_width
from algorithms.neighbors.dragging import DraggedKNN
from playground.core.fit import Fit
from playground.core.geometry import Point
from playground.explain.votes import Tally

RUNNERS_UP = 2  # points listed beyond the k that vote


@dataclass(frozen=True, eq=False)
class Ballot:
    """The k neighbours and the runners-up, nearest first."""

    k: int
    indices: Ints  # among the training points
    class_ids: Ints
    distances: Floats
    weights: Floats  # (k,)
    tally: Tally
    is_contested: bool  # points of several classes are as far as the k-th, and not all of them vote

    @classmethod
    def at(cls, fit: Fit[DraggedKNN], probe: Point) -> "Ballot":
        away = distances(fit.to_model(probe), fit.X, fit.model.p_)[0]
        found, nearest = (result[0] for result in fit.model.kneighbors(fit.to_model(probe)))
        away[nearest] = found  # the model's own choice among equal distances
        others = np.argsort(away, kind="stable")
        order = np.concatenate([nearest, others[~np.isin(others, nearest)][:RUNNERS_UP]])
        level = np.isclose(away, found[-1], rtol=tie_width(fit.model.p_), atol=0)
        is_contested = bool(level.sum() > level[nearest].sum() and np.ptp(fit.y[level]))
        weights = fit.model.vote_weights(found)
        tally = Tally.of(fit.class_ids, fit.class_ids.searchsorted(fit.y[nearest]), weights)
        return cls(fit.model.k_, order, fit.y[order], away[order], weights, tally, is_contested)
