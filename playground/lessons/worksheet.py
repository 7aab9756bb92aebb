"""A lesson for printing, with everything removed that would give away its answers.

On screen a step may build on earlier answers, but on paper all pages are visible at once. There is no telling
what an author's text reveals, so text that follows an answer is dropped wherever possible.
"""

from collections.abc import Sequence
from dataclasses import replace

from playground.core.document import Document
from playground.core.errors import UserError
from playground.core.messages import tr
from playground.explain.questions import ChoiceQuestion, NumberQuestion, PointsQuestion
from playground.explain.worked.views import WORKED
from playground.lessons.lesson import Lesson, LessonStep
from playground.lessons.narration import MARKUP, known_names
from playground.models import ADAPTERS

BLANK = "____"
GUIDES = frozenset({"grid", "numbers", "legend"})
OUTLINE = {"regions", "boundary", "confidence", "margins"}  # layers that reveal no particular point or number


def worksheet(lesson: Lesson) -> Lesson:
    """Keep the questions, and any steps before the first question that give nothing away."""
    questions = [step for step in lesson.steps if step.asks]
    pages: list[LessonStep] = []
    asked: list[LessonStep] = []
    for step in lesson.steps:
        related = [other for other in questions if other is step or _shares_points(step, other)]
        page = _page(step, related, follows=any(other in asked for other in related))
        if step.asks:
            asked.append(step)
        if step.asks or (not asked and (page.scene, page.text) == (step.scene, step.words.text)):
            pages.append(page)
    if not pages:
        raise UserError(tr("This lesson has only worked solutions, so nothing is left without them."))
    return replace(lesson, steps=tuple(pages))


def _shares_points(step: LessonStep, question: LessonStep) -> bool:
    """Whether two steps share most of their points. An answer may add or move a few."""
    own = _places(step.scene)
    others = (_places(scene) for scene in (question.scene, question.revealed) if scene)
    return any(2 * len(own & other) > min(len(own), len(other)) for other in others)


def _places(scene: Document) -> set[tuple[float, ...]]:
    return set(map(tuple, scene.dataset.points.tolist()))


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
    """Whether the model's picture shows the answer. For a multiple choice it is the premise instead."""
    return step.question is not None and not isinstance(step.question, ChoiceQuestion)


def _harmless_layers(step: LessonStep) -> frozenset[str]:
    if isinstance(step.question, NumberQuestion | PointsQuestion):
        return GUIDES | (step.scene.layers & OUTLINE)
    return GUIDES if _is_read_off_the_model(step) else GUIDES | step.scene.layers


def _blanked(text: str, related: Sequence[LessonStep]) -> str:
    """Blank out each measured number, unless it is a setting or all related questions give it."""
    settings = {"points", *(name for adapter in ADAPTERS.values() for name in adapter.defaults())}

    def kept(part: str) -> bool:
        measured = part.startswith("{") and part[1:-1].split()[0] in known_names() - settings
        return not measured or all(_gives(question, part) for question in related)

    return MARKUP.sub(lambda found: found[0] if kept(found[0]) else BLANK, text)


def _gives(step: LessonStep, number: str) -> bool:
    """Whether `number` is safe to print: the question states it, or is a choice decided by other numbers."""
    words, question = step.words, step.question
    conditions = " ".join(question.conditions) if isinstance(question, ChoiceQuestion) else ""
    if "{" in conditions and number[1:-1].split()[0] not in conditions:
        return True
    wanted = isinstance(question, NumberQuestion) and question.measure.split() == number[1:-1].split()
    return not wanted and any(number in part for part in (words.text, words.prompt, *words.choices))
