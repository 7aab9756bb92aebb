"""The models that the app offers. Outside this package, nothing branches on a model's name."""

from playground.core.adapter import Layer, ModelAdapter
from playground.core.errors import UserError
from playground.core.messages import tr
from playground.core.registry import ADAPTERS
from playground.models.forest.adapter import ForestAdapter
from playground.models.knn.adapter import KnnAdapter
from playground.models.svm.adapter import SvmAdapter
from playground.models.tree.adapter import TreeAdapter

COMMON_LAYERS = (
    Layer("regions", tr("regions"), tr("Tint the plane with the class that the model predicts there.")),
    Layer("boundary", tr("boundary"), tr("Draw the line where the prediction changes.")),
    Layer("confidence", tr("confidence"), tr("Deepen the tint where the model is surer.")),
    Layer("mistakes", tr("mistakes"), tr("Cross out the points that the model gets wrong.")),
    Layer(
        "best", tr("best possible"), tr("For generated data, draw the boundary that no model can beat."),
        default=False,
    ),
    Layer("legend", tr("legend"), tr("List the classes and marks.")),
    Layer("accuracy", tr("scores"), tr("Show the scores.")),
    Layer("grid", tr("grid"), tr("Rule the plane, and snap new and moved points to it."), default=False),
    Layer("numbers", tr("numbers"), tr("Number the points from 1."), default=False),
)  # fmt: skip
ALL_LAYERS = {layer.name: layer for layer in COMMON_LAYERS}


def register(adapter: ModelAdapter) -> None:
    """Offers a model everywhere, in place of any of the same name. An open window needs `store.notify()`."""
    ADAPTERS[adapter.name] = adapter
    ALL_LAYERS.update({layer.name: layer for layer in adapter.layers})


def unregister(name: str) -> None:
    """For a model that no Document names any longer."""
    gone = ADAPTERS.pop(name)
    in_use = {layer.name for adapter in ADAPTERS.values() for layer in adapter.layers}
    for layer in gone.layers:
        if layer.name not in in_use:
            del ALL_LAYERS[layer.name]


for _adapter in (SvmAdapter(), TreeAdapter(), ForestAdapter(), KnnAdapter()):
    register(_adapter)
BUILT_IN = tuple(ADAPTERS)


def adapter_named(name: str) -> ModelAdapter:
    if name not in ADAPTERS:
        known = ", ".join(ADAPTERS)
        raise UserError(tr("There is no model “{name}”. Choose from {known}.", name=name, known=known))
    return ADAPTERS[name]
