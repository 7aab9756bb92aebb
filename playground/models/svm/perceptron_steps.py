"""The perceptron step by step: each mistake and its update."""

from dataclasses import replace

import numpy as np

from algorithms.textbook import perceptron
from playground.core.content import Change
from playground.core.geometry import Box
from playground.core.marks import Lines, Mark, Points
from playground.core.messages import plural_template, tr
from playground.core.text import Block, Span, number, spans
from playground.explain.steps.recording import Moment, Program, Stop
from playground.explain.steps.sample import Sample
from playground.explain.steps.walkthrough import StepContent, Walkthrough, vector
from playground.models.svm.step_scores import curves_at, grid_over, grid_points, score_marks

VISITS = 1_500  # the most point visits in a run, which limits the number of epochs
FEWEST_EPOCHS = 10  # allowed however many points there are
STEPS_AHEAD = 20  # zooming out also makes room for the lines of this many later steps


class PerceptronSteps(Walkthrough):
    two_classes = True
    is_the_model = False
    plane_title = tr("Perceptron (the settings and scores are the SVM's)")
    program = Program(
        perceptron,
        Stop("start", "learn", "w = np.zeros", "b = 0", "w b"),
        Stop("mistake", "learn", "score =", "if is_mistake", "w b epoch i score", lambda v: v["is_mistake"]),
        Stop("nudge", "learn", "w = w +", "n_mistakes +=", "w b epoch i score"),
        Stop("epoch", "learn", "self.converged_ =", "", "w b epoch n_mistakes", lambda v: v["n_mistakes"]),
        Stop("done", "learn", "return w", "", "w b epoch n_mistakes"),
    )

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        self.model = perceptron.Perceptron(max(VISITS // len(sample.rows), FEWEST_EPOCHS), random_state=None)
        self.moments = self.program.record(lambda: self.model.fit(sample.X, sample.signs))

    def step_content(self, index: int, box: Box) -> StepContent:
        moment, sample, grid = self.moments[index], self.sample, grid_over(box)
        plane = grid_points(sample, grid)
        scores = plane @ moment["w"] + moment["b"]
        under = score_marks(sample, grid, scores, np.abs(scores).max() / 2, tr("perceptron"))
        over: list[Mark] = []
        variables = {"w": vector(moment["w"]), "b": number(moment["b"])}
        variables |= {name: str(moment[name]) for name in ("epoch", "n_mistakes") if name in moment.variables}
        if "i" in moment.variables:
            i = moment["i"]
            variables |= {"i": sample.name(i), "y[i]": _signed(sample.signs[i])}
            over = sample.pointing_at([i])
        if moment.kind == "mistake":
            over.append(
                Points(sample.points[[moment["i"]]], "danger", 13, "cross", width=1.8, legend=tr("mistake"))
            )
        if moment.kind == "nudge":
            before = self.moments[index - 1]
            old = curves_at(grid, plane @ before["w"] + before["b"], 0.0)
            under.append(Lines(old, "muted", 1.5, dashed=True, legend=tr("before the nudge")))
        content = StepContent(self._sentence(moment), variables, under, over)
        if not moment["w"].any():
            return replace(content, aside=tr("With w = 0 there is no line.")) if moment["b"] else content
        if scores.min() < 0 < scores.max():
            return content
        offer = tr("Zoom out to the line"), Change(box=self._box_of_lines(index))
        return replace(
            content, aside=tr("The line lies outside the part of the plane that shows."), offer=offer
        )

    def _box_of_lines(self, index: int) -> Box:
        """A box round the points and a part of the lines of this step and the next few."""
        sample, centre = self.sample, self.sample.X.mean(axis=0)
        lines = [(m["w"], m["b"]) for m in self.moments[index : index + STEPS_AHEAD] if m["w"].any()]
        nearest = np.array([centre - w * (w @ centre + b) / (w @ w) for w, b in lines])
        places = nearest * sample.fit.scaler.scale + sample.fit.scaler.mean
        return Box.around(np.vstack([sample.points, places])).scaled(1.2, 1.2)

    def remarks(self) -> list[Block]:
        template = tr(
            "This perceptron starts from w = 0 and takes the points in order, for at most {epochs} epochs. "
            "It ignores the SVM's settings, and its line is not the SVM's."
        )
        return [spans(template, epochs=self.model.max_iter)]

    def _sentence(self, moment: Moment) -> tuple[Span, ...]:
        sample = self.sample
        assert sample.pair
        if moment.kind == "start":
            template = tr(
                "Start with no line: w = 0 and b = 0. Class “{plus}” is y = +1, and “{minus}” is y = −1."
            )
            return spans(
                template, minus=self.class_name(sample.pair[0]), plus=self.class_name(sample.pair[1])
            )
        if moment.kind == "mistake":
            template = tr(
                "**Point {point} is a mistake**: its y is {y} and its score is {score}, so y·score ≤ 0."
            )
            i = moment["i"]
            return spans(
                template, point=sample.number(i), y=_signed(sample.signs[i]), score=number(moment["score"])
            )
        if moment.kind == "nudge":
            i = moment["i"]
            template = (
                tr("**Nudge**: add point {point}, {x}, to w and 1 to b. Its score rises from {old} to {new}.")
                if sample.signs[i] > 0
                else tr(
                    "**Nudge**: take point {point}, {x}, from w and 1 from b. "
                    "Its score falls from {old} to {new}."
                )
            )
            old, new = number(moment["score"]), number(moment["w"] @ sample.X[i] + moment["b"])
            return spans(template, point=sample.number(i), x=vector(sample.X[i]), old=old, new=new)
        if moment.kind == "epoch":
            template = plural_template(
                "Epoch {epoch} made **{n} mistake**, so the line is not settled.",
                "Epoch {epoch} made **{n} mistakes**, so the line is not settled.",
                moment["n_mistakes"],
            )
        elif self.model.converged_:
            template = tr(
                "Epoch {epoch} made no mistake: **this line separates the classes**. "
                "The perceptron takes any that does."
            )
        else:
            template = tr(
                "**Stopped after {epoch} epochs**, still making mistakes. "
                "If no line separates the classes, they never end."
            )
        return spans(template, epoch=moment["epoch"], n=moment["n_mistakes"])


def _signed(sign: int) -> str:
    return "+1" if sign > 0 else "−1"
