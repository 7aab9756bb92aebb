"""A lesson as a PDF: a page for each screen, with its text, figure and view, and more where they need it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from string import ascii_lowercase

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from algorithms.control import checkpoint
from playground.core.errors import UserError
from playground.core.messages import tr
from playground.core.text import Block, Styled, shortened
from playground.core.writing import write_atomically
from playground.engine.figures import caption_of
from playground.lessons.lesson import Bookmark, Lesson
from playground.lessons.marking import verdict_at
from playground.lessons.narration import passage_at
from playground.lessons.worksheet import worksheet
from playground.render.export import PagePainter, as_pdf
from playground.render.layout import MARGIN
from playground.render.options import HANDOUT_TYPE, FigureOptions
from playground.render.scene import Scene, fits, paint_content
from playground.render.surface import Surface
from playground.render.theme import Theme
from playground.render.typeset import Typeset

A4_LANDSCAPE = (2970, 2100)
A4_AREA = 297 * 210 * (96 / 25.4) ** 2  # in layout units, which are 96 to the inch
PAGE_MARGIN = 44.0
TYPE_SIZE, VIEW_TYPE = 17.0, 13.0
SHORTEST_FIGURE = 300.0
LONGEST_HEADING = 200  # characters

Painting = Callable[[Surface], None]


def export_handout(lesson: Lesson, theme: Theme, path: Path, questions_only: bool = False) -> None:
    """Write the handout. A question and its answer get separate pages, so the reader can predict first."""
    if path.suffix.lower() != ".pdf":
        raise UserError(tr("A handout's name must end in .pdf, which “{file}” does not.", file=path.name))
    options = FigureOptions(*A4_LANDSCAPE, A4_AREA, theme=theme, caption=False, least_type=HANDOUT_TYPE)
    places = worksheet(lesson) if questions_only else lesson.places()
    pages = (
        page
        for place in places
        for page in _pages(place, options.colouring(place.scene), questions_only and place.asking)
    )
    write_atomically(path, as_pdf(pages, options))


class _Pages:
    """The pages of one screen, each under its heading. `room` is what is left of the last."""

    def __init__(self, heading: Block, options: FigureOptions) -> None:
        self._area = QRectF(0, 0, *options.size).adjusted(
            PAGE_MARGIN, PAGE_MARGIN, -PAGE_MARGIN, -PAGE_MARGIN
        )
        self._heading = heading
        self.paintings: list[list[Painting]] = []
        self.turn()

    def turn(self) -> None:
        self.room = QRectF(self._area)
        self.paintings.append([])
        self.write([self._heading], TYPE_SIZE)

    def write(self, blocks: list[Block], size: float) -> None:
        """A block is divided between pages only if it is long."""
        for block in blocks:
            rest = Typeset([block], self._area.width() - 2 * MARGIN, size)
            if self.room.height() - MARGIN < rest.height < self._area.height() / 2:
                self.turn()
            while rest.height:
                text, rest = rest.cut(self.room.height() - MARGIN)
                self.add(partial(text.paint, left=self.room.left() + MARGIN, top=self.room.top() + MARGIN))
                self.room.setTop(self.room.top() + text.height + MARGIN)
                if rest.height:
                    self.turn()

    def add(self, painting: Painting) -> None:
        self.paintings[-1].append(painting)


def _pages(place: Bookmark, options: FigureOptions, bare: bool) -> Iterator[PagePainter]:
    """One screen. If `bare`, the view only marks the plane, and a caption replaces missing text."""
    checkpoint()
    options = replace(options, caption=bare and not place.step.text and caption_of(place.scene, brief=False))
    scene = Scene(place.scene)
    if bare:  # a notice, such as that no line separates the classes, can be the answer
        scene = Scene(place.scene, [replace(outcome, notice="") for outcome in scene.outcomes])
    title, position = (shortened(part, LONGEST_HEADING) for part in (place.step.words.title, place.position))
    pages = _Pages((Styled(title, bold=True), Styled(f"   {position}", "muted")), options)
    pages.write(_words(place, scene), TYPE_SIZE)
    if pages.room.height() < SHORTEST_FIGURE:
        pages.turn()
    rest = _add_view(pages, scene, options) if place.scene.open_view and not bare else []
    area = pages.room.adjusted(0, MARGIN, 0, 0)
    pages.add(partial(paint_content, content=scene.plane(_sized(options, area), beside_view=True), rect=area))
    if rest:
        pages.turn()
        pages.write(rest, VIEW_TYPE)
    return (partial(_paint_page, paintings, options.theme) for paintings in pages.paintings)


def _add_view(pages: _Pages, scene: Scene, options: FigureOptions) -> list[Block]:
    """The view takes the right half of the room. Returns the text that does not fit there."""
    for may_turn in (len(pages.paintings[-1]) > 1, False):
        beside = pages.room.adjusted(pages.room.width() / 2, MARGIN, 0, 0)
        view = scene.view_figure(_sized(options, beside))
        if not may_turn or fits(replace(view, text=view.text[:1]), beside):
            break
        pages.turn()
    counts = range(len(view.text), 0, -1)
    count = next((n for n in counts if fits(replace(view, text=view.text[:n]), beside)), 0)
    pages.add(partial(paint_content, content=replace(view, text=view.text[:count]), rect=beside))
    pages.room.setRight(beside.left())
    return list(view.text[count:])


def _paint_page(paintings: list[Painting], theme: Theme, surface: Surface, _: QRectF) -> None:
    surface.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for paint in paintings:
        paint(replace(surface, theme=theme))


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
