"""Typesets a step's text at the largest size that fits the column. This runs on a worker."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.core.messages import tr, trn
from playground.core.text import Block, Styled, sentences, spans
from playground.explain.questions import Slip
from playground.explain.worked.paper import strong, within
from playground.lessons.lesson import Bookmark
from playground.lessons.narration import Passage
from playground.ui.widgets.content_widget import ContentFormat
from playground.ui.widgets.prose import Prose

TYPE_SIZES = (15.0, 14.0, 13.0, 12.0, 11.0)
PADDING = (9, 5)  # inside the question's box and each choice
GAP = 7


@dataclass(frozen=True)
class StepPage:
    setting: Prose
    question: Prose
    options: dict[int, tuple[Prose, str]]  # by reply, each with its style
    explanation: Prose
    padding: tuple[int, int]

    @property
    def height(self) -> int:
        boxed = [
            prose for prose in (self.question, *(prose for prose, _ in self.options.values())) if prose.words
        ]
        plain = [prose for prose in (self.setting, self.explanation) if prose.words]
        return sum(prose.height + GAP for prose in (*boxed, *plain)) + 2 * self.padding[1] * len(boxed)


def set_page(place: Bookmark, passage: Passage, canvas: ContentFormat) -> StepPage:
    """Typeset a step. If it does not fit even at the smallest size, the column scrolls."""
    padding = round(PADDING[0] * canvas.zoom), round(PADDING[1] * canvas.zoom)
    outer, inner = canvas.width, canvas.width - 2 * PADDING[0]
    options, explanation = _options(place, passage), [*_hint(place), *_verdict(place), *passage.explanation]
    working = place.verdict.working if place.verdict else ()
    for size in TYPE_SIZES[2:3] if working else TYPE_SIZES:  # a calculation is long, and meant to scroll
        page = StepPage(
            Prose.set([*_score(place), *passage.setting], outer, size, canvas),
            Prose.set(passage.question, inner, size, canvas),
            {
                reply: (Prose.set(text, inner, size, canvas), style)
                for reply, (text, style) in options.items()
            },
            Prose.set([*explanation, *within(working, outer, size)], outer, size, canvas),
            padding,
        )
        if page.height <= canvas.height * canvas.zoom:
            break
    return page


def _options(place: Bookmark, passage: Passage) -> dict[int, tuple[Sequence[Block], str]]:
    """The choices to show, with their styles. After marking, only the student's and the right one."""
    if place.verdict is None:
        return {reply: (text, "choice") for reply, text in passage.options.items()}
    kept: dict[int, tuple[Sequence[Block], str]] = {}
    for reply, text in passage.options.items():
        words = [span for block in text if isinstance(block, tuple) for span in block]
        if reply in place.verdict.right_options:
            kept[reply] = [(Styled("✓ ", "best", True), *words)], "right"
        elif reply == place.reply and place.verdict.correct is None:
            kept[reply] = text, "choice"
        elif reply == place.reply:
            kept[reply] = [(Styled("✗ ", "danger", True), *words)], "wrong"
    return kept


def _verdict(place: Bookmark) -> list[Block]:
    if (verdict := place.verdict) is None:
        return []
    if verdict.correct is None:
        return [(verdict.remark,)] if verdict.remark else []
    word = (
        Styled(tr("Correct."), "best", True) if verdict.correct else Styled(tr("Not quite."), "danger", True)
    )
    if verdict.slips:  # first, or their “that” would seem to mean the right answer
        return [(word,), *_slips(verdict.slips), (verdict.remark,)]
    opening = spans(tr("{verdict} {remark}"), verdict=word, remark=verdict.remark)
    return [opening if verdict.remark else (word,)]


def _slips(slips: Sequence[Slip]) -> list[Block]:
    named: list[Block] = [spans(sentences(slip.sentence, slip.hint)) for slip in slips]
    return [(tr("More than one slip gives this, so check each:"),), *named] if len(slips) > 1 else named


def _hint(place: Bookmark) -> list[Block]:
    """What a wrong first try is told, which must not hold the answer."""
    if not (place.missed and place.step.task):
        return []
    named = _slips(place.missed[1].slips) or [spans(place.step.task.hint)]
    return [(Styled(tr("Not quite. Try once more."), "danger", True),), *named]


def _score(place: Bookmark) -> list[Block]:
    if not place.tries or place.step.task:
        return []
    tries = [place.tries_at(index) for index, step in enumerate(place.lesson.steps) if step.task]
    score = tr("Your score: {right} of {count}.", right=sum(map(any, tries)), count=len(tries))
    second = tries.count([False, True])
    remark = trn("{n} of those took a second try.", "{n} of those took a second try.", second)
    return [(strong(score), " ", remark) if second else (strong(score),)]
