"""A practice problem as a Lesson: a few questions that the model checks, and then the worked solution."""

import random
import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from playground.core.dataset import Dataset
from playground.core.document import Document
from playground.core.errors import UserError
from playground.core.geometry import AxisLimits, Box
from playground.core.messages import tr
from playground.engine.documents import blank_document, with_dataset
from playground.explain.questions import (
    ClassQuestion,
    NumberQuestion,
    PointsQuestion,
    Question,
    SplitQuestion,
)
from playground.explain.worked.numerals import series
from playground.explain.worked.problems import DRAWS, SIDE, Exercise, exercise
from playground.explain.worked.views import WORKED
from playground.lessons.lesson import Lesson, LessonStep

MODELS = tuple(DRAWS)
GUIDES = frozenset({"grid", "numbers", "legend"})
PICTURE = ("regions", "boundary")


class ProblemCode(NamedTuple):
    model: str
    seed: int

    def __str__(self) -> str:
        return f"{self.model}-{self.seed}"

    @classmethod
    def fresh(cls, model: str) -> "ProblemCode":
        return cls(model, random.randrange(1000, 10_000))

    @classmethod
    def typed(cls, text: str, model: str) -> "ProblemCode":
        """A number alone is a problem for `model`."""
        found = re.fullmatch(
            r"([a-z]*)[\s\-–]*([0-9]{1,9})", unicodedata.normalize("NFKC", text).strip().lower()
        )
        if not found or found[1] not in ("", *MODELS):
            raise UserError(
                tr(
                    "A problem's code is one of {models} and a number of up to nine digits, as in svm-2024.",
                    models=", ".join(MODELS),
                )
            )
        return cls(found[1] or model, int(found[2]))


def practice_lesson(code: ProblemCode) -> Lesson:
    if code.model not in MODELS:
        raise UserError(tr("There are practice problems for the SVM, the tree, the forest and KNN only."))
    problem = exercise(*code)
    document = with_dataset(blank_document(), Dataset.of(problem.points, problem.labels, ("A", "B")))
    scene = replace(
        document.with_model(code.model).with_params(problem.params),
        layers=GUIDES,
        limits=AxisLimits(Box(-0.2, SIDE + 1.2, -0.2, SIDE + 1.2)),
        probe=(float(problem.probe[0]), float(problem.probe[1])),
    )
    solution = LessonStep(
        tr("The worked solution"),
        tr(
            "The whole calculation is on the right. Move a point, and it follows.\n"
            "Anyone who types the code **{code}** gets this same problem.",
            code=code,
        ),
        replace(_showing(scene, *PICTURE, "margins", "support", "splits", "links"), open_view=WORKED.name),
        controls=(),
    )
    questions = (replace(step, locked=True) for step in _QUESTIONS[code.model](problem, scene))
    return Lesson(tr("Problem {code}", code=code), (*questions, solution))


def _showing(scene: Document, *layers: str) -> Document:
    return replace(scene, layers=scene.layers | set(layers))


def _step(
    title: str, text: str, prompt: str, question: Question, answer: str, scene: Document, *layers: str
) -> LessonStep:
    """The text gives way to the answer, which repeats it: the student needs it to check their work."""
    answer = f"{answer}\n{text}"
    return LessonStep(title, text, scene, answer, _showing(scene, *layers), (), prompt, question=question)


def _classify(problem: Exercise, scene: Document, text: str, answer: str, *layers: str) -> LessonStep:
    prompt = tr("Which class does it give the probe at ({x}, {y})?", x=problem.probe[0], y=problem.probe[1])
    return _step(tr("The probe's class"), text, prompt, ClassQuestion(), answer, scene, *PICTURE, *layers)


def _svm(problem: Exercise, scene: Document) -> list[LessonStep]:
    plain = replace(scene, probe=None)
    return [
        _step(
            tr("The support vectors"),
            tr("A linear SVM with a hard margin is trained on these points. Class B is +1 and A is −1."),
            tr("Which points are its support vectors?"),
            PointsQuestion("support_vectors"),
            tr("These {support_vectors} touch the widest street that separates the classes."),
            plain, "support", "margins",
        ),
        _step(
            tr("The margin"),
            tr(r"Each support vector has $y (w \cdot x + b) = 1$, which gives $w$ and $b$."),
            tr(r"How wide is the margin, $2 / \|w\|$? Give two decimal places."),
            NumberQuestion("margin", 0.01),
            tr("$w$ = {w} and $b$ = {b}, so the margin is {margin} wide."),
            _showing(plain, "support"), "margins",
        ),
        _classify(
            problem,
            _showing(scene, "support"),
            tr("The SVM has $w$ = {w} and $b$ = {b}. Class B is +1."),
            tr(r"The sign of $w \cdot x + b$ decides: B where it is positive, and A where it is negative."),
            "margins",
        ),
    ]  # fmt: skip


def _tree(problem: Exercise, scene: Document) -> list[LessonStep]:
    plain = replace(scene, probe=None).with_params({"max_depth": 1})
    if problem.params["criterion"] == "gini":
        setting = tr("A decision tree is grown on these points, with **Gini's index** as its impurity.")
    else:
        setting = tr("A decision tree is grown on these points, with **entropy** (base 2) as its impurity.")
    return [
        _step(
            tr("The root"),
            setting,
            tr("What is the root's impurity? Give three decimal places."),
            NumberQuestion("root_impurity", 0.002),
            tr("The root holds all the points, and its impurity is {root_impurity}."),
            plain,
        ),
        _step(
            tr("The first split"),
            setting,
            tr("Where is its first split?"),
            SplitQuestion(0.0),
            tr("The tree tries a cut halfway across every gap, on both axes, and takes the largest gain."),
            plain,
            "splits",
        ),
        _classify(
            problem,
            scene,
            tr("The tree goes on splitting until every leaf is pure."),
            tr("The probe takes the class of the leaf that it falls in."),
            "splits",
        ),
    ]


def _forest(problem: Exercise, scene: Document) -> list[LessonStep]:
    setting = tr(
        "A forest has three trees. Each makes one split, on either axis, by Gini's index. "
        "A point that is drawn twice counts twice."
    )
    samples = [
        tr("**Tree {number}** draws points {points}.", number=number, points=series(row + 1 for row in rows))
        for number, rows in enumerate(problem.samples, start=1)
    ]
    answer = tr("Each tree votes for the majority on the probe's side of its split, and two votes beat one.")
    return [_classify(problem, scene, "\n".join([setting, *samples]), answer, "members")]


def _knn(problem: Exercise, scene: Document) -> list[LessonStep]:
    x, y = problem.probe
    if problem.params["metric"] == "euclidean":
        setting = tr("KNN uses $k$ = {n_neighbors} and the **Euclidean** distance.")
    else:
        setting = tr("KNN uses $k$ = {n_neighbors} and the **Manhattan** distance.")
    return [
        _step(
            tr("The neighbours"),
            setting,
            tr("Which points are the neighbours of the probe at ({x}, {y})?", x=x, y=y),
            PointsQuestion("neighbours"),
            tr("The outline joins the places that are just as far away as the last neighbour."),
            scene, "links",
        ),
        _classify(problem, _showing(scene, "links"), setting, tr("The majority of its neighbours wins.")),
    ]  # fmt: skip


_QUESTIONS: dict[str, Callable[[Exercise, Document], list[LessonStep]]] = {
    "svm": _svm,
    "tree": _tree,
    "forest": _forest,
    "knn": _knn,
}
