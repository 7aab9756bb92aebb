"""KNN's parameters."""

from playground.core.params import Choice, Number

NEIGHBOURS = Number(
    "n_neighbors", "k", "How many of the nearest points vote: a larger k smooths the boundary.", 5,
    low=1, high=200, log=True, integer=True, accepts=(1, 1_000), contrast=(1, 15, 99),
)  # fmt: skip
METRIC = Choice(
    "metric", "Metric", "How distance is measured; it sets the shape of the neighbourhood.", "euclidean",
    options={name: name.title() for name in ("euclidean", "manhattan", "chebyshev", "minkowski")},
)  # fmt: skip
POWER = Number(
    "p", "p", "The Minkowski exponent: 1 is Manhattan, 2 Euclidean, and a large p nears Chebyshev.", 2.0,
    applies=lambda params: params["metric"] == "minkowski",
    low=1, high=10, log=True, accepts=(1, 100), contrast=(1.0, 2.0, 8.0),
)  # fmt: skip
WEIGHTS = Choice(
    "weights", "Weights", "Whether all neighbours count alike, or each by 1/distance.", "uniform",
    options={"uniform": "Uniform", "distance": "Distance"},
)  # fmt: skip
