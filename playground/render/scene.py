"""From a Document to the ViewContent of a figure, and from a ViewContent to paint."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from playground.core.content import ViewContent
from playground.core.document import Document, FitSpec
from playground.core.geometry import Box
from playground.core.marks import Mark, Paragraph
from playground.core.messages import tr
from playground.core.text import Styled, typed_spans, without_advice
from playground.engine.figures import (
    TitledContent,
    empty_figure,
    exam_paper,
    figure_limits,
    only_suggests_a_spot,
    pane_marks,
    region_legend,
    titled,
    with_axis_names,
    with_clearings,
    with_marks,
    without_selection_ring,
)
from playground.engine.fitting import Outcome, attempt
from playground.engine.legibility import Remark
from playground.engine.points import probe_marks
from playground.engine.viewport import Viewport
from playground.engine.views import ViewRunner, current_view, message_content, spot_near_boundary
from playground.models import ADAPTERS
from playground.render.layout import MARGIN, Layout
from playground.render.live import Result
from playground.render.options import FigureOptions
from playground.render.paragraphs import card_of
from playground.render.surface import Surface
from playground.render.typeset import Typeset

DRAFT_DENSITY = 0.3
TITLE_TYPE = 17.0
SMALLEST_TITLE_TYPE = 14.0
SMALLEST_NOTE_TYPE = 5.0


class Scene:
    """Composes figures of any size from a document. Its models are fitted once, when first needed.

    `screen` is what the window's panes show. Their notes and layers appear in every figure.
    """

    def __init__(
        self, document: Document, known: Sequence[Outcome] = (), screen: Sequence[Result] = ()
    ) -> None:
        self.document, self._screen = document, screen
        self._known = [*known, *(result.outcome for result in screen)]
        self._runner = ViewRunner()

    def showing(self, document: Document) -> "Scene":
        """A scene for another document, which reuses this one's fits and view cache."""
        scene = copy(self)
        scene.document, scene._known = document, list(self._known)
        return scene

    @property
    def outcomes(self) -> list[Outcome]:
        return [self.outcome(self.document.spec(index)) for index in range(len(self.document.panes))]

    def plane(self, options: FigureOptions, beside_view: bool = False) -> ViewContent:
        """The figure of the plane.

        `beside_view` keeps the position that the view explains, even if only suggested.
        """
        figure = self.draft(options, beside_view)
        done: list[Viewport] = []
        for _ in range(2):  # the legend's height depends on the marks, and their grid on that height
            if (viewports := viewports_of(figure, options.size, options.density)) != done:
                figure, done = self.drawn_at(viewports, options, beside_view), viewports
        return figure

    def draft(self, options: FigureOptions, beside_view: bool = False) -> ViewContent:
        viewports = viewports_of(self._empty(options), options.size, DRAFT_DENSITY)
        return self.drawn_at(viewports, options, beside_view)

    def drawn_at(
        self, viewports: Sequence[Viewport], options: FigureOptions, beside_view: bool
    ) -> ViewContent:
        if options.exam:
            paper = self._framed(options)
            marks = [pane_marks(paper, Outcome(paper.spec()), None, viewports[0])]
        else:
            marks = [self._marks(i, viewport, options, beside_view) for i, viewport in enumerate(viewports)]
        keys = region_legend(self.document, marks, options.theme.hatched)
        remarks = dict.fromkeys((mark.text,) for own in marks for mark in own if isinstance(mark, Remark))
        marks = [
            [_whole(mark, viewport) for mark in own if not isinstance(mark, Remark)]
            for own, viewport in zip(marks, viewports, strict=True)
        ]
        figure = with_marks(self._empty(options), self.document, marks, options.legend, keys)
        return replace(figure, details=list(remarks))

    def view_figure(self, options: FigureOptions, box: Box | None = None) -> ViewContent:
        heading = Heading(options.title, options.size[0])
        content = self.view(options, box, heading.height)
        charts = [
            replace(chart, advice="", legend=chart.legend and options.legend) for chart in content.charts
        ]
        # The text is the view's result, so it stays even when the caption is off.
        text = without_advice([*content.text, *content.details])
        if isinstance(options.caption, str) and options.caption:
            text = [typed_spans(options.caption)]
        return titled(replace(content, charts=charts, text=text, details=()), options.title)

    def view(
        self, options: FigureOptions, box: Box | None = None, taken: float = 0.0, plane_only: bool = False
    ) -> ViewContent:
        """The open view's content as the window shows it, in a height reduced by `taken`."""
        document = self.document
        view, outcome = current_view(document), self.outcome(document.spec())
        if view is None or outcome.fit is None:
            return message_content(outcome.notice or tr("No view is open."))
        suggests = only_suggests_a_spot(document)
        if suggests:  # independent of the size, so that the view and the plane beside it agree
            document = replace(document, probe=spot_near_boundary(outcome.fit, document.limits.box))
        box, (width, height) = box or document.limits.filling(*options.size), options.size
        size = width, max(height - taken, height / 2)
        *_, content = self._runner.contents(view, document, outcome.fit, box, size, plane_only=plane_only)
        spot = probe_marks(document.probe, tr("this spot")) if suggests else []
        return replace(content, plane=[*content.plane, *spot])

    def outcome(self, spec: FitSpec) -> Outcome:
        outcome = next((known for known in self._known if known.spec == spec), None)
        if outcome is None:
            self._known.append(outcome := attempt(spec))
        return outcome

    def _framed(self, options: FigureOptions) -> Document:
        """The document with the figure's own names and limits."""
        document = with_axis_names(self.document, options.x_name, options.y_name)
        if options.limits:
            document = replace(document, limits=document.limits.moved_to(options.limits).unsquashed())
        return exam_paper(document) if options.exam else document

    def _empty(self, options: FigureOptions) -> ViewContent:
        document = self._framed(options)
        if options.exam:
            caption = options.caption if isinstance(options.caption, str) else False
            figure = empty_figure(document, [Outcome(document.spec())], caption)
        else:
            figure = empty_figure(document, self.outcomes, options.caption)
        stretched = not (options.exam or any(ADAPTERS[name].equal_scales for name in document.models))
        shape = next(((r.request.viewport.width, r.request.viewport.height) for r in self._screen), None)
        limits = figure_limits(document, shape, stretched)
        limits = replace(limits, box=options.limits) if options.limits else limits
        charts = [replace(chart, limits=limits) for chart in figure.charts]
        builds = not options.exam and (opened := current_view(document)) and opened.work
        if builds and (title := self.view(options, plane_only=True).plane_title):
            charts[document.active] = replace(charts[document.active], title=title, note="")
        headings = [(chart.title, chart.note) for chart in charts]
        return titled(replace(figure, charts=charts, pane_headings=headings), options.title)

    def _marks(self, index: int, viewport: Viewport, options: FigureOptions, beside_view: bool) -> list[Mark]:
        document, content = self._framed(options), None
        if index == document.active and (beside_view or not only_suggests_a_spot(document)):
            content = self.view(options, viewport.box, plane_only=True)
            if not beside_view:  # some views suggest a spot only in some states
                suggests = any(getattr(mark, "legend", "") == tr("this spot") for mark in content.plane)
                content = None if suggests else without_selection_ring(content, document)
        pinned = self.outcome(document.pinned) if document.pinned else None
        spec = self.document.spec(index)
        keys = next((r.keys for r in self._screen if r.exact and r.request.spec == spec), None)
        drawn = None if keys is None else frozenset(getattr(key, "layer", "") for key in keys)
        marks = pane_marks(document, self.outcome(spec), pinned, viewport, content, drawn)
        hidden = content and content.covers_points
        return with_clearings(marks, document, viewport) if options.theme.hatched and not hidden else marks


class Heading:
    """A figure's title, which wraps."""

    def __init__(self, title: str, width: float) -> None:
        size = min(max(width / 40, SMALLEST_TITLE_TYPE), TITLE_TYPE)
        typed = typed_spans(" ".join(title.split()))
        words = tuple(Styled(span, bold=True) if isinstance(span, str) else span for span in typed)
        self._text, self._width = Typeset([words], max(width - 2 * MARGIN, 20.0), size), width
        self.height = self._text.height + MARGIN / 2 if words else 0.0

    @classmethod
    def of(cls, content: ViewContent, width: float) -> "Heading":
        return cls(content.title if isinstance(content, TitledContent) else "", width)

    def paint(self, surface: Surface, centred: bool = False) -> None:
        self._text.paint(surface, (self._width - self._text.widest_line) / 2 if centred else MARGIN, MARGIN)


def remarks_on(figure: ViewContent) -> str:
    """Remarks for the person who exports a figure. They are reported, never painted."""
    return " ".join(str(block[0]) for block in figure.details if isinstance(block, tuple))


def _whole(mark: Mark, viewport: Viewport) -> Mark:
    """Shrink a note's type until the note fits its pane."""
    while isinstance(mark, Paragraph) and mark.size > SMALLEST_NOTE_TYPE:
        card = card_of(mark, QPointF(), QRectF())
        if card.width() + 4 <= viewport.width and card.height() + 4 <= viewport.height:
            break
        mark = replace(mark, size=mark.size - 1)
    return mark


def viewports_of(content: ViewContent, size: tuple[float, float], density: float) -> list[Viewport]:
    _, layout, shrink = _fitted(content, *size)
    places = (frame.place for frame in layout.frames)
    return [Viewport(p.box, p.rect.width(), p.rect.height(), density * shrink) for p in places]


def fits(content: ViewContent, rect: QRectF) -> bool:
    """Whether it can be painted at its full size."""
    return (
        Heading.of(content, rect.width()).height + Layout(content, rect.width(), rect.height()).height
        <= rect.height() + 1
    )


def paint_content(surface: Surface, content: ViewContent, rect: QRectF) -> None:
    heading, layout, shrink = _fitted(content, rect.width(), rect.height())
    with surface.saved() as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(rect.topLeft())
        painter.scale(shrink, shrink)
        heading.paint(surface, centred=bool(content.pane_headings))
        painter.translate(0, heading.height)
        layout.paint(surface)


def _fitted(content: ViewContent, width: float, height: float) -> tuple[Heading, Layout, float]:
    """Lay out the content, scaled down until its text fits. Also returns the scale."""
    shrink = 1.0
    while True:
        heading = Heading.of(content, width / shrink)
        layout = Layout(content, width / shrink, height / shrink - heading.height)
        if (heading.height + layout.height) * shrink <= height + 1 or shrink <= 0.1:
            return heading, layout, shrink
        shrink *= 0.92
