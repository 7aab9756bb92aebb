"""What the “How it decides” views have in common."""

from collections.abc import Iterable

from algorithms.arrays import Floats
from playground.core.fit import Fit
from playground.core.marks import Mark, Points
from playground.core.messages import trc
from playground.core.text import Span, Styled
from playground.explain.names import short_names

SENTENCE_LINES = 4  # kept free under a chart, so that it holds still while the sentence changes


def class_span(fit: Fit, class_id: int, letters: int = 16) -> Styled:
    return Styled(short_names(fit.dataset.classes, letters)[int(class_id)], int(class_id), bold=True)


def listed(entries: Iterable[tuple[Span, ...]]) -> tuple[Span, ...]:
    comma = trc("between the items of a list", ", ")
    return tuple(span for entry in entries for span in (comma, *entry))[1:]


def spotlight(at: Floats) -> list[Mark]:
    """A ring that picks out the same point in a chart and on the plane."""
    xy = at.reshape(1, 2)
    return [Points(xy, "paper", 21, "ring", True, 5.0), Points(xy, "own", 21, "ring", True, 2.4)]
