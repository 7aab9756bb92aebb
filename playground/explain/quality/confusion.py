"""The confusion matrix, whose cells highlight their points."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Ints
from algorithms.scores import confusion_matrix
from playground.core.content import Axis, Change, Chart, ViewContent
from playground.core.evaluation import Evaluation
from playground.core.fit import Fit
from playground.core.geometry import AxisLimits, Box, Point
from playground.core.marks import Boxes, Label, Mark, Points
from playground.core.messages import tr
from playground.core.text import Block, Styled, Table, percent, spans
from playground.core.uncertainty import likely_range
from playground.core.view import ViewContext
from playground.explain.names import short_names
from playground.explain.quality.held_out import points_control

TITLES = {
    "unseen": tr("Unseen points by class"),
    "test": tr("Test points by class"),
    "training": tr("Training points by class"),
}
MOST_LIT = 800  # unseen points drawn for a cell
AROUND = (110.0, 120.0)  # pixels of the panel that the axes and the text take, roughly
LETTER = 6.8  # the width of a digit or an average letter, in pixels
LINE = 13.0

Cell = tuple[int, int]  # the class ids of the true class and the predicted one


@dataclass(frozen=True)
class Matrix:
    """Each cell is a unit square, and the first row is at the top."""

    class_ids: list[int]
    counts: Ints  # (true, predicted)
    kept: Cell | None
    kind: str  # of the points counted

    def cell_at(self, at: Point) -> Cell | None:
        row, column = math.floor(-at[1]), math.floor(at[0])
        inside = 0 <= row < len(self.class_ids) and 0 <= column < len(self.class_ids)
        return (self.class_ids[row], self.class_ids[column]) if inside else None

    def place(self, cell: Cell) -> tuple[int, int]:
        return self.class_ids.index(cell[0]), self.class_ids.index(cell[1])

    def keep(self, at: Point) -> Change:
        cell = self.cell_at(at)
        option = None if cell is None or cell == self.kept else (float(cell[0]), float(cell[1]))
        return Change({"cell": option, "points": self.kind})


def contents(context: ViewContext) -> Iterator[ViewContent]:
    fit = context.fit
    control = points_control(fit)
    kind = context.setting(control)
    evaluation = Evaluation.of(fit, kind)
    points, truth, predicted = evaluation.points, evaluation.truth, evaluation.predicted
    class_ids = np.union1d(fit.dataset.labels, truth).tolist()
    option = context.numbers("cell", 2)
    kept = (
        (int(option[0]), int(option[1]))
        if option and all(class_id in class_ids for class_id in option)
        else None
    )
    matrix = Matrix(class_ids, confusion_matrix(truth, predicted, np.array(class_ids)), kept, kind)
    lit = (context.pointer and matrix.cell_at(context.pointer[1])) or kept

    plane: list[Mark] = []
    if lit:
        members, legend = points[(truth == lit[0]) & (predicted == lit[1])], tr("in the chosen cell")
        size = 8 if len(fit.dataset) >= 1_000 else 14 if len(members) > 25 else 19
        plane.append(
            Points(members[:MOST_LIT], "own", 4, "circle", opacity=0.7, legend=legend)
            if kind == "unseen"
            else Points(members, "own", size, "circle", True, size / 9, legend=legend)
        )
    yield ViewContent(
        [_chart(context, matrix, lit)],
        [_answer(fit, matrix)],
        details=_details(fit, matrix),
        plane=plane,
        controls=[(control, kind)] if len(control.options) > 1 else [],
    )


def _answer(fit: Fit, matrix: Matrix) -> Block:
    """The sentence under the chart. It describes the whole matrix, so the pointer does not change it."""
    mistakes = matrix.counts - np.diag(matrix.counts.diagonal())
    if not mistakes.any():
        return (tr("It makes no mistake on these points."),)
    row, column = (matrix.class_ids[index] for index in np.unravel_index(mistakes.argmax(), mistakes.shape))
    names = short_names(fit.dataset.classes, 24)
    return spans(
        tr("It gets {score} right. Its most common mistake is to predict {predicted} for {true}.")
        if (mistakes == mistakes.max()).sum() == 1
        else tr(
            "It gets {score} right. One of its most common mistakes is to predict {predicted} for {true}."
        ),
        score=Styled(
            percent(matrix.counts.trace() / matrix.counts.sum()),
            "training" if matrix.kind == "training" else "unseen",
            bold=True,
        ),
        true=Styled(names[row], row, bold=True),
        predicted=Styled(names[column], column, bold=True),
    )


def _details(fit: Fit, matrix: Matrix) -> list[Block]:
    right, total = int(matrix.counts.trace()), int(matrix.counts.sum())
    template = tr("The diagonal holds the right answers: {right} ÷ {total} = {score}.")
    details: list[Block] = [spans(template, right=right, total=total, score=percent(right / total))]
    if matrix.kind == "test":
        low, high = map(percent, likely_range(right / total, total))
        details.append(
            spans(tr("At 95% confidence, the true accuracy is from {low} to {high}."), low=low, high=high)
        )
    names = short_names(fit.dataset.classes, 16)
    rows = [[names[class_id], _share(matrix, (class_id, class_id))] for class_id in matrix.class_ids]
    return [*details, Table([tr("class"), tr("recognised")], rows)]


def _share(matrix: Matrix, cell: Cell) -> str:
    """A cell's count as a share of its true class."""
    row, column = matrix.place(cell)
    count, members = int(matrix.counts[row, column]), int(matrix.counts[row].sum())
    if members == 0:
        return "–"
    return tr("{count:,} of {total:,} ({share})", count=count, total=members, share=percent(count / members))


def _chart(context: ViewContext, matrix: Matrix, lit: Cell | None) -> Chart:
    counts, size = matrix.counts, len(matrix.class_ids)
    width, height = (max(side - used, 50) / size for side, used in zip(context.size, AROUND, strict=True))
    numbered = height >= LINE and width >= LETTER * len(f"{counts.max():,}") + 2
    row, column = np.indices(counts.shape).reshape(2, -1)
    edges = np.column_stack([column, column + 1, -row - 1, -row]).astype(float)
    filled = counts.ravel() > 0
    # The root makes a rare mistake visible. Cells that show numbers are paler, to keep them legible.
    depth = np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)).ravel()
    opacity = 0.06 + 0.44 * depth if numbered else 0.15 + 0.85 * depth
    marks: list[Mark] = [Boxes(edges, outline="faint", width=0.6 if numbered else 0.3)]
    for ink, chosen in (("muted", filled & (row == column)), ("danger", filled & (row != column))):
        marks.append(Boxes(edges[chosen], ink, opacity[chosen]))
    if numbered:
        type_size = float(np.clip(min(height / 3, width / 4), 11, 18))
        marks += [
            Label((j + 0.5, -i - 0.5), f"{count:,}", "text" if count else "muted", type_size)
            for (i, j), count in np.ndenumerate(counts)
            if count or size <= 6
        ]
    for cell in {matrix.kept, lit}:
        if cell:
            i, j = matrix.place(cell)
            marks.append(
                Boxes(edges[[i * size + j]], outline="own", width=2.6 if cell == matrix.kept else 1.4)
            )
    names = {class_id: context.fit.dataset.classes[class_id] for class_id in matrix.class_ids}
    across = _ticks(names, width, 1, max(int(width / LETTER), 5))
    down = _ticks(names, height, -1, 9 if context.size[0] < 450 else 14)
    return Chart(
        marks,
        AxisLimits(Box(0, size, -size, 0).scaled(1.008, 1.012), None),
        Axis(tr("predicted class"), ticks=across),
        Axis(tr("true class"), ticks=down),
        title=TITLES[matrix.kind],
        note=_share(matrix, lit) if lit else "",
        advice=tr("Point at a cell"),
        on_press=matrix.keep,
    )


def _ticks(names: Mapping[int, str], pixels: float, direction: int, letters: int) -> dict[float, str]:
    """Names for every cell of this size, or for every second, third and so on where they would collide."""
    short = list(short_names(names, letters).values())
    needed = LETTER * max(map(len, short)) if direction > 0 else LINE
    stride = math.ceil(needed / pixels)
    return {direction * (index + 0.5): short[index] for index in range(0, len(short), stride)}
