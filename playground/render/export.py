"""Figures as PNG, SVG and PDF. All three are painted by the same code, on any thread."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from playground.core.document import Document
from playground.core.errors import UserError
from playground.core.geometry import Box
from playground.core.marks import Mark
from playground.core.messages import tr
from playground.core.sheet import Sheet
from playground.core.text import without_advice
from playground.engine.figures import empty_figure, pane_marks, with_marks
from playground.engine.fitting import Outcome, attempt
from playground.engine.inside import Inquirer, message_sheet, open_inspector
from playground.engine.viewport import Viewport
from playground.files.writing import write_atomically
from playground.render.layout import Layout
from playground.render.painter import Surface, blank_image, painting
from playground.render.theme import LIGHT, Theme

FORMATS = (".png", ".svg", ".pdf")
SMALLEST_SIDE, LARGEST_SIDE = 100, 10_000
DRAFT_DENSITY = 0.3
SLIDE_AREA = 900.0 * 506.0


@dataclass(frozen=True)
class FigureOptions:
    """`width` and `height` are pixels. They set the resolution; type and lines keep their proportions."""

    width: int = 1920
    height: int = 1080
    layout_area: float = SLIDE_AREA  # in the units of type sizes: the smaller it is, the larger they look
    theme: Theme = LIGHT
    legend: bool = True
    caption: bool = True

    def __post_init__(self) -> None:
        if not SMALLEST_SIDE <= min(self.width, self.height) <= max(self.width, self.height) <= LARGEST_SIDE:
            raise UserError(
                tr(
                    "Each side of a figure must be from {low} to {high:,} pixels.",
                    low=SMALLEST_SIDE,
                    high=LARGEST_SIDE,
                )
            )

    @property
    def density(self) -> float:
        """Pixels to a layout unit."""
        return math.sqrt(self.width * self.height / self.layout_area)

    @property
    def size(self) -> tuple[float, float]:
        return self.width / self.density, self.height / self.density


PRESETS = {
    "slide": FigureOptions(),
    "column": FigureOptions(1050, 1050, 420.0 * 420.0),  # 3.5 inches at 300 dpi, with 7-point type
    "square": FigureOptions(1600, 1600),
}
Composer = Callable[[FigureOptions], Sheet]


class Scene:
    """A document with its models fitted, from which figures of any size are composed."""

    def __init__(self, document: Document, known: Sequence[Outcome] = ()) -> None:
        self.document = document
        subjects = [document.subject(index) for index in range(len(document.panes))]
        self.outcomes = [next((o for o in known if o.subject == s), None) or attempt(s) for s in subjects]
        self._ghost = attempt(document.ghost) if document.ghost else None
        self._inquirer = Inquirer()

    def plane(self, options: FigureOptions) -> Sheet:
        """The legend's height depends on the marks, and their grid on that height: draft, then settle."""
        document = self.document
        figure = empty_figure(document, self.outcomes, options.size, options.caption)
        done: list[Viewport] = []
        for density in (DRAFT_DENSITY, options.density, options.density):
            places = (frame.place for frame in Layout(figure, *options.size).frames)
            viewports = [Viewport(p.box, p.rect.width(), p.rect.height(), density) for p in places]
            if viewports == done:
                break
            marks = [self._marks(index, viewport, options) for index, viewport in enumerate(viewports)]
            figure, done = with_marks(figure, document, marks, options.legend), viewports
        return figure

    def _marks(self, index: int, viewport: Viewport, options: FigureOptions) -> list[Mark]:
        inside = self.inside(options, viewport.box) if index == self.document.active else None
        return pane_marks(self.document, self.outcomes[index], self._ghost, viewport, inside)

    def inside(self, options: FigureOptions, box: Box | None = None) -> Sheet:
        document, outcome = self.document, self.outcomes[self.document.active]
        inspector = open_inspector(document)
        if inspector is None or outcome.fit is None:
            return message_sheet(outcome.notice or tr("No view is open."))
        box = box or document.view.filling(*options.size)
        *_, sheet = self._inquirer.sheets(inspector, document, outcome.fit, box, options.size)
        charts = [replace(chart, advice="", legend=chart.legend and options.legend) for chart in sheet.charts]
        return replace(sheet, charts=charts, text=without_advice([*sheet.text, *sheet.details]))


def paint_sheet(surface: Surface, sheet: Sheet, rect: QRectF) -> None:
    """A sheet whose text does not fit is shrunk until it does."""
    shrink = 1.0
    layout = Layout(sheet, rect.width(), rect.height())
    while layout.height * shrink > rect.height() + 1 and shrink > 0.1:
        shrink *= 0.92
        layout = Layout(sheet, rect.width() / shrink, rect.height() / shrink)
    with surface.saved() as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(rect.topLeft())
        painter.scale(shrink, shrink)
        layout.paint(surface)


def as_image(sheet: Sheet, options: FigureOptions) -> QImage:
    image = blank_image(options.width, options.height, 1.0, options.theme)
    with painting(image, options.density) as painter:
        paint_sheet(Surface(painter, options.theme), sheet, QRectF(0, 0, *options.size))
    return image


def as_pdf(pages: Sequence[Callable[[Surface, QRectF], None]], options: FigureOptions) -> bytes:
    buffer = _open_buffer()
    writer = QPdfWriter(buffer)
    writer.setCreator("Boundary Lab")
    writer.setResolution(96)
    points = QSizeF(*options.size) * 0.75
    writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for number, page in enumerate(pages):
            if number:
                writer.newPage()
            _paint_vector_page(painter, page, options)
    return bytes(buffer.data().data())


def figure_bytes(sheet: Sheet, options: FigureOptions, suffix: str) -> bytes:
    def page(surface: Surface, rect: QRectF) -> None:
        paint_sheet(surface, sheet, rect)

    if suffix == ".pdf":
        return as_pdf([page], options)
    buffer = _open_buffer()
    if suffix == ".svg":
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the older version cannot clip
        generator.setOutputDevice(buffer)
        generator.setResolution(96)
        generator.setSize(QSize(options.width, options.height))
        generator.setViewBox(QRectF(0, 0, *options.size))
        generator.setTitle("Boundary Lab figure")
        with QPainter(generator) as painter:
            _paint_vector_page(painter, page, options)
    elif not as_image(sheet, options).save(buffer, "PNG"):  # type: ignore[call-overload]
        raise UserError(tr("The picture could not be encoded as PNG."))
    return bytes(buffer.data().data())


def format_of(path: Path) -> str:
    if path.suffix.lower() not in FORMATS:
        raise UserError(
            tr(
                "A figure's name must end in {known}, which “{file}” does not.",
                known=", ".join(FORMATS),
                file=path.name,
            )
        )
    return path.suffix.lower()


def export_figure(compose: Composer, options: FigureOptions, path: Path) -> None:
    suffix = format_of(path)
    write_atomically(path, figure_bytes(compose(options), options, suffix))


def _paint_vector_page(
    painter: QPainter, page: Callable[[Surface, QRectF], None], options: FigureOptions
) -> None:
    rect = QRectF(0, 0, *options.size)
    painter.fillRect(rect.adjusted(0, 0, 2, 2), options.theme.colour("paper"))
    page(Surface(painter, options.theme, vector=True), rect)


def _open_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer
