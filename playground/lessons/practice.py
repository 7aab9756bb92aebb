"""A practice problem as a Lesson: a few questions that the model checks, and then the worked solution."""

import random
import re
import unicodedata
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from playground.core.dataset import Dataset
from playground.core.document import Document
from playground.core.errors import UserError
from playground.core.features import from_features
from playground.core.geometry import AxisLimits, Box
from playground.core.messages import tr
from playground.core.projection import ColumnPair
from playground.engine.documents import blank_document, with_dataset
from playground.explain.worked.problems import PICTURE, SIDE, Task
from playground.explain.worked.views import WORKED, worked_view
from playground.lessons.lesson import Lesson, LessonStep
from playground.models import ADAPTERS, BUILT_IN

_FIRSTS = {name: view.practice for name in BUILT_IN if (view := worked_view(ADAPTERS[name]))}
PRACTICES = _FIRSTS | {kind: own for first in _FIRSTS.values() for kind, own in first.others.items()}
MODEL_OF = {kind: name for name, first in _FIRSTS.items() for kind in (name, *first.others)}
MODELS = tuple(PRACTICES)  # as codes name them
GUIDES = frozenset({"grid", "numbers", "legend"})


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
        """Parse a typed problem code. A bare number is a problem for `model`."""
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
        raise UserError(tr("There are practice problems for the built-in models only."))
    practice = PRACTICES[code.model]
    problem = practice.exercise(str(code))
    dataset, probe = Dataset.of(problem.points, problem.labels, ("A", "B")), np.array(problem.probe, float)
    if practice.axes:
        words = dict(enumerate(practice.axes.values()))
        dataset = from_features(
            dataset.points, dataset.labels, "AB", [*practice.axes], ColumnPair(0, 1), words
        )
        probe[0] -= 0.3  # beside its cell's stack, whose numbers are above it and counts below
    document = with_dataset(blank_document(), dataset)
    scene = replace(
        document.with_model(MODEL_OF[code.model]).with_params(problem.params),
        layers=GUIDES,
        limits=AxisLimits(Box(-0.2, SIDE + 1.2, -0.2, SIDE + 1.2)).with_bands(dataset.bands),
        probe=(float(probe[0]), float(probe[1])),
    )
    solution = LessonStep(
        tr("The worked solution"),
        tr(
            "The whole calculation is on the right. Move a point, and it follows.\n"
            "Anyone who types the code **{code}** gets this same problem.",
            code=code,
        ),
        replace(_showing(scene, *PICTURE, *practice.solution_layers), open_view=WORKED),
        controls=(),
    )
    questions = (_step(task, scene) for task in practice.tasks(problem))
    return Lesson(
        tr("Problem {code}", code=code), (*questions, solution), practice=code.model, code=str(code)
    )


def _showing(scene: Document, *layers: str) -> Document:
    return replace(scene, layers=scene.layers | set(layers))


def _step(task: Task, scene: Document) -> LessonStep:
    scene = _showing(scene if task.probe else replace(scene, probe=None), *task.given).with_params(
        task.params
    )
    revealed = _showing(scene, *task.revealed)
    return LessonStep(
        task.title,
        task.text,
        scene,
        task.answer,
        revealed,
        (),
        task.prompt,
        question=task.question,
        task=task,
    )
