"""Class weights, which several models take."""

from playground.core.content import Change, ViewContent
from playground.core.fit import Fit
from playground.core.messages import tr, trc
from playground.core.params import Choice

CLASS_WEIGHT = Choice(
    "class_weight", tr("Class weights"),
    tr("Balanced gives each class the same total weight, so a rare class’s points count for more."), None,
    options={None: trc("class weights", "None"), "balanced": tr("Balanced")}, advanced=True, optional=True,
)  # fmt: skip
NOT_IN_TEXTBOOK = tr("The textbook method has no class weights, so it would give another model.")


def is_weighted(fit: Fit) -> bool:
    return CLASS_WEIGHT.name in fit.adapter.in_force(fit.params)


def offer_of_no_weights() -> ViewContent:
    change = Change(params={CLASS_WEIGHT.name: None})
    return ViewContent(text=[(NOT_IN_TEXTBOOK,)], offer=(tr("Turn class weights off"), change))
