"""The SVM's parameters."""

import math

from algorithms.svm import scale_gamma
from playground.core.messages import tr
from playground.core.params import Choice, Number, Special

KERNEL = Choice(
    "kernel", tr("Kernel"),
    tr("How the similarity of two points is measured; it sets the boundary's shape."), "rbf",
    options={"linear": tr("Linear"), "poly": tr("Polynomial"), "rbf": tr("RBF")}, defining=True,
)  # fmt: skip
PENALTY = Number(
    "C", "C",
    tr("The price of a margin violation: a larger C fits the training points more tightly."), 1.0,
    low=1e-3, high=1e6, log=True, accepts=(1e-9, 1e9), contrast=(0.01, 1.0, 1000.0),
    ends=(tr("forgiving"), tr("strict")), flexibility=1,
    special=Special(
        math.inf, "∞", tr("Hard"), tr("Allow no point inside the margin."), lambda _: 1.0, ("hard",)
    ),
)  # fmt: skip
GAMMA = Number(
    "gamma", "γ",
    tr("The kernel's scale: with RBF, a larger γ shrinks each point's reach."), 1.0,
    applies=lambda params: params["kernel"] != "linear",
    low=1e-3, high=1e3, log=True, accepts=(1e-250, 1e250), from_data=scale_gamma, contrast=(0.1, 1.0, 30.0),
    ends=(tr("smooth"), tr("wiggly")), flexibility=1,
)  # fmt: skip
DEGREE = Number(
    "degree", tr("Degree"),
    tr("The highest power in the polynomial: higher degrees can bend more."), 3,
    applies=lambda params: params["kernel"] == "poly",
    low=1, high=8, integer=True, contrast=(1, 3, 7),
    ends=(tr("straight"), tr("curvy")), flexibility=1,
)  # fmt: skip
COEF0 = Number(
    "coef0", "coef0",
    tr("The constant in (γ x·x′ + coef0)ᵈ: it gives weight to the lower powers."), 1.0,
    applies=lambda params: params["kernel"] == "poly",
    low=0, high=10, accepts=(0, 1e6), contrast=(0.0, 1.0, 10.0),
    ends=(tr("top power only"), tr("lower powers too")), advanced=True,
)  # fmt: skip
