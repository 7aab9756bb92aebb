"""The parameters that a forest adds to a tree's."""

from playground.core.params import Number, Special

TREES = Number(
    "n_estimators", "Trees", "How many trees vote.", 100,
    low=1, high=500, log=True, integer=True, contrast=(1, 10, 200),
)  # fmt: skip
BOOTSTRAP = Number(
    "max_samples", "Sample n", "How many points each tree draws, with replacement.", None,
    low=1, high=200_000, log=True, integer=True, reach=lambda n: 2 * n, or_share=True,
    contrast=(0.05, 0.3, None),
    special=Special(None, "all", "All", "Draw as many times as there are points.", lambda n: max(n // 2, 1)),
)  # fmt: skip
FEATURES = Number(
    "max_features", "Features d", "How many features, drawn at random, each split may choose from.", 1,
    low=1, high=2, integer=True, contrast=(1, 2),
)  # fmt: skip
SEED = Number(
    "random_state", "Seed", "Another seed draws other samples and features.", 0,
    low=0, high=99, integer=True, accepts=(0, 2**32 - 1),
)  # fmt: skip
