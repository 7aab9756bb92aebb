"""A lesson as a PDF: one page a step, with its figure, its Inside view and its text."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF

from playground.core.errors import UserError
from playground.core.lesson import Bookmark, Lesson
from playground.core.sheet import Sheet
from playground.core.text import Styled
from playground.engine.narration import Narrator
from playground.files.writing import write_atomically
from playground.render.export import FigureOptions, Scene, as_pdf, paint_sheet
from playground.render.layout import Layout
from playground.render.painter import Surface
from playground.render.theme import Theme

A4_LANDSCAPE = (2970, 2100)
A4_AREA = 297 * 210 * (96 / 25.4) ** 2  # in layout units, which are 96 to the inch
PAGE_MARGIN = 44.0
TYPE_SIZE = 17.0


def export_handout(lesson: Lesson, theme: Theme, path: Path) -> None:
    """A question and its answer get a page each, so that the reader can predict before turning."""
    if path.suffix.lower() != ".pdf":
        raise UserError(f"A handout's name must end in .pdf, which “{path.name}” does not.")
    options = FigureOptions(*A4_LANDSCAPE, A4_AREA, theme=theme, caption=False)
    pages, place = [], Bookmark(lesson)
    while True:
        pages.append(partial(_paint_page, place, options))
        if (following := place.following()) is None:
            break
        place = following
    write_atomically(path, as_pdf(pages, options))


def _paint_page(place: Bookmark, options: FigureOptions, surface: Surface, page: QRectF) -> None:
    area = page.adjusted(PAGE_MARGIN, PAGE_MARGIN, -PAGE_MARGIN, -PAGE_MARGIN)
    scene = Scene(place.scene)
    heading = (Styled(place.step.title, bold=True), Styled(f"   {place.position}", "muted"))
    words = Sheet(text=[heading, *Narrator(place.scene, scene.outcomes).blocks(place)], type_size=TYPE_SIZE)
    height = min(Layout(words, area.width(), 0).height, area.height() / 2)
    paint_sheet(surface, words, QRectF(area.left(), area.top(), area.width(), height))
    area.setTop(area.top() + height)
    if place.scene.inside:
        beside = area.adjusted(area.width() / 2, 0, 0, 0)
        area.setRight(beside.left())
        paint_sheet(surface, scene.inside(_sized(options, beside)), beside)
    paint_sheet(surface, scene.plane(_sized(options, area)), area)


def _sized(options: FigureOptions, rect: QRectF) -> FigureOptions:
    density = options.density
    width, height = round(rect.width() * density), round(rect.height() * density)
    return replace(options, width=width, height=height, layout_area=rect.width() * rect.height())
