"""The parameters that a tree and a forest share."""

from playground.core.params import Choice, Number, Special

CRITERION = Choice(
    "criterion", "Impurity", "How mixed a node is; each split lowers this as much as it can.", "gini",
    options={"entropy": "Entropy", "gini": "Gini", "error": "Error"},
)  # fmt: skip
MAX_DEPTH = Number(
    "max_depth", "Depth", "The most tests on the way from the root to a leaf.", None,
    low=1, high=20, integer=True, accepts=(1, 100_000), contrast=(1, 4, 20),
    special=Special(None, "∞", "Full", "Grow until every leaf is pure or cannot be split.", lambda _: 4),
)  # fmt: skip
MIN_LEAF = Number(
    "min_samples_leaf", "Min. leaf", "The fewest training points that a leaf may hold.", 1,
    low=1, high=100, log=True, integer=True, accepts=(1, 100_000), contrast=(1, 8, 40),
)  # fmt: skip
