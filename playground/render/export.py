"""Figures as PNG, SVG and PDF. All three are painted by the same code, on any thread."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from playground.core.content import ViewContent
from playground.core.errors import UserError
from playground.core.messages import tr
from playground.core.writing import write_atomically
from playground.render.options import SCREEN_DPI, FigureOptions
from playground.render.painter import blank_image, painting
from playground.render.scene import paint_content, remarks_on
from playground.render.searchable import searchable
from playground.render.surface import Surface

FORMATS = (".png", ".svg", ".pdf")
INCHES_A_METRE = 1 / 0.0254

Composer = Callable[[FigureOptions], ViewContent]
PagePainter = Callable[[Surface, QRectF], None]


def page_image(page: PagePainter, options: FigureOptions) -> QImage:
    image = blank_image(options.width, options.height, 1.0, options.theme)
    with painting(image, options.density) as painter:
        page(Surface(painter, options.theme), QRectF(0, 0, *options.size))
    image.setDotsPerMeterX(round(options.dpi * INCHES_A_METRE))  # after painting, or it would scale the text
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def as_image(content: ViewContent, options: FigureOptions) -> QImage:
    return page_image(_page_of(content), options)


def as_pdf(pages: Iterable[PagePainter], options: FigureOptions) -> bytes:
    buffer = _open_buffer()
    writer = QPdfWriter(buffer)
    writer.setCreator("Boundary Lab")
    writer.setTitle(options.title)
    writer.setResolution(SCREEN_DPI)
    points = QSizeF(*options.page) * 72
    writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    scale = options.page[0] * SCREEN_DPI / options.size[0]
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.scale(scale, scale)
        written: set[str] = set()
        surface = Surface(painter, options.theme, vector=True, written=written, least_type=options.least_type)
        for number, page in enumerate(pages):
            if number:
                writer.newPage()
            _paint_vector_page(surface, page, options)
    return searchable(bytes(buffer.data().data()), written)


def as_svg(page: PagePainter, options: FigureOptions) -> bytes:
    buffer = _open_buffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the older version cannot clip
    generator.setOutputDevice(buffer)
    generator.setResolution(SCREEN_DPI)
    generator.setSize(QSize(options.width, options.height))
    generator.setViewBox(QRectF(0, 0, *options.size))
    generator.setTitle(tr("Boundary Lab figure"))
    with QPainter(generator) as painter:
        _paint_vector_page(Surface(painter, options.theme, vector=True, outlines=True), page, options)
    # Qt can only state a size that is a whole number of dots.
    size = b'<svg width="%.6gin" height="%.6gin"' % options.page
    return re.sub(rb'<svg width="[^"]*" height="[^"]*"', size, bytes(buffer.data().data()), count=1)


def figure_bytes(content: ViewContent, options: FigureOptions, suffix: str) -> bytes:
    if suffix == ".pdf":
        return as_pdf([_page_of(content)], options)
    if suffix == ".svg":
        return as_svg(_page_of(content), options)
    buffer = _open_buffer()
    if not as_image(content, options).save(buffer, "PNG"):  # type: ignore[call-overload]
        raise UserError(tr("The picture could not be encoded as PNG."))
    return bytes(buffer.data().data())


def format_of(path: Path, formats: Sequence[str] = FORMATS) -> str:
    if path.suffix.lower() not in formats:
        raise UserError(
            tr(
                "A figure's name must end in {known}, which “{file}” does not.",
                known=", ".join(formats),
                file=path.name,
            )
        )
    return path.suffix.lower()


def export_figure(compose: Composer, options: FigureOptions, path: Path) -> str:
    """Write a figure to `path`, and return the remarks on it."""
    suffix, content = format_of(path), compose(options)
    write_atomically(path, figure_bytes(content, options, suffix))
    return remarks_on(content)


def _page_of(content: ViewContent) -> PagePainter:
    return lambda surface, rect: paint_content(surface, content, rect)


def _paint_vector_page(surface: Surface, page: PagePainter, options: FigureOptions) -> None:
    rect = QRectF(0, 0, *options.size)
    surface.painter.fillRect(rect.adjusted(0, 0, 2, 2), options.theme.colour("paper"))
    page(surface, rect)


def _open_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer
