"""The worker's side of the canvas: from a request to the marks of a fit."""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from playground.core.adapter import ModelAdapter, VisibleLayers
from playground.core.document import FitSpec
from playground.core.errors import ModelError
from playground.core.fit import Fit
from playground.core.marks import Mark
from playground.engine.fitting import Fitter, Outcome
from playground.engine.picture import Picture, picture_of, pinned_marks
from playground.engine.scores import Scores, scores_of
from playground.engine.viewport import Viewport
from playground.render.legend import legend_keys
from playground.render.lightening import LIGHT_ENOUGH, lightened
from playground.render.painter import Drawable
from playground.render.theme import Theme

WORTH_A_DRAFT = 0.12  # seconds; an exact picture that takes longer is preceded by a coarse one


@dataclass(frozen=True)
class Request:
    spec: FitSpec
    pinned: FitSpec | None
    visible: VisibleLayers
    viewport: Viewport
    theme: Theme
    draft: bool
    covered: bool = False  # a draft that a view hides, so only the fit is wanted


@dataclass(frozen=True, eq=False)
class Result:
    request: Request
    outcome: Outcome
    exact: bool = True  # the boundary is; slow code may still be asked about the rest, as a label then says
    model: Sequence[Drawable] = field(default=())  # drawn under the points
    annotations: Sequence[Mark] = field(default=())  # drawn over the points
    caveat: Sequence[Mark] = field(default=())  # drawn over everything
    keys: Sequence[Mark] = field(default=())
    scores: Scores | None = None
    summary: str = ""
    sole_class: int | None = None  # set where a slice shows no boundary

    @property
    def accuracy(self) -> str:
        """The scores in one line, for a pane's heading."""
        return self.scores.line if self.scores else ""


class PaneRenderer:
    """Makes the marks of one pane, remembering its fits."""

    def __init__(self) -> None:
        self.spec: FitSpec | None = None  # of the latest request
        self.fitting: FitSpec | None = None  # set while a fit is under way
        self.refining = False  # set while the exact picture or the unseen score is under way
        self._drafted = False  # for the latest request
        self._sketched: Request | None = None  # of the latest finished draft
        self._fitter, self._pinned_fitter = Fitter(), Fitter()
        self._exact_seconds: dict[str, float] = {}

    def results(self, request: Request) -> Iterator[Result]:
        """A draft if it is worth one, the exact picture, and that again with the score on unseen points."""
        self.spec = self.fitting = request.spec
        self.refining = False
        after_gesture, self._drafted = self._drafted, request.draft
        try:
            yield from self._results(request, after_gesture)
        except ModelError as error:
            yield Result(request, self._fitter.failure(request.spec, error))

    def is_quick_at(self, model: str) -> bool:
        """Whether its last exact picture came too soon to be worth a draft."""
        return self._exact_seconds.get(model, math.inf) <= WORTH_A_DRAFT

    def _results(self, request: Request, after_gesture: bool) -> Iterator[Result]:
        outcome = self._fitter.outcome(request.spec)
        fit = outcome.fit
        if fit is None:
            self.fitting = None
            yield Result(request, outcome)
            return
        summary = (ModelAdapter.of(fit).draft_summary if request.draft else ModelAdapter.of(fit).summary)(fit)
        result = Result(request, outcome, False, scores=scores_of(fit, quick=True), summary=summary)
        pinned_model = self._pinned_fitter.outcome(request.pinned).fit if request.pinned else None
        self.fitting = None
        slow = self._exact_seconds.get(fit.adapter.name, 0.0) + fit.seconds > WORTH_A_DRAFT
        if request.covered:
            yield result
        elif request.draft or (
            slow and not (after_gesture and replace(request, draft=True) == self._sketched)
        ):
            pinned = (
                pinned_marks(pinned_model, request.viewport.grid(pinned_model, True), True)
                if pinned_model
                else []
            )
            draft = _pictured(result, picture_of(fit, request.viewport, request.visible, True), pinned, False)
            self._sketched = request
            yield draft
        if not request.draft:
            self.refining = True
            yield from self._refined(result, fit, pinned_model, after_gesture)

    def _refined(
        self, result: Result, fit: Fit, pinned_model: Fit | None, after_gesture: bool
    ) -> Iterator[Result]:
        viewport, started = result.request.viewport, time.perf_counter()
        visible = first = result.request.visible
        if after_gesture:  # a draft has no slow layers either, so nothing blinks
            slow = {layer.name for layer in ModelAdapter.of(fit).layers if layer.slow}
            first = replace(visible, layers=visible.layers - slow)
        try:
            pinned = pinned_marks(pinned_model, viewport.grid(pinned_model)) if pinned_model else []
            for known in fit.refinements(viewport.grid(fit)):
                result = _pictured(
                    result, picture_of(fit, viewport, first, prediction=known), pinned, known.traced
                )
                self._exact_seconds[fit.adapter.name] = time.perf_counter() - started
                yield result
                if first != visible:
                    picture = picture_of(fit, viewport, visible, prediction=known)
                    yield (result := _pictured(result, picture, pinned, known.traced))
                if known.traced and result.scores and result.scores.pending:
                    yield (result := replace(result, scores=scores_of(fit)))
        finally:
            if not result.exact:
                self._exact_seconds[fit.adapter.name] = time.perf_counter() - started


def _pictured(result: Result, picture: Picture, pinned: list[Mark], exact: bool) -> Result:
    marks, request = picture.model + pinned, result.request
    crowded = len(request.spec.dataset) > LIGHT_ENOUGH
    model = lightened(marks, request.viewport, request.theme, request.draft, crowded)
    keys = legend_keys(marks + picture.annotations) if exact else ()
    return replace(
        result,
        exact=exact,
        model=model,
        annotations=picture.annotations,
        caveat=picture.caveat,
        keys=keys,
        sole_class=picture.sole_class,
    )
