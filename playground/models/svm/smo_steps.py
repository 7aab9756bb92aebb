"""SMO: the pair that it picks, how their α move, and the objective climbing to the optimum."""

import numpy as np

from algorithms.arrays import Floats
from algorithms.control import checkpoint
from algorithms.svm import SVM
from algorithms.textbook import svm
from playground.core.content import Axis, Chart
from playground.core.errors import UserError
from playground.core.geometry import AxisLimits, Box, Grid
from playground.core.marks import Lines, Mark, Points
from playground.core.messages import plural_template, tr
from playground.core.text import Block, Span, number, spans
from playground.explain.steps.recording import Moment, Program, Stop, Variables
from playground.explain.steps.sample import Sample
from playground.explain.steps.walkthrough import StepContent, Walkthrough
from playground.models.svm.step_scores import curves_at, grid_over, grid_points, score_marks

KEPT_PLANES = 3  # an animation draws each frame on three boxes: its draft, its caption and its picture
EVERY_MOVE_UNTIL = 100


def _is_kept(variables: Variables) -> bool:
    """Whether to record this move: the first 100, then 110, 120 … 1,000, 1,100 and so on."""
    move = variables["n_moves"] + 1
    return bool(move % 10 ** max(len(str(move)) - 2, 0) == 0)


def _is_kept_and_unsolved(variables: Variables) -> bool:
    return _is_kept(variables) and not variables["self"].converged_


class SmoSteps(Walkthrough):
    two_classes = True
    program = Program(
        svm,
        Stop("start", "smo", "alpha = np.zeros", "", "alpha"),
        Stop(
            "pair", "smo", "i =", "self.converged_ =", "alpha b i j violation n_moves", _is_kept_and_unsolved
        ),
        Stop("move", "smo", "step =", "alpha[j] -=", "alpha b i j step n_moves", _is_kept),
        Stop("done", "smo", "return", "", "alpha b violation n_moves"),
    )

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        self.model, X, y = svm.SVM(**sample.arguments), sample.X, sample.signs
        self.moments = self.program.record(lambda: self.model.fit(X, y))
        with np.errstate(all="ignore"):
            K = self.model.gram(X, X)
            weights = np.array([moment["alpha"] for moment in self.moments]) * y
            self.objectives = weights @ y - ((weights @ K) * weights).sum(axis=1) / 2
        if not np.isfinite(self.objectives).all():
            raise UserError(tr("These numbers are too large for the textbook code. Try standardising."))
        self.exact = SVM(**sample.arguments).fit(X, y).machines_[0, 1]
        self.optimum = float(self.exact.alpha.sum() - self.exact.norm_squared / 2)
        self.moves = np.array([self._moves_made(moment) for moment in self.moments])
        self._planes: dict[Grid, tuple[Floats, list[Floats]]] = {}

    def step_content(self, index: int, box: Box) -> StepContent:
        moment, sample = self.moments[index], self.sample
        alpha = self.model.alpha_ if moment.kind == "done" else moment["alpha"]
        grid, kernel, exact = self._plane_for(box)
        scores = kernel @ (alpha * sample.signs) + moment.variables.get("b", 0.0)
        if moment.kind == "done" and self.model.converged_ and self.exact.is_constant:
            # A w that is only rounding error has no margin to draw.
            scores = np.full_like(scores, self.exact.bias)
        under = [
            *score_marks(sample, grid, scores, 1.5, tr("boundary so far")),
            Lines(curves_at(grid, scores, -1.0, 1.0), "text", 1.0, dashed=True, opacity=0.6),
            Lines(exact, "best", 2.6, dotted=True, legend=tr("exact solution") if exact else ""),
        ]
        rings = 13 + 7 * np.sqrt(alpha[alpha > 0] / alpha.max())
        over: list[Mark] = [
            Points(sample.points[alpha > 0], "text", rings, "ring", True, 1.1, legend=tr("α > 0"))
        ]
        variables = {}
        if "i" in moment.variables:
            i, j = moment["i"], moment["j"]
            over += sample.pointing_at([i, j])
            variables = {"i": sample.name(i), "j": sample.name(j)}
        variables |= {
            name: number(moment[name]) for name in ("b", "violation", "step") if name in moment.variables
        }
        if "i" in moment.variables:
            variables |= {"alpha[i]": number(alpha[i]), "alpha[j]": number(alpha[j])}
        return StepContent(
            self._sentence(index), variables or {"alpha": "(0, …, 0)"}, under, over, chart=self._chart(index)
        )

    def remarks(self) -> list[Block]:
        template = tr(
            "The objective is Σα − ½‖w‖², and every move raises it. After move {first}, only every tenth is "
            "shown, then every hundredth, and so on. A ring's size shows its point's α."
        )
        return [spans(template, first=EVERY_MOVE_UNTIL)]

    def _moves_made(self, moment: Moment) -> int:
        if moment.kind == "done":
            return int(moment["n_moves"]) + (not self.model.converged_)
        return int(moment.variables.get("n_moves", 0)) + (moment.kind == "move")

    def _plane_for(self, box: Box) -> tuple[Grid, Floats, list[Floats]]:
        """The kernel between the grid and the points, so that a step's picture is one product."""
        grid = grid_over(box)
        if grid not in self._planes:
            rows, cells = [], grid_points(self.sample, grid)
            for spots in np.split(cells, grid.rows):
                checkpoint()
                with np.errstate(all="ignore"):
                    rows.append(self.model.gram(spots, self.model.X))
            exact = curves_at(grid, self.exact.decision_function(cells), 0.0)
            self._planes = dict([*self._planes.items(), (grid, (np.concatenate(rows), exact))][-KEPT_PLANES:])
        return grid, *self._planes[grid]

    def _sentence(self, index: int) -> tuple[Span, ...]:
        moment, sample, moves = self.moments[index], self.sample, int(self.moves[index])
        assert sample.pair
        if moment.kind == "start":
            template = tr(
                "Every α starts at 0, so there is no boundary yet. Class “{plus}” is y = +1, "
                "and “{minus}” is y = −1."
            )
            return spans(
                template, minus=self.class_name(sample.pair[0]), plus=self.class_name(sample.pair[1])
            )
        if moment.kind == "done":
            if self.model.converged_ and self.exact.is_constant:
                template = plural_template(
                    "After {n} move, **this is the optimum**: w = 0, so there is no boundary and no margin.",
                    "After {n} moves, **this is the optimum**: w = 0, so there is no boundary and no margin.",
                    moves,
                )
            elif self.model.converged_:
                template = plural_template(
                    "After {n} move, no pair violates the KKT conditions: **this is the optimum**.",
                    "After {n} moves, no pair violates the KKT conditions: **this is the optimum**.",
                    moves,
                )
            else:
                template = tr(
                    "Plain SMO **gives up after {n} moves**, with a pair still in violation. Lower C, "
                    "or standardise."
                )
            return spans(template, n=moves)
        i, j = moment["i"], moment["j"]
        if moment.kind == "pair":
            template = tr(
                "**Points {i} and {j}** violate the KKT conditions most: of those whose α can move, f − y is "
                "lowest at the first and highest at the second."
            )
            return spans(template, i=sample.number(i), j=sample.number(j))
        template = tr(
            "**Move {n}**: α goes from {old_i} to {new_i} at point {i}, "
            "and from {old_j} to {new_j} at point {j}. Σαy stays 0."
        )
        old, new = self.moments[index - 1]["alpha"], moment["alpha"]
        values = {"old_i": old[i], "new_i": new[i], "old_j": old[j], "new_j": new[j]}
        texts = {name: number(value) for name, value in values.items()}
        return spans(template, n=moves, i=sample.number(i), j=sample.number(j), **texts)

    def _chart(self, index: int) -> Chart:
        """The dual objective against the move, on a log scale since the first few gain nearly all of it."""
        curve = np.column_stack([np.log10(self.moves + 1), self.objectives])
        end, top = max(curve[-1, 0], 0.3), max(self.optimum, self.objectives.max()) or 1.0
        ticks = {
            float(np.log10(moves + 1)): f"{moves:,}" for moves in (0, 1, 10, 100, 1_000, 10_000, 100_000)
        }
        marks: list[Mark] = [
            Lines([np.array([[0, self.optimum], [end, self.optimum]])], "best", 2.2, dotted=True),
            Lines([curve[: index + 1]], "own", 1.8),
            Points(curve[[index]], "own", 7),
        ]
        return Chart(
            marks,
            AxisLimits(Box(-0.02 * end, 1.03 * end, -0.08 * top, 1.12 * top), None),
            Axis(ticks={at: text for at, text in ticks.items() if at <= end}),
            Axis(ticks={0.0: "0", self.optimum: number(self.optimum)}),
            tr("Objective by move"),
            tr("{now} of {optimum}", now=number(self.objectives[index], 5), optimum=number(self.optimum, 5)),
        )
