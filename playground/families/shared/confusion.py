"""The confusion matrix, whose cells highlight their points."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Ints
from algorithms.scores import confusion_matrix
from playground.core.geometry import Box, Point, View
from playground.core.inspector import Inquiry, Inspector
from playground.core.marks import Boxes, Label, Mark, Points
from playground.core.params import Choice
from playground.core.sheet import Axis, Change, Chart, Sheet
from playground.core.text import Advice, Block, Styled, counted, percent
from playground.families.shared.names import short_names

POINTS = Choice(
    "points", "Points", "Which points to count. Test points give the fairer picture.", "training",
    options={"training": "Training", "test": "Test"},
)  # fmt: skip
AROUND = (110.0, 100.0)  # pixels of the sheet that the axes and the text take, roughly
LETTER = 6.8  # the width of a digit or an average letter, in pixels
LINE = 13.0

Cell = tuple[int, int]  # the slots of the true class and the predicted one


@dataclass(frozen=True)
class Matrix:
    """Each cell is a unit square, and the first row is at the top."""

    slots: list[int]
    counts: Ints  # (true, predicted)
    kept: Cell | None

    def cell_at(self, at: Point) -> Cell | None:
        row, column = math.floor(-at[1]), math.floor(at[0])
        inside = 0 <= row < len(self.slots) and 0 <= column < len(self.slots)
        return (self.slots[row], self.slots[column]) if inside else None

    def place(self, cell: Cell) -> tuple[int, int]:
        return self.slots.index(cell[0]), self.slots.index(cell[1])

    def keep(self, at: Point) -> Change:
        cell = self.cell_at(at)
        return Change(
            {"cell": None if cell is None or cell == self.kept else (float(cell[0]), float(cell[1]))}
        )


def sheets(inquiry: Inquiry) -> Iterator[Sheet]:
    fit, kind = inquiry.fit, inquiry.setting(POINTS)
    dataset, controls = fit.dataset, [(POINTS, kind)]
    rows = np.flatnonzero(dataset.is_test) if kind == "test" else fit.rows
    if len(rows) == 0:
        advice = (
            "There are no test points. Raise “Test points” in the Data panel, or count the training ones."
        )
        yield Sheet(text=[(Styled(advice, "muted"),)], controls=controls)
        return
    truth, predicted = dataset.labels[rows], fit.predictions[rows]
    slots = sorted(slot for slot, size in dataset.class_sizes.items() if size)
    knob = inquiry.numbers("cell", 2)
    kept = (int(knob[0]), int(knob[1])) if knob and all(slot in slots for slot in knob) else None
    matrix = Matrix(slots, confusion_matrix(truth, predicted, np.array(slots)), kept)
    lit = (inquiry.pointer and matrix.cell_at(inquiry.pointer[1])) or kept

    right = int(matrix.counts.trace())
    total = counted(len(rows), f"{kind} point")
    text: list[Block] = [(Styled(percent(right / len(rows)), bold=True), f" right: {right:,} of {total}")]
    plane: list[Mark] = []
    if lit:
        members = dataset.points[rows[(truth == lit[0]) & (predicted == lit[1])]]
        size = 8 if len(dataset) >= 1_000 else 14 if len(members) > 25 else 19
        plane.append(Points(members, "second", size, "circle", True, size / 9, legend="in the chosen cell"))
        text.append(_reading(inquiry, matrix, lit))
    else:
        text.append((Advice("Hover over a cell to find its points; click to keep."),))
    yield Sheet([_chart(inquiry, matrix, lit)], text, plane=plane, controls=controls)


def _reading(inquiry: Inquiry, matrix: Matrix, cell: Cell) -> Block:
    row, column = matrix.place(cell)
    count, members = int(matrix.counts[row, column]), int(matrix.counts[row].sum())
    share = f"{count:,} of {members:,}" + (f" ({percent(count / members)})" if members else "")
    length = int((inquiry.size[0] / LETTER - len(share) - 12) / 2)  # so that it stays one line
    names = short_names(inquiry.fit.dataset.classes, max(length, 4))
    true, predicted = (Styled(names[slot], slot, bold=True) for slot in cell)
    return (
        (true, f" recognised: {share}") if row == column else (true, " taken for ", predicted, f": {share}")
    )


def _chart(inquiry: Inquiry, matrix: Matrix, lit: Cell | None) -> Chart:
    counts, size = matrix.counts, len(matrix.slots)
    width, height = (max(side - used, 50) / size for side, used in zip(inquiry.size, AROUND, strict=True))
    numbered = height >= LINE and width >= LETTER * len(str(counts.max())) + 2
    row, column = np.indices(counts.shape).reshape(2, -1)
    edges = np.column_stack([column, column + 1, -row - 1, -row]).astype(float)
    filled = counts.ravel() > 0
    # The root lifts a rare mistake out of the paper; numbers need a paler ground than bare cells do.
    depth = np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)).ravel()
    opacity = 0.06 + 0.44 * depth if numbered else 0.15 + 0.85 * depth
    marks: list[Mark] = [Boxes(edges, outline="faint", width=0.6 if numbered else 0.3)]
    for ink, chosen in (("accent", filled & (row == column)), ("danger", filled & (row != column))):
        marks.append(Boxes(edges[chosen], ink, opacity[chosen]))
    if numbered:
        type_size = float(np.clip(min(height / 3, width / 4), 11, 18))
        marks += [
            Label((j + 0.5, -i - 0.5), str(count), "text" if count else "muted", type_size)
            for (i, j), count in np.ndenumerate(counts)
            if count or size <= 6
        ]
    for cell in {matrix.kept, lit}:
        if cell:
            i, j = matrix.place(cell)
            marks.append(
                Boxes(edges[[i * size + j]], outline="second", width=2.6 if cell == matrix.kept else 1.4)
            )
    names = {slot: inquiry.fit.dataset.classes[slot] for slot in matrix.slots}
    across = _ticks(names, width, 1, max(int(width / LETTER), 5))
    down = _ticks(names, height, -1, 9 if inquiry.size[0] < 450 else 14)
    return Chart(
        marks,
        View(Box(0, size, -size, 0).scaled(1.008, 1.012), None),
        Axis("predicted class", ticks=across),
        Axis("true class", ticks=down),
        on_press=matrix.keep,
    )


def _ticks(names: Mapping[int, str], pixels: float, direction: int, letters: int) -> dict[float, str]:
    """Names for every cell of this size, or for every second, third and so on where they would collide."""
    short = list(short_names(names, letters).values())
    needed = LETTER * max(map(len, short)) if direction > 0 else LINE
    stride = math.ceil(needed / pixels)
    return {direction * (index + 0.5): short[index] for index in range(0, len(short), stride)}


CONFUSION = Inspector(
    "confusion",
    "Matrix",
    "The confusion matrix: which classes are taken for which. A cell highlights its points.",
    sheets,
    follows_pointer=True,
)
