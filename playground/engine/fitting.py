"""Fitting a Subject once, and explaining why when it cannot be fitted."""

from dataclasses import dataclass

from algorithms.control import TooLargeError
from algorithms.errors import Refusal
from playground.core.document import Subject
from playground.core.errors import as_sentence
from playground.core.fit import Fit
from playground.core.text import shortened
from playground.families import FAMILIES


@dataclass(frozen=True, eq=False)
class Outcome:
    subject: Subject
    fit: Fit | None = None
    notice: str = ""
    affordable_points: int = 0  # where the fit was refused as too large


class Fitter:
    """Keeps the last outcome, so that zooming and overlays never refit and the next fit starts warm."""

    def __init__(self) -> None:
        self._last: Outcome | None = None
        self._warm: Fit | None = None

    def outcome(self, subject: Subject) -> Outcome:
        if self._last is None or self._last.subject != subject:
            self._last = attempt(subject, self._warm)
            self._warm = self._last.fit or self._warm
        return self._last


def attempt(subject: Subject, earlier: Fit | None = None) -> Outcome:
    dataset, family = subject.dataset, FAMILIES[subject.model]
    if len(dataset.train_rows) == 0:
        return Outcome(subject, notice="There are no training points. Click to add some, or pick a data set.")
    try:
        fit = Fit.train(dataset, family, subject.params, subject.standardize, None, earlier, subject.recipe)
    except TooLargeError as error:
        return Outcome(subject, notice=as_sentence(error), affordable_points=error.affordable_points)
    except Refusal as error:
        return Outcome(subject, notice=f"{as_sentence(error)} {family.remedy(error)}".strip())
    if len(fit.slots) == 1:
        name = shortened(fit.class_name(0))
        return Outcome(subject, fit, f"Every point is “{name}”. Shift-click to add a point of another class.")
    return Outcome(subject, fit, family.notice(fit))
