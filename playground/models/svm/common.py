"""What the SVM's views have in common."""

import math

import numpy as np

from algorithms.arrays import Floats
from algorithms.svm import SVM
from playground.core.errors import UserError
from playground.core.geometry import FARTHEST
from playground.core.messages import tr
from playground.core.naming import distinct_names
from playground.core.text import Block, number
from playground.core.view import ViewContext
from playground.models.svm.pairs import ON_MARGIN, Pair

MOST_DRAWN = 1_500  # points in one chart


def picked_pair(context: ViewContext[SVM]) -> Pair:
    pair = Pair.picked(context.fit, context.pair)
    if pair is None:
        raise UserError(tr("An SVM separates two classes, and these points have no second class."))
    return pair


def ink_of(pair: Pair, sign: float) -> int:
    """The class id of the class that a score of this sign stands for. A tie goes to the earlier one."""
    if sign == 0:
        return int(pair.fit.class_ids[min(pair.negative, pair.positive)])
    return int(pair.fit.class_ids[pair.positive if sign > 0 else pair.negative])


def name_of(pair: Pair, sign: float, length: int = 10) -> str:
    classes = pair.fit.dataset.classes
    return distinct_names(list(classes.values()), length)[list(classes).index(ink_of(pair, sign))]


def versus(pair: Pair) -> str:
    """Names the pair of classes, if the model has more than one pair."""
    if len(pair.fit.class_ids) == 2:
        return ""
    return tr("{first} vs {second}", first=name_of(pair, -1), second=name_of(pair, 1))


def constant_sentence(pair: Pair) -> str:
    """The sentence that explains a machine with w = 0."""
    name = name_of(pair, pair.machine.bias, 20)
    if versus(pair):
        return tr(
            "In {pair} the best w is 0, so that pair always votes “{name}” and has no margin.",
            pair=versus(pair),
            name=name,
        )
    return tr("The best w is 0, so this SVM always answers “{name}” and has no margin.", name=name)


def weights_note(pair: Pair) -> list[Block]:
    machine = pair.machine
    if (machine.costs == 1).all():
        return []
    low, high = (number(machine.costs[machine.signs == sign][0]) for sign in (-1, 1))
    template = tr(
        "A point’s slack and its limit on α are multiplied by its class weight c: "
        "{low} for “{first}”, {high} for “{second}”."
    )
    return [(template.format(low=low, high=high, first=name_of(pair, -1), second=name_of(pair, 1)),)]


def hinge(margins: Floats) -> Floats:
    """ξ = max(0, 1 − y·f), without the rounding error that a large C would magnify."""
    return np.where(margins < 1 - ON_MARGIN, 1 - margins, 0.0)


def amount(value: float, digits: int = 3) -> str:
    return "∞" if math.isinf(value) else number(value, digits)


def vector(values: Floats, digits: int = 3) -> str:
    return f"({', '.join(number(value, digits) for value in values)})"


def placed(context: ViewContext[SVM], option: str, count: int) -> Floats | None:
    """The `count` positions that an option holds, shape (count, 2). None if it is unset or unusable."""
    values = context.numbers(option, 2 * count)
    if values is None or not all(abs(value) < FARTHEST for value in values):
        return None
    return np.array(values, dtype=float).reshape(count, 2)
