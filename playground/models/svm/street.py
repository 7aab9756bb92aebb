"""The SVM's first view: the margin as a straight street, with every point at its score."""

from collections.abc import Iterator

import numpy as np

from algorithms.svm import SVM
from playground.core.content import Axis, Chart, ViewContent
from playground.core.geometry import AxisLimits, Box
from playground.core.marks import Boxes, Label, Lines, Mark, Points
from playground.core.messages import tr
from playground.core.text import Block, sentences, spans
from playground.core.view import ViewContext
from playground.explain.highlights import SENTENCE_LINES, spotlight
from playground.models.svm.common import MOST_DRAWN, constant_sentence, ink_of, name_of, picked_pair, versus
from playground.models.svm.pairs import Pair
from playground.models.svm.roles import PointRole

GOLDEN = 0.618034  # its multiples spread evenly, so that points of equal score do not hide each other
CROWD = 300  # points, beyond which they are drawn small


def contents(context: ViewContext[SVM]) -> Iterator[ViewContent]:
    role = None if context.selected is None else PointRole.of(context.fit, context.selected)
    pair = role.pair if role else picked_pair(context)
    text = [role.sentence if role else _sentence(pair)]
    yield ViewContent([_chart(pair, context.selected)], text, text_lines=SENTENCE_LINES + 1)


def _sentence(pair: Pair) -> Block:
    if pair.machine.is_constant:
        return (constant_sentence(pair),)
    template = tr(
        "The SVM tries to keep a margin between the classes. Only the **ringed points**, which touch it or "
        "stray into or across it, pull on the boundary: {count} of {n}."
    )
    if versus(pair):
        template = sentences(
            tr("Each pair of classes has its own SVM; choose the pair under More."), template
        )
    return spans(template, count=f"{np.count_nonzero(pair.machine.alpha):,}", n=f"{len(pair.margins):,}")


def _chart(pair: Pair, selected: int | None) -> Chart:
    signs, rows = pair.machine.signs, pair.fit.rows[pair.machine.rows]
    spots = np.column_stack([pair.fit.dataset.ids[rows] * GOLDEN % 1, pair.margins * signs])
    drawn = np.arange(len(spots)) % (len(spots) // MOST_DRAWN + 1) == 0
    size = 7.0 if len(spots) <= CROWD else 4.0
    top = 1.15 * max(float(np.abs(spots[:, 1]).max()), 1.3)
    marks: list[Mark] = [
        *(Boxes(np.array([[-1, 2, 0, sign * top]]), ink_of(pair, sign), 0.12) for sign in (-1, 1)),
        Boxes(np.array([[-1, 2, -1, 1]]), "paper", 0.6),
        Lines([np.array([[-1, y], [2, y]]) for y in (-1, 1)], "text", 1.0, dashed=True, opacity=0.7),
        Lines([np.array([[-1, 0], [2, 0]])], "text", 1.8),
        *(Points(spots[drawn & (signs == sign)], ink_of(pair, sign), size) for sign in (-1, 1)),
        Points(spots[drawn & (pair.machine.alpha > 0)], "text", 2 * size, "ring", True, 1.0, 0.7),
    ]
    marks += [
        Label(
            (0.5, sign * 0.94 * top),
            tr("the side of {name}", name=name_of(pair, sign, 20)),
            ink_of(pair, sign),
            bold=True,
        )
        for sign in (-1, 1)
    ]
    if (rows == selected).any():
        marks += spotlight(spots[rows == selected])
    ticks = {0.0: tr("boundary")}
    if top < 12:  # or the three names would collide
        ticks |= dict.fromkeys((-1.0, 1.0), tr("margin"))
    limits = AxisLimits(Box(-0.06, 1.06, -top, top), None)
    return Chart(
        marks, limits, Axis(ticks={}), Axis(ticks=ticks), tr("The boundary, pulled straight"), versus(pair)
    )
