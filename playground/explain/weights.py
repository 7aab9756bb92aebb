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


def is_weighted(fit: Fit) -> bool:
    return CLASS_WEIGHT.name in fit.adapter.in_force(fit.params)


def offer_of_no_weights() -> ViewContent:
    text = tr("The textbook code has no class weights, so it would train another model.")
    change = Change(params={CLASS_WEIGHT.name: None})
    return ViewContent(text=[(text,)], offer=(tr("Turn class weights off"), change))
