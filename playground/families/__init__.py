"""The models that the app offers. Outside this package, nothing branches on a model's name."""

from playground.core.errors import UserError
from playground.core.family import Family, Overlay
from playground.families.forest.family import ForestFamily
from playground.families.knn.family import KnnFamily
from playground.families.svm.family import SvmFamily
from playground.families.tree.family import TreeFamily

FAMILIES: dict[str, Family] = {
    family.name: family for family in (SvmFamily(), TreeFamily(), ForestFamily(), KnnFamily())
}

COMMON_OVERLAYS = (
    Overlay("regions", "Regions", "Tint the plane with the class that the model predicts there."),
    Overlay("boundary", "Boundary", "Draw the line where the prediction changes."),
    Overlay("confidence", "Confidence", "Deepen the tint where the model is surer."),
    Overlay("mistakes", "Mistakes", "Cross out the points that the model gets wrong."),
    Overlay("legend", "Legend", "List the classes and marks."),
    Overlay("accuracy", "Accuracy", "Write the training and test accuracy above the plot."),
)
ALL_OVERLAYS = {
    overlay.name: overlay
    for overlay in (*COMMON_OVERLAYS, *(own for family in FAMILIES.values() for own in family.overlays))
}


def family_named(name: str) -> Family:
    if name not in FAMILIES:
        raise UserError(f"There is no model “{name}”. Choose from {', '.join(FAMILIES)}.")
    return FAMILIES[name]
