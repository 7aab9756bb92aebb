"""A lesson for printing, with everything removed that would give away its answers.

On screen a step may build on earlier answers, but on paper all pages are visible at once. There is no telling
what an author's text reveals, so text that follows an answer is dropped wherever possible.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from playground.core.document import Document
from playground.core.errors import UserError
from playground.core.messages import tr
from playground.explain.questions import (
    ChoiceQuestion,
    ClassQuestion,
    NumberQuestion,
    PointsQuestion,
    SplitQuestion,
)
from playground.explain.worked.numerals import series
from playground.explain.worked.views import WORKED
from playground.lessons.lesson import Bookmark, Lesson, LessonStep
from playground.lessons.marking import splitter
from playground.lessons.narration import MARKUP, known_names
from playground.lessons.typed_numbers import TypedNumber
from playground.models import ADAPTERS, COMMON_LAYERS

BLANK = "____"
GUIDES = frozenset({"grid", "numbers", "legend"})
# Layers that mark no point and print no number. A question's own scene may give them as its premise.
OUTLINE = {"regions", "boundary", "confidence", "margins"}
OTHER_SETTINGS = re.compile(r"\{[^{}]*=")  # as in {margin C=10}
# The layers that answer a question about each measurement or set of points.
TELLING_LAYERS = {
    "support_vectors": {"support"},
    "neighbours": {"links"},
    "mistakes": {"mistakes"},
    "train_accuracy": {"accuracy"},
    "test_accuracy": {"accuracy"},
}


def giveaway(step: LessonStep) -> str:
    """A sentence for the author where the question's own screen shows its answer."""
    scene, question, answer_scene = step.scene, step.question, step.revealed or step.scene
    if (scene.spec(), scene.probe or answer_scene.probe) != (answer_scene.spec(), answer_scene.probe):
        return ""
    match question:
        case NumberQuestion(measure) if f"{{{measure.strip()}}}" in step.text + step.prompt:
            return tr("The step's words already show the answer.")
        case NumberQuestion(measure) if TypedNumber.read(measure):
            return ""
        case NumberQuestion(topic) | PointsQuestion(topic):
            telling = TELLING_LAYERS.get(topic.strip(), set())
        case ClassQuestion():
            telling = {"regions", "boundary"}
        case SplitQuestion() if scene.pane.model == splitter()[0]:
            telling = {"regions", "boundary", "splits"}
        case _:
            return ""
    layers = (*COMMON_LAYERS, *ADAPTERS[scene.pane.model].layers)
    if names := [layer.label for layer in layers if layer.name in telling & scene.layers]:
        return tr(
            "The scene already shows the answer. Switch off these layers, and use that scene: {layers}.",
            layers=series(names),
        )
    return tr("The scene's open view may already show the answer.") if scene.open_view else ""


def worksheet(lesson: Lesson) -> list[Bookmark]:
    """The questions, and any steps before the first that give nothing away. Each keeps its number."""
    questions = [step for step in lesson.steps if step.asks]
    pages: dict[int, LessonStep] = {}
    asked: list[LessonStep] = []
    for index, step in enumerate(lesson.steps):
        related = [other for other in questions if other is step or _shares_points(step, other)]
        page = _page(step, related, follows=any(other in asked for other in related))
        if step.asks:
            asked.append(step)
        if step.asks or (not asked and (page.scene, page.text) == (step.scene, step.words.text)):
            pages[index] = page
    if not pages:
        raise UserError(tr("This lesson has only worked solutions, so nothing is left without them."))
    printed = replace(lesson, steps=tuple(pages.get(i, step) for i, step in enumerate(lesson.steps)))
    return [Bookmark(printed, index) for index in pages]


def _shares_points(step: LessonStep, question: LessonStep) -> bool:
    """Whether two steps share most of their points. An answer may add or move a few."""
    own = _places(step.scene)
    others = (_places(scene) for scene in (question.scene, question.revealed) if scene)
    return any(2 * len(own & other) > min(len(own), len(other)) for other in others)


def _places(scene: Document) -> set[tuple[float, ...]]:
    """The codes of words are no coordinates, though they may equal another scene's."""
    return {(*point, bool(scene.dataset.bands)) for point in scene.dataset.points.tolist()}


def _page(step: LessonStep, related: Sequence[LessonStep], follows: bool) -> LessonStep:
    """A step's printed form.

    `related` are the questions on its points; `follows` is whether one came earlier.
    """
    scene, words = step.scene, step.words
    layers = scene.layers.intersection(*map(_harmless_layers, related))
    tells = any(
        _is_read_off_the_model(other) or other.scene.open_view != scene.open_view for other in related
    )
    if follows or tells or scene.open_view == WORKED:
        scene = replace(scene, open_view=None)
    if any(map(_is_answered_by_a_boundary, related)):
        scene = replace(scene, pinned=None)
    if follows:
        layers &= GUIDES
        notes = tuple(note for note in scene.notes if note in related[0].scene.notes)
        scene = replace(scene, pinned=None, notes=notes)
    text = "" if follows and words.prompt else words.text
    text, prompt, *choices = (_blanked(part, related) for part in (text, words.prompt, *words.choices))
    return replace(
        step, title=words.title, text=text, prompt=prompt, choices=tuple(choices), translations={},
        scene=replace(scene, layers=layers),
    )  # fmt: skip


def _is_read_off_the_model(step: LessonStep) -> bool:
    """Whether the model's picture may show the answer.

    For a choice or an open question it is the premise instead, if the answer lies in another picture or at
    other settings.
    """
    if step.question is not None and not isinstance(step.question, ChoiceQuestion):
        return True
    stays = _picture(step.revealed or step.scene) == _picture(step.scene)
    return stays and not OTHER_SETTINGS.search(_conditions(step))


def _picture(scene: Document) -> object:
    return _places(scene), scene.panes, scene.standardize, scene.layers, scene.open_view


def _conditions(step: LessonStep) -> str:
    return " ".join(step.question.conditions) if isinstance(step.question, ChoiceQuestion) else ""


def _is_answered_by_a_boundary(step: LessonStep) -> bool:
    return isinstance(step.question, ClassQuestion | SplitQuestion)


def _harmless_layers(step: LessonStep) -> frozenset[str]:
    if _is_answered_by_a_boundary(step):
        return GUIDES
    return GUIDES | (step.scene.layers & OUTLINE if _is_read_off_the_model(step) else step.scene.layers)


def _blanked(text: str, related: Sequence[LessonStep]) -> str:
    """Blank out each measured number, unless it is a setting or all related questions give it."""
    settings = {"points", *(name for adapter in ADAPTERS.values() for name in adapter.defaults())}

    def kept(part: str) -> bool:
        measured = part.startswith("{") and part[1:-1].split()[0] in known_names() - settings
        return not measured or all(_gives(question, part) for question in related)

    return MARKUP.sub(lambda found: found[0] if kept(found[0]) else BLANK, text)


def _gives(step: LessonStep, number: str) -> bool:
    """Whether `number` is safe to print: the question states it, or is a choice decided by other numbers."""
    words, question, conditions = step.words, step.question, _conditions(step)
    if "{" in conditions and number[1:-1].split()[0] not in conditions:
        return True
    if number in conditions and _is_read_off_the_model(step):
        return any(number in part for part in words.choices)
    wanted = isinstance(question, NumberQuestion) and question.measure.split() == number[1:-1].split()
    return not wanted and any(number in part for part in (words.text, words.prompt, *words.choices))
