"""A document as a ViewContent, for export."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from playground.core.adapter import ModelAdapter, VisibleLayers
from playground.core.content import Axis, Chart, ViewContent
from playground.core.document import Document
from playground.core.features import features_seen
from playground.core.marks import Boxes, Mark, Regions
from playground.core.messages import tr, trn
from playground.core.text import Block, Styled, coordinate, sentences, typed_spans
from playground.engine.fitting import Outcome
from playground.engine.guides import among_guides, grid_marks, grid_steps, number_marks, plane_axes
from playground.engine.notes import note_marks
from playground.engine.picture import picture_of, pinned_marks
from playground.engine.points import point_legend, point_marks, probe_marks
from playground.engine.scores import scores_of
from playground.engine.viewport import Viewport
from playground.engine.views import current_view
from playground.explain.highlights import spotlight
from playground.models import ADAPTERS

MOST_GRID_LABELS = 25
LONG_NAME = 13  # characters
LETTER, AXIS_ROOM = 6.2, 65  # pixels, roughly


@dataclass(frozen=True, eq=False)
class TitledContent(ViewContent):
    title: str = ""


def titled(content: ViewContent, title: str) -> ViewContent:
    parts = {part.name: getattr(content, part.name) for part in fields(ViewContent)}
    return TitledContent(**parts, title=title) if title else content


def exam_paper(document: Document) -> Document:
    """Numbered points on a grid. The probe and the notes stay, since a question may be about them."""
    bare = replace(document, layers=frozenset({"grid", "numbers"}), pinned=None, open_view=None)
    return bare.with_panes((document.pane,))


def with_axis_names(document: Document, x_name: str | None, y_name: str | None) -> Document:
    names: dict[str, Any] = {
        key: name for key, name in (("x_name", x_name), ("y_name", y_name)) if name is not None
    }
    return replace(document, dataset=replace(document.dataset, **names))


def only_suggests_a_spot(document: Document) -> bool:
    """Whether the open view explains a spot of its own choosing."""
    view = current_view(document)
    return bool(view and view.needs_spot and document.probe is None and document.selected_row is None)


def without_selection_ring(content: ViewContent, document: Document) -> ViewContent:
    if (row := document.selected_row) is None:
        return content
    rings = spotlight(document.dataset.points[[row]])
    return replace(
        content, plane=[mark for mark in content.plane if not any(_alike(mark, ring) for ring in rings)]
    )


def _alike(first: Mark, second: Mark) -> bool:
    return type(first) is type(second) and all(
        np.array_equal(getattr(first, part.name), getattr(second, part.name)) for part in fields(first)
    )


def pane_title(document: Document, index: int) -> str:
    """The model, and what sets this pane apart. A long name goes last, where a narrow pane cuts it short."""
    name, differences = ADAPTERS[document.panes[index].model].title, _differences(document, index)
    return ", ".join([*differences, name] if len(name) > LONG_NAME else [name, *differences])


def _differences(document: Document, index: int) -> list[str]:
    """The settings in which this pane differs from another of the same model."""
    pane = document.panes[index]
    adapter = ADAPTERS[pane.model]
    rivals = [other.params for other in document.panes if other.model == pane.model]
    return [
        f"{param.label} = {param.show(pane.params[param.name])}"
        for param in adapter.params
        if param.applies(pane.params)
        and any(rival[param.name] != pane.params[param.name] for rival in rivals)
    ]


def pane_columns(count: int, width: float, height: float) -> int:
    """Of the arrangements that leave no gap, the one that gives each pane the largest picture."""
    even = [columns for columns in range(1, count + 1) if count % columns == 0]
    return max(even, key=lambda columns: min(width / columns / 1.15, height * columns / count))


def empty_figure(
    document: Document, outcomes: Sequence[Outcome], size: tuple[float, float], caption: bool | str
) -> ViewContent:
    """Axes, headings and caption. The marks come later, once the layout has given their resolution."""
    x, y = _axes(document, size)
    charts = []
    text: list[Block] = []
    for index, outcome in enumerate(outcomes):
        title = pane_title(document, index) if len(outcomes) > 1 else ""
        scores = scores_of(outcome.fit) if outcome.fit and "accuracy" in document.layers else None
        charts.append(Chart((), document.limits, x, y, title, scores.line if scores else "", legend=False))
        if scores and scores.imbalance:
            hidden = sentences(scores.imbalance.baseline, scores.imbalance.recalls)
            text.append((tr("{pane}: {scores}", pane=title, scores=hidden) if title else hidden,))
    columns = pane_columns(len(charts), *size)
    if any(
        _is_crowded(chart, _differences(document, i), size[0] / columns) for i, chart in enumerate(charts)
    ):
        text += [(tr("{pane}: {scores}", pane=c.title, scores=c.note),) for c in charts if c.note]
        charts = [replace(chart, note="") for chart in charts]
    if caption:
        text += (
            [typed_spans(line) for line in caption.splitlines()]
            if isinstance(caption, str)
            else _caption(document, outcomes)
        )
    text += [(Styled(notice, "danger"),) for notice in dict.fromkeys(o.notice for o in outcomes) if notice]
    return ViewContent(charts, text, columns=columns)


def _is_crowded(chart: Chart, differences: Sequence[str], width: float) -> bool:
    """Whether the scores would push the values being compared out of the heading."""
    if not (chart.title and differences):
        return False
    needed = chart.title.index(differences[-1]) + len(differences[-1]) + len(chart.note)
    return LETTER * needed + AXIS_ROOM > width


def _axes(document: Document, size: tuple[float, float]) -> tuple[Axis, Axis]:
    """Under a grid, each of its lines is labelled, so that coordinates can be read off."""
    x, y = plane_axes(document.dataset)
    if "grid" not in document.layers or len(document.panes) > 1:
        return x, y
    box, (across, up) = document.limits.filling(*size), grid_steps(document.limits)
    return _ruled(x, box.left, box.right, across), _ruled(y, box.bottom, box.top, up)


def _ruled(axis: Axis, low: float, high: float, step: float) -> Axis:
    if axis.ticks is not None or (lines := (high - low) / step) > MOST_GRID_LABELS:
        return axis
    # The plot will not have quite the figure's shape, so these reach well beyond it.
    indices = range(math.floor(low / step - lines), math.ceil(high / step + lines))
    return replace(axis, ticks={index * step: coordinate(index * step, step / 10) for index in indices})


def pane_marks(
    document: Document,
    outcome: Outcome,
    pinned: Outcome | None,
    viewport: Viewport,
    content: ViewContent | None = None,
) -> list[Mark]:
    """Everything on one pane, in the order that the canvas stacks it."""
    content = content or ViewContent()
    under: list[Mark] = []
    over: list[Mark] = []
    caveat: Sequence[Mark] = ()
    if outcome.fit and not content.covers_model:
        fit = outcome.fit
        visible = VisibleLayers(document.layers, document.pair)
        picture = picture_of(fit, viewport, visible)
        under, over, caveat = picture.model, picture.annotations, picture.caveat
        if document.probe:
            over += ModelAdapter.of(fit).cursor_marks(fit, document.probe, visible)
    if pinned and pinned.fit:
        under += pinned_marks(pinned.fit, viewport.grid(pinned.fit))
    points: list[Mark] = (
        [] if content.covers_points else [*point_marks(document.dataset, viewport, document.slice_at), *over]
    )
    if content.covers_model:
        layers = [*among_guides(content.plane, document, viewport), *points]
    else:
        layers = [*grid_marks(document, viewport), *points, *content.plane]
    guides = [
        *number_marks(document, viewport),
        *probe_marks(document.probe),
        *note_marks(document, viewport),
    ]
    return [*under, *layers, *guides, *caveat]


def region_legend(document: Document, marks: Sequence[Sequence[Mark]], hatched: bool) -> list[Mark]:
    """Keys for the regions that no point's colour explains: patterns, and classes without points."""
    shown: set[int] = set()
    for mark in (mark for own in marks for mark in own):
        if isinstance(mark, Regions) and mark.labels is not None:
            shown.update(np.flatnonzero(np.bincount(mark.labels.ravel())).tolist())
        elif isinstance(mark, Boxes) and mark.tinted and isinstance(mark.fill, int) and len(mark.edges):
            shown.add(mark.fill)
    return [
        Boxes(np.zeros((1, 4)), class_id, legend=name, tinted=True)
        for class_id, name in document.dataset.classes.items()
        if class_id in shown and (hatched or not document.dataset.class_sizes[class_id])
    ]


def with_marks(
    figure: ViewContent,
    document: Document,
    marks: Sequence[Sequence[Mark]],
    legend: bool,
    more_keys: Sequence[Mark] = (),
) -> ViewContent:
    charts = [replace(chart, marks=own) for chart, own in zip(figure.charts, marks, strict=True)]
    keys = [*point_legend(document.dataset), *more_keys, *(mark for own in marks for mark in own)]
    return replace(figure, charts=charts, legend=keys if legend else ())


def _caption(document: Document, outcomes: Sequence[Outcome]) -> list[Block]:
    """The settings come last, where no full stop can join their numbers to another."""
    models = "; ".join(dict.fromkeys(ADAPTERS[o.spec.model].describe(o.spec.params) for o in outcomes))
    if features := features_seen(document):
        models = tr("Fitted on {features}. {models}", features=features, models=models)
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
