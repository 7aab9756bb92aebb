"""A lesson's text, with its formulas marked and its numbers measured on the scene as it stands.

`$…$` is TeX, `**…**` is bold, and `{name}` is a parameter or a measurement. A measurement may ask
about other settings: `{train_accuracy C=0.01}`, `{test_accuracy pane=2}`, `{margin standardize=yes}`.
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from playground.core.document import Document
from playground.core.errors import UserError
from playground.core.fit import Fit
from playground.core.lesson import Bookmark
from playground.core.text import Block, Math, Span, Styled, number, percent
from playground.engine.fitting import Outcome, attempt
from playground.families import FAMILIES, family_named
from playground.families.documents import with_setting, with_standardize
from playground.families.shared.variance import refit_variance

MARKUP = re.compile(r"(\$[^\s$](?:[^$\n]*[^\s$])?\$(?!\d)|\*\*[^*\n]+\*\*|\{\w+(?: +\w+=[^\s{}]+)*\})")
UNMEASURABLE = "—"
MEASURES: dict[str, Callable[[Fit], float | None]] = {
    "points": lambda fit: len(fit.rows),
    "train_accuracy": lambda fit: fit.train_accuracy,
    "test_accuracy": lambda fit: fit.test_accuracy,
    "variance": refit_variance,
}
SHARES = ("accuracy", "variance", "share")  # measures whose names end so are shown as percentages


class Narrator:
    def __init__(self, document: Document, known: Sequence[Outcome] = ()) -> None:
        self._document = document
        self._outcomes = list(known)

    def blocks(self, place: Bookmark) -> list[Block]:
        """After the reveal, the answer takes the place of the question."""
        return self.paragraphs(place.step.answer if place.revealed else place.step.text)

    def paragraphs(self, text: str) -> list[Block]:
        lines = (line for line in text.splitlines() if line.strip())
        return [tuple(self._span(part) for part in MARKUP.split(line) if part) for line in lines]

    def measure(self, request: str) -> float | None:
        """None where the scene has no such number, as after a change of model."""
        name, *settings = request.split()
        subject = self._varied(settings).subject()
        measures = {**MEASURES, **FAMILIES[subject.model].measures}
        if name not in measures:
            return None
        outcome = next((known for known in self._outcomes if known.subject == subject), None)
        if outcome is None:
            self._outcomes.append(outcome := attempt(subject))
        value = measures[name](outcome.fit) if outcome.fit else None
        return None if value is None or math.isnan(value) else value

    def _span(self, part: str) -> Span:
        if not MARKUP.fullmatch(part):
            return part
        if part.startswith("$"):
            return Math(part[1:-1])
        if part.startswith("*"):
            return Styled(part[2:-2], bold=True)
        if part[1:-1].split()[0] not in _known_names():
            return part
        try:
            return Styled(self._shown(part[1:-1]), "accent", bold=True)
        except UserError:
            return Styled(UNMEASURABLE, "accent")

    def _shown(self, request: str) -> str:
        name, *settings = request.split()
        pane = self._varied(settings).pane
        if name in pane.params:
            return FAMILIES[pane.model].param(name).show(pane.params[name])
        value = self.measure(request)
        if value is None:
            return UNMEASURABLE
        if isinstance(value, bool):
            return "yes" if value else "no"
        if math.isinf(value):
            return "∞"
        if name.endswith(SHARES):
            return percent(value)
        return f"{value:,}" if isinstance(value, int) else number(value)

    def _varied(self, settings: Sequence[str]) -> Document:
        document = self._document
        for name, value in (setting.split("=", 1) for setting in settings):
            if name == "pane":
                if value not in [str(index + 1) for index in range(len(document.panes))]:
                    raise UserError(f"There is no pane {value}.")
                document = replace(document, active=int(value) - 1)
            elif name == "model":
                document = document.with_model(family_named(value).name)
            elif name == "standardize":
                if value not in ("yes", "no"):
                    raise UserError(f"standardize must be yes or no, not “{value}”.")
                if (value == "yes") != document.standardize:  # switching sets γ afresh
                    document = with_standardize(document, value == "yes")
            else:
                document = with_setting(document, name, value)
        return document


def _known_names() -> set[str]:
    return {
        *MEASURES,
        *(name for family in FAMILIES.values() for name in (*family.measures, *family.defaults())),
    }
