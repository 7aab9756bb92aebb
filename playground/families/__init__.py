"""The models that the app offers. Outside this package, nothing branches on a model's name."""

import numpy as np

from playground.core.errors import UserError
from playground.core.family import Family, Overlay
from playground.core.marks import Boxes, Lines, Points
from playground.core.messages import tr
from playground.core.registry import FAMILIES as FAMILIES
from playground.families.forest.family import ForestFamily
from playground.families.knn.family import KnnFamily
from playground.families.svm.family import SvmFamily
from playground.families.tree.family import TreeFamily

_SQUARE = np.array([[-0.7, 0.7, -0.55, 0.55]])
_HALVES = np.array([[-0.7, 0.0, -0.55, 0.55], [0.0, 0.7, -0.55, 0.55]])
_STROKE = [np.array([[-0.9, 0.0], [0.9, 0.0]])]

COMMON_OVERLAYS = (
    Overlay(
        "regions", tr("regions"), tr("Tint the plane with the class that the model predicts there."),
        key=Boxes(_SQUARE, 0, 0.3),
    ),
    Overlay(
        "boundary", tr("boundary"), tr("Draw the line where the prediction changes."),
        key=Lines(_STROKE, "text", 1.8),
    ),
    Overlay(
        "confidence", tr("confidence"), tr("Deepen the tint where the model is surer."),
        key=Boxes(_HALVES, 0, np.array([0.12, 0.45])),
    ),
    Overlay(
        "mistakes", tr("mistakes"), tr("Cross out the points that the model gets wrong."),
        key=Points(np.zeros((1, 2)), "danger", 11, "cross", width=1.5),
    ),
    Overlay(
        "best", tr("best possible"), tr("For generated data, draw the boundary that no model can beat."),
        default=False, key=Lines(_STROKE, "best", 2.4, dashed=True),
    ),
    Overlay("legend", tr("legend"), tr("List the classes and marks.")),
    Overlay("accuracy", tr("scores"), tr("Show the scores.")),
    Overlay("grid", tr("grid"), tr("Rule the plane, and snap new and moved points to it."), default=False),
    Overlay("numbers", tr("numbers"), tr("Number the points from 1."), default=False),
)  # fmt: skip
ALL_OVERLAYS = {overlay.name: overlay for overlay in COMMON_OVERLAYS}


def register(family: Family) -> None:
    """Offers a model everywhere, in place of any of the same name. An open window needs `store.notify()`."""
    FAMILIES[family.name] = family
    ALL_OVERLAYS.update({overlay.name: overlay for overlay in family.overlays})


def unregister(name: str) -> None:
    """For a model that no Document names any longer."""
    gone = FAMILIES.pop(name)
    in_use = {overlay.name for family in FAMILIES.values() for overlay in family.overlays}
    for overlay in gone.overlays:
        if overlay.name not in in_use:
            del ALL_OVERLAYS[overlay.name]


for _family in (SvmFamily(), TreeFamily(), ForestFamily(), KnnFamily()):
    register(_family)
BUILT_IN = tuple(FAMILIES)


def family_named(name: str) -> Family:
    if name not in FAMILIES:
        known = ", ".join(FAMILIES)
        raise UserError(tr("There is no model “{name}”. Choose from {known}.", name=name, known=known))
    return FAMILIES[name]
