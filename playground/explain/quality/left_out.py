"""Cross-validation at the model's own settings, point by point, as an exam asks for it."""

import numpy as np

from algorithms.errors import Refusal
from playground.core.content import ViewContent
from playground.core.errors import as_sentence
from playground.core.evaluation import is_unequal
from playground.core.geometry import Grid
from playground.core.marks import Lines, Points
from playground.core.messages import tr
from playground.core.text import Styled, percent, sentences, spans
from playground.core.view import ViewContext
from playground.explain.highlights import class_span
from playground.explain.quality.refits import CrossValidation

CELLS = 240  # along each side of the plane
MOST_RINGED = 100


def mistakes_when_left_out(context: ViewContext, scorer: CrossValidation) -> ViewContent:
    score = scorer.score({})
    if score is None:
        return ViewContent()
    truth = context.fit.dataset.labels[scorer.held]
    rarest = min(np.unique(truth).tolist(), key=np.bincount(truth).__getitem__)
    template = sentences(
        tr("At the present settings, it gets {right} of {count} points right when left out ({score})."),
        tr("Of class {name}, it finds {found} of {size}.") if is_unequal(context.fit.y) else "",
    )
    sentence = spans(
        template,
        name=class_span(context.fit, rarest),
        found=Styled(f"{score.right[truth == rarest].sum():,}", "unseen", bold=True),
        size=f"{np.sum(truth == rarest):,}",
        right=Styled(f"{score.right.sum():,}", "unseen", bold=True),
        count=f"{len(score.right):,}",
        score=percent(score.right.mean()),
    )
    wrong = context.fit.dataset.points[scorer.held[~score.right]]
    rings = Points(wrong, "unseen", 19, "ring", True, 1.8, legend=tr("wrong when left out"))
    return ViewContent(text=[sentence], plane=[rings] if len(wrong) <= MOST_RINGED else [])


def without_selected(context: ViewContext) -> ViewContent:
    """The boundary of the model that never saw the selected point, and what it makes of that point."""
    fit, row = context.fit, context.selected
    if row is None or context.selected_index is None or len(fit.rows) < 2:
        return ViewContent()
    try:
        refit = fit.again(fit.rows[fit.rows != row])
    except Refusal as error:
        return ViewContent(text=[(as_sentence(error),)])
    grid, predicted = Grid.covering(context.box, CELLS, CELLS), refit.predictions[row]
    template = (
        tr("Without point {number}, the model says {name} there, which is right.")
        if predicted == fit.dataset.labels[row]
        else tr("Without point {number}, the model says {name} there, which is wrong.")
    )
    outline = refit.evaluate(grid).outline(grid)
    return ViewContent(
        text=[spans(template, number=row + 1, name=class_span(fit, predicted))],
        plane=[Lines(outline, "own", 2.4, dashed=True, legend=tr("without the selected point"))],
    )
