"""A document as a Sheet, for export."""

from collections.abc import Sequence
from dataclasses import replace

from playground.core.document import Document
from playground.core.family import Showing
from playground.core.marks import Mark
from playground.core.messages import trn
from playground.core.sheet import Axis, Chart, Sheet
from playground.core.text import Block, Styled
from playground.engine.fitting import Outcome
from playground.engine.guides import grid_marks, number_marks
from playground.engine.notes import note_marks
from playground.engine.picture import ghost_marks, picture_of
from playground.engine.points import point_legend, point_marks, probe_marks
from playground.engine.scores import scores_of
from playground.engine.viewport import Viewport
from playground.families import FAMILIES


def pane_title(document: Document, index: int) -> str:
    """The model, and the settings in which this pane differs from another of the same model."""
    pane = document.panes[index]
    family = FAMILIES[pane.model]
    rivals = [other.params for other in document.panes if other.model == pane.model]
    differences = [
        f"{param.label} = {param.show(pane.params[param.name])}"
        for param in family.params
        if param.applies(pane.params)
        and any(rival[param.name] != pane.params[param.name] for rival in rivals)
    ]
    return ", ".join([family.title, *differences])


def pane_columns(count: int, width: float, height: float) -> int:
    """Of the arrangements that leave no gap, the one that gives each pane the largest picture."""
    even = [columns for columns in range(1, count + 1) if count % columns == 0]
    return max(even, key=lambda columns: min(width / columns / 1.15, height * columns / count))


def empty_figure(
    document: Document, outcomes: Sequence[Outcome], size: tuple[float, float], caption: bool
) -> Sheet:
    """Axes, headings and caption. The marks come later, once the layout has given their resolution."""
    dataset = document.dataset
    charts = []
    for index, outcome in enumerate(outcomes):
        title = pane_title(document, index) if len(outcomes) > 1 else ""
        note = scores_of(outcome.fit).line if outcome.fit and "accuracy" in document.overlays else ""
        charts.append(
            Chart((), document.view, Axis(dataset.x_name), Axis(dataset.y_name), title, note, legend=False)
        )
    text = _caption(document, outcomes) if caption else []
    text += [(Styled(notice, "danger"),) for notice in dict.fromkeys(o.notice for o in outcomes) if notice]
    return Sheet(charts, text, columns=pane_columns(len(charts), *size))


def pane_marks(
    document: Document,
    outcome: Outcome,
    ghost: Outcome | None,
    viewport: Viewport,
    inside: Sheet | None = None,
) -> list[Mark]:
    """Everything on one pane, in the order that the canvas stacks it."""
    inside = inside or Sheet()
    under: list[Mark] = []
    over: list[Mark] = []
    if outcome.fit and not inside.covers_model:
        fit = outcome.fit
        showing = Showing(document.overlays, document.pair)
        picture = picture_of(fit, viewport, showing)
        under, over = picture.model, picture.annotations
        if document.probe:
            over += fit.family.cursor_marks(fit, document.probe, showing)
    if ghost and ghost.fit:
        under += ghost_marks(ghost.fit, viewport.grid(ghost.fit))
    points: list[Mark] = [] if inside.covers_points else [*point_marks(document.dataset, viewport), *over]
    layers = [*inside.plane, *points] if inside.covers_model else [*points, *inside.plane]
    guides = [
        *number_marks(document, viewport),
        *probe_marks(document.probe),
        *note_marks(document, viewport),
    ]
    return [*under, *grid_marks(document, viewport), *layers, *guides]


def with_marks(figure: Sheet, document: Document, marks: Sequence[Sequence[Mark]], legend: bool) -> Sheet:
    charts = [replace(chart, marks=own) for chart, own in zip(figure.charts, marks, strict=True)]
    keys = [*point_legend(document.dataset), *(mark for own in marks for mark in own)]
    return replace(figure, charts=charts, legend=keys if legend else ())


def _caption(document: Document, outcomes: Sequence[Outcome]) -> list[Block]:
    """The settings come last, where no full stop can join their numbers to another."""
    models = "; ".join(dict.fromkeys(FAMILIES[o.subject.model].describe(o.subject.params) for o in outcomes))
    n = len(document.dataset.train_rows)
    if document.standardize:
        caption = trn(
            "{n:,} training point, standardised. {models}",
            "{n:,} training points, standardised. {models}",
            n,
            models=models,
        )
    else:
        caption = trn("{n:,} training point. {models}", "{n:,} training points. {models}", n, models=models)
    return [(caption,)]
