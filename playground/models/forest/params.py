"""The parameters that a forest adds to a tree's."""

from playground.core.messages import tr
from playground.core.params import Number, Special
from playground.core.projection import MAX_FEATURES

TREES = Number(
    "n_estimators", tr("Trees"),
    tr("How many trees vote."), 100,
    low=1, high=500, log=True, integer=True, contrast=(1, 10, 200),
    ends=(tr("erratic"), tr("steady")),
)  # fmt: skip
BOOTSTRAP = Number(
    "max_samples", tr("Sample n"),
    tr("How many points each tree draws, with replacement."), None,
    low=1, high=200_000, log=True, integer=True, reach=lambda n: 2 * n, or_share=True,
    contrast=(0.05, 0.3, None),
    ends=(tr("trees differ"), tr("trees alike")), flexibility=1, advanced=True,
    special=Special(
        None, tr("all"), tr("All"), tr("Draw as many times as there are points."), lambda n: max(n // 2, 1),
        ("all",),
    ),
)  # fmt: skip
FEATURES = Number(
    "max_features", tr("Features d"),
    tr("How many features, drawn at random, each split may choose from."), 1,
    low=1, high=2, integer=True, contrast=(1, 2), accepts=(1, MAX_FEATURES), counts_features=True,
    ends=(tr("trees differ"), tr("trees alike")), advanced=True,
)  # fmt: skip
SEED = Number(
    "random_state", tr("Seed"),
    tr("Another seed draws other samples and features."), 0,
    low=0, high=99, integer=True, accepts=(0, 2**32 - 1),
    advanced=True,
)  # fmt: skip
