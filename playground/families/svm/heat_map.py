"""Cross-validated accuracy over C and γ together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from playground.core.geometry import Box, Point, View
from playground.core.inspector import Inquiry, Inspector
from playground.core.marks import Boxes, Label, Mark
from playground.core.params import Params
from playground.core.sheet import Axis, Change, Chart, Sheet
from playground.core.text import Block, Styled, percent
from playground.families.shared.refits import CrossValidation, Score, for_these_points, gradually
from playground.families.svm.params import GAMMA, PENALTY

MOST_POINTS = 500
COLUMNS, ROWS = 10, 7  # a decade each

Cell = tuple[int, int]  # column, row


@dataclass(frozen=True)
class Lattice:
    """The settings to try. Cell (i, j) is the unit square centred there."""

    penalties: Sequence[float]
    gammas: Sequence[float]  # none for the linear kernel, which leaves one row

    @property
    def rows(self) -> int:
        return max(len(self.gammas), 1)

    def params(self, cell: Cell) -> Params:
        return {"C": self.penalties[cell[0]]} | ({"gamma": self.gammas[cell[1]]} if self.gammas else {})

    def nearest(self, params: Params) -> Cell:
        def index(values: Sequence[float], value: float) -> int:
            return int(np.abs(np.log(values) - np.log(min(value, values[-1]))).argmin())

        return index(self.penalties, params["C"]), index(self.gammas, params["gamma"]) if self.gammas else 0

    def choose(self, at: Point) -> Change | None:
        column, row = round(at[0]), round(at[1])
        inside = 0 <= column < len(self.penalties) and 0 <= row < self.rows
        return Change(params=self.params((column, row))) if inside else None


def sheets(inquiry: Inquiry) -> Iterator[Sheet]:
    fit = inquiry.fit
    folds = CrossValidation(inquiry, MOST_POINTS)
    gammas = for_these_points(GAMMA, fit).sweep(ROWS, len(folds.rows)) if GAMMA.applies(fit.params) else []
    lattice = Lattice(PENALTY.sweep(COLUMNS, len(folds.rows)), gammas)
    # Each row runs through C, so that every fit starts from the last with the same kernel.
    cells = [(column, row) for row in range(lattice.rows) for column in range(COLUMNS)]
    for scores, progress in gradually((folds.score(lattice.params(cell)) for cell in cells), len(cells)):
        done = dict(zip(cells, scores, strict=False))
        accuracies = {cell: score.validation for cell, score in done.items() if score}
        # Among equals, the smallest C and then the smallest γ give the smoothest boundary.
        best = max(sorted(accuracies), key=accuracies.__getitem__, default=None)
        text: list[Block] = [("No cell has been fitted.",)]
        if best:
            setting = Styled(_written(lattice.params(best)), bold=True)
            text = [("Best: ", setting, ", ", Styled(percent(accuracies[best]), "accent", bold=True))]
        text.append((Styled(f"% right in {folds.description}.", "muted"),))
        if not all(score.converged for score in scores if score):
            text.append((Styled("? marks fits that may miss their optimum.", "muted"),))
        if inquiry.roomy:
            text.append((_READING if gammas else "The linear kernel has no γ, so only C matters.",))
        chart = _chart(lattice, done, accuracies, best, fit.params)
        yield Sheet([chart], text, progress=progress)


_READING = (
    "Small values of both underfit and large ones overfit. Good settings often lie along a diagonal, since a "
    "larger C makes up for a smaller γ. Click a cell to set both."
)


def _written(params: Params) -> str:
    return ", ".join(f"{p.label} = {p.show(params[p.name])}" for p in (PENALTY, GAMMA) if p.name in params)


def _power(value: float) -> str:
    exponent = round(np.log10(value))
    raised = str(exponent).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"{value:g}" if -1 <= exponent <= 2 else f"10{raised}"


def _chart(
    lattice: Lattice,
    done: dict[Cell, Score | None],
    accuracies: dict[Cell, float],
    best: Cell | None,
    params: Params,
) -> Chart:
    def squares(cells: Sequence[Cell], half: float = 0.5) -> Floats:
        return np.array([[i - half, i + half, j - half, j + half] for i, j in cells]).reshape(-1, 4)

    values = np.array(list(accuracies.values()))
    lowest, highest = values.min(initial=1.0), values.max(initial=0.0)
    # The cube spends most of the shades on the good cells, which are the ones to tell apart.
    shades = (1 - (highest - values) / max(highest - lowest, 0.05)) ** 3
    marks: list[Mark] = [Boxes(squares(list(accuracies)), "accent", 0.03 + 0.5 * shades, outline="paper")]
    marks += [Label(cell, _caption(score), size=11, bold=cell == best) for cell, score in done.items()]
    now = lattice.nearest(params)
    current = {name: params[name] for name in lattice.params(now)}
    legend = _written(current) if current == lattice.params(now) else f"nearest to {_written(current)}"
    if best:
        marks.append(Boxes(squares([best], 0.42), "second", 0.0, "second", 1.6, legend="best"))
    marks.append(Boxes(squares([now]), outline="text", width=2.0, legend=legend))
    return Chart(
        marks,
        View(Box(-0.55, COLUMNS - 0.45, -0.55, lattice.rows - 0.45), None),
        Axis("C", ticks={column: _power(value) for column, value in enumerate(lattice.penalties)}),
        Axis("γ" if lattice.gammas else "any γ", ticks=dict(enumerate(map(_power, lattice.gammas)))),
        on_press=lattice.choose,
    )


def _caption(score: Score | None) -> str:
    """A whole percentage; only all is 100."""
    if score is None:
        return "–"
    share = score.validation
    return f"{min(round(100 * share), 100 if share == 1 else 99)}{'' if score.converged else '?'}"


HEAT_MAP = Inspector(
    "heatmap", "C × γ", "Cross-validated accuracy for each C and γ. Click to set both.", sheets, slow=True
)
