"""The worker's side of the canvas: from a request to a painted layer."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage

from playground.core.document import Subject
from playground.core.family import Showing
from playground.core.fit import Fit
from playground.core.marks import Mark
from playground.engine.fitting import Fitter, Outcome
from playground.engine.picture import ghost_marks, picture_of
from playground.engine.scores import Scores, scores_of
from playground.engine.viewport import Viewport
from playground.render.legend import legend_keys
from playground.render.painter import Placement, Surface, blank_image, paint_marks, painting
from playground.render.theme import Theme

WORTH_A_DRAFT = 0.12  # seconds; an exact picture that takes longer is preceded by a coarse one


@dataclass(frozen=True)
class Request:
    subject: Subject
    ghost: Subject | None
    showing: Showing
    viewport: Viewport
    theme: Theme
    draft: bool
    covered: bool = False  # a draft that an Inside view hides, so only the fit is wanted


@dataclass(frozen=True, eq=False)
class Result:
    request: Request
    outcome: Outcome
    exact: bool = True
    image: QImage | None = None
    annotations: Sequence[Mark] = field(default=())  # drawn over the points
    keys: Sequence[Mark] = field(default=())
    scores: Scores | None = None
    summary: str = ""

    @property
    def accuracy(self) -> str:
        """The scores in one line, for a pane's heading."""
        return self.scores.line if self.scores else ""


def layer_image(marks: Sequence[Mark], viewport: Viewport, theme: Theme, opaque: bool = False) -> QImage:
    image = blank_image(viewport.width, viewport.height, viewport.density, theme if opaque else None)
    with painting(image, viewport.density) as painter:
        place = Placement(viewport.box, QRectF(0, 0, viewport.width, viewport.height))
        paint_marks(Surface(painter, theme, quick=True), place, marks)
    return image


class Illustrator:
    """Paints one pane, remembering its fits."""

    def __init__(self) -> None:
        self.fitting: Subject | None = None  # set while a fit is under way
        self.refining = False  # set while the exact picture or the unseen score is under way
        self._fitter, self._ghost_fitter = Fitter(), Fitter()
        self._exact_seconds: dict[str, float] = {}

    def results(self, request: Request) -> Iterator[Result]:
        """A draft if it is worth one, the exact picture, and that again with the score on unseen points."""
        self.fitting, self.refining = request.subject, False
        outcome = self._fitter.outcome(request.subject)
        fit = outcome.fit
        if fit is None:
            self.fitting = None
            yield Result(request, outcome)
            return
        scores, summary = scores_of(fit, quick=True), fit.family.summary(fit)
        ghost = self._ghost_fitter.outcome(request.ghost).fit if request.ghost else None
        self.fitting = None
        if request.covered:
            yield Result(request, outcome, False, scores=scores, summary=summary)
        elif request.draft or self._exact_seconds.get(fit.family.name, 0.0) + fit.seconds > WORTH_A_DRAFT:
            yield Result(request, outcome, False, *_painted(request, fit, ghost, True), scores, summary)
        if not request.draft:
            self.refining, started = True, time.perf_counter()
            try:
                exact = Result(request, outcome, True, *_painted(request, fit, ghost, False), scores, summary)
            finally:
                self._exact_seconds[fit.family.name] = time.perf_counter() - started
            yield exact
            if scores.pending:
                yield replace(exact, scores=scores_of(fit))


def _painted(
    request: Request, fit: Fit, ghost: Fit | None, draft: bool
) -> tuple[QImage, Sequence[Mark], Sequence[Mark]]:
    viewport = request.viewport
    picture = picture_of(fit, viewport, request.showing, draft)
    marks = picture.model + (ghost_marks(ghost, viewport.grid(ghost, draft)) if ghost else [])
    return (
        layer_image(marks, viewport, request.theme, opaque=True),
        picture.annotations,
        () if draft else legend_keys(marks + picture.annotations),
    )
