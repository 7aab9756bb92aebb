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
from playground.core.geometry import AxisLimits, Box
from playground.core.marks import Boxes, Mark, Points, Regions
from playground.core.messages import tr, trn
from playground.core.params import Number, Param
from playground.core.text import Block, Styled, coordinate, sentences, typed_spans
from playground.engine.documents import value_from_data
from playground.engine.fitting import Outcome
from playground.engine.guides import among_guides, grid_marks, grid_steps, number_marks, plane_axes
from playground.engine.notes import note_marks
from playground.engine.picture import picture_of, pinned_marks
from playground.engine.points import point_legend, point_marks, point_size, probe_marks
from playground.engine.scores import scores_of
from playground.engine.viewport import Viewport
from playground.engine.views import current_view
from playground.explain.highlights import spotlight
from playground.models import ADAPTERS

MOST_GRID_LABELS = 25
CLEARING, MOST_CLEARINGS = 2.3, 5_000  # in point sizes; a larger crowd covers the hatching anyway
LONG_NAME = 13  # characters
CLEARANCE = 0.06  # of the axis limits, between a note and a figure's edge
WIDEST, TALLEST = (2.0, 1.0), (1.0, 1.25)  # the shapes that the plane has in ordinary windows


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


def figure_limits(document: Document, shape: tuple[float, float] | None, stretched: bool) -> AxisLimits:
    """The limits that the user chose, or else close round the points.

    They grow to hold the notes and the probe that are visible on a plane of this shape, or of any usual one.
    """
    limits, dataset = document.limits, document.dataset
    spots = [*(spot for note in document.notes for spot in note.path), *filter(None, [document.probe])]
    extras = np.array(spots).reshape(-1, 2)
    shown = [limits.filling(*each).contains(extras) for each in ([shape] if shape else [WIDEST, TALLEST])]
    limits = replace(limits, aspect=None) if stretched else limits
    if not limits.chosen and len(dataset) > 1:
        limits = limits.around(dataset.points).with_bands(dataset.bands)
    box = limits.box
    beyond = extras[np.any(shown, axis=0) & ~box.contains(extras)]
    if len(beyond) == 0:
        return limits
    clearance = CLEARANCE * np.array([box.width, box.height])
    corners = [(box.left, box.bottom), (box.right, box.top), *(beyond - clearance), *(beyond + clearance)]
    return limits.moved_to(Box.around(np.array(corners), padding=0.0))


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
    params = document.panes[index].params
    return [f"{param.label} = {param.show(params[param.name])}" for param in _differing(document, index)]


def _differing(document: Document, index: int) -> list[Param]:
    """The settings in which this pane differs from another of the same model."""
    pane = document.panes[index]
    rivals = [other.params for other in document.panes if other.model == pane.model]
    return [
        param
        for param in ADAPTERS[pane.model].params
        if param.applies(pane.params)
        and any(rival[param.name] != pane.params[param.name] for rival in rivals)
    ]


def pane_columns(count: int, width: float, height: float) -> int:
    """Of the arrangements that leave no gap, the one that gives each pane the largest picture."""
    even = [columns for columns in range(1, count + 1) if count % columns == 0]
    return max(even, key=lambda columns: min(width / columns / 1.15, height * columns / count))


def empty_figure(document: Document, outcomes: Sequence[Outcome], caption: bool | str) -> ViewContent:
    """Axes, headings and caption. The marks come later, once the layout has given their resolution."""
    x, y = _axes(document)
    charts = []
    text: list[Block] = []
    features = features_seen(document)
    unsaid = "" if caption is True or features in (caption or "") else features
    for index, outcome in enumerate(outcomes):
        title = pane_title(document, index) if len(outcomes) > 1 else ""
        scores = scores_of(outcome.fit) if outcome.fit and "accuracy" in document.layers else None
        heading = " · ".join(filter(None, [title, unsaid if outcome.fit else ""]))
        charts.append(Chart((), document.limits, x, y, heading, scores.line if scores else "", legend=False))
        if scores and scores.imbalance:
            hidden = sentences(scores.imbalance.baseline, scores.imbalance.recalls)
            text.append((tr("{pane}: {scores}", pane=title, scores=hidden) if title else hidden,))
    if caption:
        text += (
            [typed_spans(line) for line in caption.splitlines()]
            if isinstance(caption, str)
            else [(caption_of(document),)]
        )
    text += [(Styled(notice, "danger"),) for notice in dict.fromkeys(o.notice for o in outcomes) if notice]
    return ViewContent(charts, text)


def _axes(document: Document) -> tuple[Axis, Axis]:
    """Under a grid, each of its lines is labelled, so that coordinates can be read off."""
    x, y = plane_axes(document.dataset)
    if "grid" not in document.layers or len(document.panes) > 1:
        return x, y
    box, (across, up) = document.limits.box, grid_steps(document.limits)
    return _ruled(x, box.left, box.right, across), _ruled(y, box.bottom, box.top, up)


def _ruled(axis: Axis, low: float, high: float, step: float) -> Axis:
    if axis.ticks is not None or (lines := (high - low) / step) > MOST_GRID_LABELS:
        return axis
    # A figure may show more than the limits, so these reach well beyond them.
    indices = range(math.floor(low / step - lines), math.ceil(high / step + lines))
    return replace(axis, ticks={index * step: coordinate(index * step, step / 10) for index in indices})


def pane_marks(
    document: Document,
    outcome: Outcome,
    pinned: Outcome | None,
    viewport: Viewport,
    content: ViewContent | None = None,
    on_screen: frozenset[str] | None = None,
) -> list[Mark]:
    """Everything on one pane, in the order that the canvas stacks it.

    `on_screen` names the layers that the window drew for it. A slow layer is left out where it is too fine to
    see, and the figure must decide that as the window did, whatever its size.
    """
    content = content or ViewContent()
    under: list[Mark] = []
    over: list[Mark] = []
    caveat: Sequence[Mark] = ()
    if outcome.fit and not content.covers_model:
        fit = outcome.fit
        visible = VisibleLayers(document.layers, document.pair)
        if on_screen is not None:
            slow = {layer.name for layer in ModelAdapter.of(fit).layers if layer.slow}
            visible = VisibleLayers(document.layers - (slow - on_screen), document.pair, on_screen)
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
        *number_marks(document, viewport, [*under, *content.plane]),
        *probe_marks(document.probe),
        *note_marks(document, viewport),
    ]
    return [*under, *layers, *guides, *caveat]


def with_clearings(marks: Sequence[Mark], document: Document, viewport: Viewport) -> list[Mark]:
    """Bare paper round each point, over the hatching and under the lines."""
    shaded = [index for index, mark in enumerate(marks) if _is_shading(mark)]
    points = document.dataset.points
    if not shaded or len(points) > MOST_CLEARINGS:
        return list(marks)
    clearings = Points(points, "paper", CLEARING * point_size(len(points), viewport), "circle")
    return [*marks[: shaded[-1] + 1], clearings, *marks[shaded[-1] + 1 :]]


def _is_shading(mark: Mark) -> bool:
    """A class's area, or the hatching of a tie."""
    return (
        isinstance(mark, Regions) or getattr(mark, "tinted", False) or getattr(mark, "layer", "") == "regions"
    )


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


def caption_of(document: Document, brief: bool = True) -> str:
    """The settings come last, where no full stop can join their numbers to another."""
    described = (_described(document, index, brief) for index in range(len(document.panes)))
    models = "; ".join(filter(None, dict.fromkeys(described)))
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
    return caption.strip()


def _described(document: Document, index: int, brief: bool) -> str:
    """A pane's model, without what its heading says. If `brief`, without the defaults too."""
    pane, headed = document.panes[index], _differing(document, index)
    adapter, settings = ADAPTERS[pane.model], pane.params

    def is_usual(param: Param) -> bool:
        if isinstance(param, Number) and param.from_data:
            return bool(settings[param.name] == value_from_data(document, param))
        return settings[param.name] == param.default and not param.defining

    text = adapter.describe(settings, [p for p in adapter.params if p in headed or (brief and is_usual(p))])
    return "" if text == adapter.title and len(document.panes) > 1 else text
