"""A lesson's text, with its formulas marked and its numbers measured on the scene as it stands.

A formula is TeX, `**…**` is bold, and `{name}` is a parameter or a measurement. A measurement may ask
about other settings: `{train_accuracy C=0.01}`, `{test_accuracy pane=2}`, `{margin standardize=yes}`,
and in an answer `{margin scene=question}`.
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from algorithms.trees import RandomForest
from playground.core.document import Document
from playground.core.errors import UserError
from playground.core.evaluation import Evaluation
from playground.core.fit import Fit
from playground.core.loading import Later
from playground.core.messages import tr
from playground.core.text import TYPED_FORMULA, Block, Math, Span, Styled, number, percent, typed_formula
from playground.engine import scores
from playground.engine.documents import with_setting, with_standardize
from playground.engine.fitting import Outcome, attempt
from playground.explain.questions import ClassQuestion
from playground.lessons.lesson import Bookmark
from playground.models import ADAPTERS, adapter_named

MARKUP = re.compile(rf"({TYPED_FORMULA}|\*\*[^*\n]+\*\*|\{{\w+(?: +\w+=[^\s{{}}]+)*\}}|\n)")
UNMEASURABLE = "—"
LONGEST_TEXT = 10_000  # characters
Measured = float | tuple[float, ...]  # a number, or a vector such as w


def dissent_share(fit: Fit) -> float | None:
    """How often one of a forest's trees votes against the forest, on the training points."""
    if not isinstance(fit.model, RandomForest):
        return None
    return float((fit.model.member_predictions(fit.X) != fit.predictions[fit.rows]).mean())


MEASURES: dict[str, Callable[[Fit], float | None]] = {
    "points": lambda fit: len(fit.rows),
    "train_accuracy": lambda fit: fit.train_accuracy,
    "test_accuracy": lambda fit: fit.test_accuracy,
    "variance": Later("playground.explain.quality.variance:refit_variance"),
    "dissent_share": dissent_share,
    "lowest_recall": lambda fit: float(np.nanmin(Evaluation.of(fit).scores.recall)),
    **scores.MEASURES,
}
SHARES = ("accuracy", "variance", "share", "recall")  # measures whose names end so are shown as percentages


@dataclass(frozen=True)
class Passage:
    """The text of one screen. After the reveal it has both the question and the explanation."""

    setting: Sequence[Block]
    question: Sequence[Block]
    options: dict[int, Sequence[Block]]  # the choices, keyed by the reply that picks each
    explanation: Sequence[Block]


def passage_at(place: Bookmark, document: Document, known: Sequence[Outcome] = ()) -> Passage:
    """The text at a bookmark, with its numbers measured on `document`, the current scene."""
    step, words = place.step, place.step.words
    narrator = Narrator(document, known, step.scene)
    asker = Narrator(place.asked or step.scene, known) if place.revealed and step.revealed else narrator
    options: dict[int, Sequence[Block]] = dict(enumerate(map(asker.paragraphs, words.choices)))
    if isinstance(step.question, ClassQuestion):
        options = {
            class_id: [(Styled(name, class_id, True),)] for class_id, name in document.dataset.classes.items()
        }
    setting = asker.paragraphs(words.text)
    if place.revealed and words.prompt and not step.task:  # the explanation needs the room, and the formulas
        setting = [block for block in setting if isinstance(block, tuple) and any(map(_is_formula, block))]
    return Passage(
        setting,
        asker.paragraphs(words.prompt),
        options,
        narrator.paragraphs(words.answer) if place.revealed else [],
    )


def _is_formula(span: Span) -> bool:
    """A lone symbol, such as $k$ or $\\gamma$, is only a word of its sentence."""
    return isinstance(span, Math) and not re.fullmatch(r"\\?[A-Za-z]+(_\w)?", span.tex)


def too_long() -> str:
    return tr("A text can hold {limit:,} characters at most.", limit=LONGEST_TEXT)


def is_share(request: str) -> bool:
    return request.strip().endswith("%") or request.strip().partition(" ")[0].endswith(SHARES)


def shown_measure(request: str, value: Measured) -> str:
    if isinstance(value, tuple):
        return "({})".format(",\N{NO-BREAK SPACE}".join(map(number, value)))
    if isinstance(value, bool):
        return tr("yes") if value else tr("no")
    if math.isinf(value):
        return "∞"
    if is_share(request):
        return percent(value)
    return f"{value:,}" if isinstance(value, int) else number(value)


class Narrator:
    def __init__(
        self, document: Document, known: Sequence[Outcome] = (), asked: Document | None = None
    ) -> None:
        """`asked` is the question's scene, where `document` is the answer's."""
        self.document, self.asked = document, asked or document
        self._outcomes = list(known)

    def paragraphs(self, text: str) -> list[Block]:
        if len(text) > LONGEST_TEXT:  # the editor refuses such a text, but a file may hold one
            notice = tr(
                "Only the first {limit:,} of this text's {n:,} characters are shown. "
                "The lesson editor has them all.",
                limit=LONGEST_TEXT, n=len(text),
            )  # fmt: skip
            return [(Styled(notice, "danger"),), *self.paragraphs(text[:LONGEST_TEXT])]
        parts = filter(None, MARKUP.split("\n".join(text.splitlines())))
        lines = (list(line) for _, line in groupby(parts, lambda part: part == "\n"))
        return [tuple(map(self._span, line)) for line in lines if "".join(line).strip()]

    def measure(self, request: str) -> Measured | None:
        """Evaluate a field such as `margin C=1`.

        None if the scene has no such measure, as with another model.
        """
        name, *settings = request.split()
        measures = {**MEASURES, **ADAPTERS[self._varied(settings).pane.model].measures}
        fit = self.fit(*settings) if name in measures else None
        value = measures[name](fit) if fit else None
        return None if isinstance(value, float) and math.isnan(value) else value

    def fit(self, *settings: str) -> Fit | None:
        spec = self._varied(settings).spec()
        outcome = next((known for known in self._outcomes if known.spec == spec), None)
        if outcome is None:
            self._outcomes.append(outcome := attempt(spec))
        return outcome.fit

    def _span(self, part: str) -> Span:
        if not MARKUP.fullmatch(part):
            return part
        if part.startswith(("$", "\\")):
            return typed_formula(part)
        if part.startswith("*"):
            return Styled(part[2:-2], bold=True)
        if part[1:-1].split()[0] not in known_names():
            return part
        try:
            return Styled(self._shown(part[1:-1]), "accent", bold=True)
        except UserError:
            return Styled(UNMEASURABLE, "accent")

    def _shown(self, request: str) -> str:
        name, *settings = request.split()
        pane = self._varied(settings).pane
        if name in pane.params:
            return ADAPTERS[pane.model].param(name).show(pane.params[name])
        value = self.measure(request)
        return UNMEASURABLE if value is None else shown_measure(name, value)

    def _varied(self, settings: Sequence[str]) -> Document:
        document = self.document
        for name, _, value in (setting.partition("=") for setting in settings):
            if (name, value) == ("scene", "question"):
                document = self.asked
            elif name == "pane":
                if value not in [str(index + 1) for index in range(len(document.panes))]:
                    raise UserError(tr("There is no pane {number}.", number=value))
                document = replace(document, active=int(value) - 1)
            elif name == "model":
                document = document.with_model(adapter_named(value).name)
            elif name == "standardize":
                if value not in ("yes", "no"):
                    raise UserError(tr("standardize must be yes or no, not “{value}”.", value=value))
                if (value == "yes") != document.standardize:  # toggling it resets γ
                    document = with_standardize(document, value == "yes")
            else:
                document = with_setting(document, name, value)
        return document


def known_names() -> set[str]:
    return {
        *MEASURES,
        *(name for adapter in ADAPTERS.values() for name in (*adapter.measures, *adapter.defaults())),
    }
