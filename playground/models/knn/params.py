"""KNN's parameters."""

from playground.core.messages import tr
from playground.core.params import Choice, Number

NEIGHBOURS = Number(
    "n_neighbors", "k",
    tr("How many of the nearest points vote: a larger k smooths the boundary."), 5,
    low=1, high=200, log=True, integer=True, accepts=(1, 1_000), contrast=(1, 15, 99),
    ends=(tr("jagged"), tr("smooth")), flexibility=-1, reach=lambda n: max(n, 10), defining=True,
)  # fmt: skip
METRIC = Choice(
    "metric", tr("Metric"),
    tr("How distance is measured; it sets the shape of the neighbourhood."), "euclidean",
    options={
        "euclidean": tr("Euclidean"), "manhattan": tr("Manhattan"),
        "chebyshev": tr("Chebyshev"), "minkowski": tr("Minkowski"),
    },
)  # fmt: skip
POWER = Number(
    "p", "p",
    tr("The Minkowski exponent: 1 is Manhattan, 2 Euclidean, and a large p nears Chebyshev."), 2.0,
    applies=lambda params: params["metric"] == "minkowski",
    low=1, high=10, log=True, accepts=(1, 100), contrast=(1.0, 2.0, 8.0),
    ends=(tr("diamond"), tr("square")),
)  # fmt: skip
WEIGHTS = Choice(
    "weights", tr("Weights"),
    tr("Whether all neighbours count alike, or each by 1/distance."), "uniform",
    options={"uniform": tr("Uniform"), "distance": tr("Distance")}, advanced=True,
)  # fmt: skip
ALL_DISTANCES, KD_TREE = "distances", "kdtree"  # the two ways to work a solution
