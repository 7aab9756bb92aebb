"""A lesson as a PDF: one page per screen, with its figure, its view and its text."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from string import ascii_lowercase

from PySide6.QtCore import QRectF

from algorithms.control import checkpoint
from playground.core.content import ViewContent
from playground.core.errors import UserError
from playground.core.messages import tr
from playground.core.text import Block, Styled, shortened
from playground.core.writing import write_atomically
from playground.lessons.lesson import Bookmark, Lesson
from playground.lessons.marking import verdict_at
from playground.lessons.narration import passage_at
from playground.lessons.worksheet import worksheet
from playground.render.export import as_pdf
from playground.render.layout import Layout
from playground.render.options import FigureOptions
from playground.render.scene import Scene, paint_content
from playground.render.surface import Surface
from playground.render.theme import Theme

A4_LANDSCAPE = (2970, 2100)
A4_AREA = 297 * 210 * (96 / 25.4) ** 2  # in layout units, which are 96 to the inch
PAGE_MARGIN = 44.0
TYPE_SIZE = 17.0
LONGEST_HEADING = 200  # characters


def export_handout(lesson: Lesson, theme: Theme, path: Path, questions_only: bool = False) -> None:
    """Write the handout. A question and its answer get separate pages, so the reader can predict first."""
    if path.suffix.lower() != ".pdf":
        raise UserError(tr("A handout's name must end in .pdf, which “{file}” does not.", file=path.name))
    options = FigureOptions(*A4_LANDSCAPE, A4_AREA, theme=theme, caption=False)
    places = (worksheet(lesson) if questions_only else lesson).places()
    pages = [
        partial(_paint_page, place, options, questions_only and place.asking)
        for place in places
        if not (questions_only and place.revealed)
    ]
    write_atomically(path, as_pdf(pages, options))


def _paint_page(place: Bookmark, options: FigureOptions, bare: bool, surface: Surface, page: QRectF) -> None:
    """Paint one screen. If `bare`, the view only marks the plane, and a caption replaces missing text."""
    checkpoint()
    options = replace(options, caption=bare and not place.step.text)
    area = page.adjusted(PAGE_MARGIN, PAGE_MARGIN, -PAGE_MARGIN, -PAGE_MARGIN)
    scene = Scene(place.scene)
    title, position = (shortened(part, LONGEST_HEADING) for part in (place.step.words.title, place.position))
    heading = (Styled(title, bold=True), Styled(f"   {position}", "muted"))
    words = ViewContent(text=[heading, *_words(place, scene)], type_size=TYPE_SIZE)
    height = min(Layout(words, area.width(), 0).height, area.height() / 2)
    paint_content(surface, words, QRectF(area.left(), area.top(), area.width(), height))
    area.setTop(area.top() + height)
    if place.scene.open_view and not bare:
        beside = area.adjusted(area.width() / 2, 0, 0, 0)
        area.setRight(beside.left())
        paint_content(surface, scene.view_figure(_sized(options, beside)), beside)
    paint_content(surface, scene.plane(_sized(options, area), beside_view=True), area)


def _words(place: Bookmark, scene: Scene) -> list[Block]:
    """The page's text. An answer's page repeats the question, with only the correct choices."""
    passage = passage_at(place, place.scene, scene.outcomes)
    verdict = verdict_at(place, place.scene, scene.outcomes) if place.revealed else None
    blocks = [*passage.setting, *passage.question]
    for number, (reply, option) in enumerate(passage.options.items()):
        if verdict is None or reply in verdict.right_options:
            letter = ascii_lowercase[number % len(ascii_lowercase)]
            words = (span for block in option if isinstance(block, tuple) for span in block)
            blocks.append((Styled(f"({letter})  ", "best" if verdict else "muted", bold=True), *words))
    if verdict and verdict.remark:
        blocks.append((verdict.remark,))
    return [*blocks, *passage.explanation]


def _sized(options: FigureOptions, rect: QRectF) -> FigureOptions:
    density = options.density
    width, height = round(rect.width() * density), round(rect.height() * density)
    return replace(options, width=width, height=height, layout_area=rect.width() * rect.height())
