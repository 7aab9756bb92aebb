"""A tree's parameters. The forest shares all but pruning and the gain ratio."""

from dataclasses import replace

from playground.core.messages import tr
from playground.core.params import Choice, Number, Special

CRITERION = Choice(
    "criterion", tr("Impurity"),
    tr("How mixed a node is; each split lowers this as much as it can."), "gini",
    options={"entropy": tr("Entropy"), "gini": tr("Gini"), "error": tr("Error")},
)  # fmt: skip
TREE_CRITERION = replace(CRITERION, options={**CRITERION.options, "gain_ratio": tr("Gain ratio")})
MAX_DEPTH = Number(
    "max_depth", tr("Depth"),
    tr("The most tests on the way from the root to a leaf."), None,
    low=1, high=20, integer=True, accepts=(1, 100_000), contrast=(1, 4, 20),
    ends=(tr("coarse"), tr("detailed")), flexibility=1,
    special=Special(
        None, "∞", tr("Full"), tr("Grow until every leaf is pure or cannot be split."), lambda _: 4,
        ("full",),
    ),
)  # fmt: skip
MIN_LEAF = Number(
    "min_samples_leaf", tr("Min. leaf"),
    tr("The fewest training points that a leaf may hold."), 1,
    low=1, high=100, log=True, integer=True, accepts=(1, 100_000), contrast=(1, 8, 40),
    ends=(tr("detailed"), tr("coarse")), flexibility=-1, advanced=True,
)  # fmt: skip
PRUNING = Number(
    "ccp_alpha", tr("Pruning α"),
    tr("The price of a leaf: a branch that lowers the impurity by less for each leaf is cut off."), 0.0,
    low=0.001, high=0.5, log=True, accepts=(0, 1000), contrast=(0.001, 0.02, 0.1),
    ends=(tr("detailed"), tr("coarse")), flexibility=-1, advanced=True, optional=True,
    special=Special(0.0, "0", tr("Off"), tr("Keep the whole tree."), lambda _: 0.01),
)  # fmt: skip
