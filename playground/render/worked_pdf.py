"""A worked example on A4: the question, and then the solution on pages of its own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from algorithms.control import checkpoint
from playground.core.content import ViewContent
from playground.core.document import Document
from playground.core.errors import UserError
from playground.core.features import features_used
from playground.core.geometry import AxisLimits, Box
from playground.core.marks import Label, Mark
from playground.core.messages import tr
from playground.core.text import Block, Table, shortened, spans
from playground.core.writing import write_atomically
from playground.engine.fitting import Outcome
from playground.explain.worked.paper import Paper, Part, part_label, strong, within
from playground.explain.worked.views import worked_paper
from playground.lessons.sheets import QuestionSheet
from playground.render.export import as_pdf
from playground.render.options import HANDOUT_TYPE, FigureOptions
from playground.render.scene import Scene, paint_content
from playground.render.surface import Surface, text_width
from playground.render.theme import Theme
from playground.render.typeset import Typeset

PAGE = QRectF(0, 0, 210 * 96 / 25.4, 297 * 96 / 25.4)  # in layout units, which are 96 to the inch
BODY = PAGE.adjusted(72, 64, -72, -76)
DENSITY = 2100 / PAGE.width()
TYPE_SIZE, HEADING_SIZE, TITLE_SIZE, FOOT_SIZE = 13.0, 14.5, 21.0, HANDOUT_TYPE
INDENT, GAP = 28.0, 7.0
FIGURE = (440.0, 340.0)  # width, height
ANSWER_ROOM = 44.0  # under each question of a sheet
SHORT_TABLE = 9  # a table with this many rows or fewer is never split across pages
QUESTION_LAYERS = frozenset({"numbers", "grid"})
SOLUTION_LAYERS = QUESTION_LAYERS | {"regions", "boundary", "margins", "support", "splits", "links"}

Painting = Callable[[Surface], None]


def require_pdf(path: Path) -> None:
    if path.suffix.lower() != ".pdf":
        raise UserError(
            tr(
                "A solution's or a sheet's name must end in .pdf, which “{file}” does not.",
                file=path.name,
            )
        )


def sheets_pdf(sheets: Sequence[QuestionSheet], theme: Theme, title: str = "") -> bytes:
    """A page for each sheet."""
    painters, title = [], title or sheets[0].paper.title
    for number, sheet in enumerate(sheets, 1):
        plane = _PlanePictures(sheet.document, sheet.outcome, replace(sheet.paper, title=title), theme)
        painters += [
            partial(_paint_page, page, title, number, len(sheets))
            for page in _question(plane, sheet.student, ANSWER_ROOM)
        ]
    return as_pdf(painters, replace(_options(PAGE, theme), title=title))


def export_worked(
    document: Document,
    outcome: Outcome,
    theme: Theme,
    path: Path,
    questions_only: bool = False,
    title: str = "",
) -> None:
    require_pdf(path)
    if outcome.fit is None:
        raise UserError(outcome.notice)
    row, probe = document.selected_row, document.probe
    if row is not None:
        probe = (float(document.dataset.points[row, 0]), float(document.dataset.points[row, 1]))
    paper = worked_paper(outcome.fit, probe, document.pair)
    features = features_used(document.dataset)
    used = [(tr("The model is fitted on {features}.", features=features),)] if features else []
    paper = replace(paper, title=title or paper.title, setting=[*paper.setting, *used])
    theme = theme.colouring(document.dataset)
    plane = _PlanePictures(document, outcome, paper, theme)
    pages = _question(plane, "", 0.0)
    if not questions_only:
        pages += _solution(paper, plane)
    painters = [partial(_paint_page, page, paper.title, n, len(pages)) for n, page in enumerate(pages, 1)]
    write_atomically(path, as_pdf(painters, replace(_options(PAGE, theme), title=paper.title)))


def _options(rect: QRectF, theme: Theme) -> FigureOptions:
    width, height = round(rect.width() * DENSITY), round(rect.height() * DENSITY)
    return FigureOptions(
        width, height, rect.width() * rect.height(), theme=theme, caption=False, least_type=HANDOUT_TYPE
    )


@dataclass(frozen=True, eq=False)
class _PlanePictures:
    document: Document
    outcome: Outcome
    paper: Paper
    theme: Theme

    def paint(self, rect: QRectF, marks: Sequence[Mark] | None, surface: Surface) -> None:
        """Paint the plane. With `marks` None it is the question's picture, which does not show the model."""
        document, probe, solved = self.document, self.paper.probe, marks is not None
        shown = np.vstack([document.dataset.points, *([probe] if probe else [])])
        limits = AxisLimits(
            Box.around(shown, 0.2), AxisLimits.fitting(shown, document.standardize).aspect, True
        )
        if bands := document.dataset.bands:  # with room for the numbers in the last cells
            limits = AxisLimits(limits.with_bands(bands).box.scaled(1.25, 1.0), None, True)
        document = replace(
            document.with_panes((document.pane,)), limits=limits, probe=probe, pinned=None, open_view=None,
            notes=(),
            layers=SOLUTION_LAYERS if solved else QUESTION_LAYERS, selection=frozenset(),
        )  # fmt: skip
        outcome = replace(self.outcome, notice="") if solved else Outcome(self.outcome.spec)
        content = Scene(document, [outcome]).plane(_options(rect, self.theme))
        charts = [
            replace(chart, marks=sorted([*chart.marks, *(marks or ())], key=_is_label))
            for chart in content.charts
        ]
        paint_content(
            surface, replace(content, charts=charts, legend=[*content.legend, *(marks or ())]), rect
        )


def _is_label(mark: Mark) -> bool:
    return isinstance(mark, Label)


@dataclass
class _Galley:
    """Stacks blocks vertically, and starts a new page where the next does not fit."""

    area: QRectF
    size: float = TYPE_SIZE
    pages: list[list[Painting]] = field(default_factory=lambda: [[]])
    used: float = 0.0

    @property
    def room(self) -> float:
        return self.area.height() - self.used

    def need(self, height: float) -> None:
        if height > self.room and self.pages[-1]:
            self.pages.append([])
            self.used = 0.0

    def reserve(self, height: float, width: float | None = None) -> QRectF:
        self.need(height)
        width = width or self.area.width()
        rect = QRectF(self.area.center().x() - width / 2, self.area.top() + self.used, width, height)
        self.used += height + GAP
        return rect

    def put(self, text: Typeset, left: float, top: float) -> None:
        self.pages[-1].append(lambda surface: text.paint(surface, left, top))

    def write(self, blocks: Sequence[Block], indent: float = 0.0, size: float | None = None) -> None:
        size = size or self.size
        for block in within(blocks, self.area.width() - 2 * INDENT, size):
            if isinstance(block, Table):
                self._write_table(block, indent)
            else:
                text = Typeset([block], self.area.width() - indent, size)
                self.put(text, self.area.left() + indent, self.reserve(text.height).top())

    def item(self, label: str, block: Block, size: float | None = None) -> None:
        """A paragraph with its label hanging at the left."""
        size = size or self.size
        self.need(Typeset([block], self.area.width() - INDENT, size).height)
        self.put(Typeset([(strong(label),)], 2 * INDENT, size), self.area.left(), self.area.top() + self.used)
        self.write([block], INDENT, size)

    def title(self, text: str) -> None:
        self.write([(strong(text),)], size=TITLE_SIZE)
        rule = self.reserve(2.0)
        self.pages[-1].append(partial(_paint_rule, QLineF(rule.topLeft(), rule.topRight())))

    def _write_table(self, table: Table, indent: float) -> None:
        def first(count: int) -> Typeset:
            return Typeset([Table(table.header, rows[:count])], self.area.width() - 2 * INDENT, self.size)

        rows = list(table.rows)
        while rows:
            count = len(rows)
            self.need(first(count if count <= SHORT_TABLE else SHORT_TABLE // 2).height + GAP)
            while (text := first(count)).height + GAP > self.room:
                count = min(count - 1, len(rows) - 2)
            self.put(text, self.area.left() + indent + INDENT / 2, self.reserve(text.height + GAP).top() + 2)
            rows = rows[count:]


def _paint_rule(line: QLineF, surface: Surface) -> None:
    surface.painter.setPen(surface.pen("text", 1.0))
    surface.painter.drawLine(line)


def _question(plane: _PlanePictures, student: str, answer_room: float) -> list[list[Painting]]:
    """On one page if smaller type and less room for answers allow it, and otherwise on more."""
    for size, share in ((TYPE_SIZE, 1.0), (12.0, 0.7), (HANDOUT_TYPE, 0.4), (HANDOUT_TYPE, 0.0)):
        if len(pages := _set_question(plane, student, share * answer_room, size).pages) == 1:
            return pages
    return _set_question(plane, student, answer_room, TYPE_SIZE).pages


def _set_question(plane: _PlanePictures, student: str, answer_room: float, size: float) -> _Galley:
    paper, galley, width = plane.paper, _Galley(BODY, size), BODY.width()
    galley.title(paper.title)
    galley.used += GAP
    line = tr("Student: **{student}**") if student else tr("Name: {student}")
    galley.write([spans(line, student=student or "_" * 36)])
    galley.used += GAP
    galley.write(paper.setting)
    table = Typeset([paper.points], width * 0.38, size)
    if len(list(within([paper.points], width * 0.38, size))) == 1:
        band = galley.reserve(max(table.height + 2 * GAP, FIGURE[1]) + GAP)
        galley.put(table, band.left(), band.top() + 2 * GAP)
        band.setLeft(band.left() + width * 0.41)
    else:
        galley.write([paper.points])
        band = galley.reserve(FIGURE[1], FIGURE[0])
    galley.pages[-1].append(partial(plane.paint, band.adjusted(0, GAP, 0, 0), None))
    galley.write(paper.givens)
    galley.reserve(0)
    for index, part in enumerate(paper.parts):
        galley.item(part_label(index), part.task)
        galley.used += answer_room
    return galley


def _solution(paper: Paper, plane: _PlanePictures) -> list[list[Painting]]:
    galley = _Galley(BODY)
    galley.title(tr("Solution"))
    galley.write([paper.answer])
    for index, part in enumerate(paper.parts):
        galley.used += 1.5 * GAP
        _write_part(galley, index, part, plane)
    return galley.pages


def _write_part(galley: _Galley, index: int, part: Part, plane: _PlanePictures) -> None:
    galley.need(9 * TYPE_SIZE + (part.diagram.least_height if part.diagram and len(part.working) == 1 else 0))
    galley.item(part_label(index), (strong(part.heading),), HEADING_SIZE)
    galley.write(part.working, INDENT)
    if part.diagram:
        rect = galley.reserve(max(part.diagram.least_height, 130) + 20, BODY.width() - 2 * INDENT)
        galley.pages[-1].append(partial(paint_content, content=ViewContent([part.diagram]), rect=rect))
    if part.plane is not None:
        height = galley.room if 0.75 * FIGURE[1] < galley.room < FIGURE[1] else FIGURE[1]
        rect = galley.reserve(height, FIGURE[0])
        galley.pages[-1].append(partial(plane.paint, rect, part.plane))


def _paint_page(
    paintings: Sequence[Painting], title: str, number: int, count: int, surface: Surface, _: QRectF
) -> None:
    checkpoint(number / count)
    surface.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for paint in paintings:
        paint(surface)
    if count > 1:
        folio, baseline = f"{number} / {count}", BODY.bottom() + 36
        surface.write(BODY.left(), baseline, shortened(title, 50), FOOT_SIZE, "muted")
        surface.write(BODY.right() - text_width(folio, FOOT_SIZE), baseline, folio, FOOT_SIZE, "muted")
