"""Fitting a FitSpec once, and explaining why when it cannot be fitted."""

from dataclasses import dataclass, replace

from algorithms.errors import Refusal, TooLargeError
from playground.core.adapter import ModelAdapter
from playground.core.document import FitSpec
from playground.core.errors import ModelError, as_sentence
from playground.core.fit import Fit
from playground.core.messages import tr
from playground.core.text import shortened
from playground.models import ADAPTERS


@dataclass(frozen=True, eq=False)
class Outcome:
    spec: FitSpec
    fit: Fit | None = None
    notice: str = ""  # what happened; figures and the command line show it too
    affordable_points: int = 0  # how many points would fit, if the fit was refused as too large
    advice: str = ""  # what to do about it in the window, which only the canvas shows
    traceback: str = ""  # set if the user's own code failed


class Fitter:
    """Caches the last outcome, so that zooming and layers never refit and the next fit is warm-started."""

    def __init__(self) -> None:
        self._last: Outcome | None = None
        self._warm: Fit | None = None
        self._adapter: ModelAdapter | None = None

    def outcome(self, spec: FitSpec) -> Outcome:
        adapter = ADAPTERS[spec.model]  # a pinned spec's revision may be older than the loaded code
        last = self._last
        if last is None or not last.spec.same_model(spec) or adapter is not self._adapter:
            last = attempt(spec, self._warm)
            self._warm, self._adapter = last.fit or self._warm, adapter
        elif last.spec != spec:
            last = replace(last, spec=spec, fit=last.fit and last.fit.seen_on(spec.dataset, spec.slice_at))
        self._last = last
        return last

    def failure(self, spec: FitSpec, error: ModelError) -> Outcome:
        """The outcome for a model that fitted but failed to predict. A fatal error is cached, not retried."""
        outcome = _failed(spec, error)
        if error.fatal:
            self._last = outcome
        return outcome


def _failed(spec: FitSpec, error: ModelError) -> Outcome:
    return Outcome(spec, notice=as_sentence(error), traceback=error.traceback)


def attempt(spec: FitSpec, earlier: Fit | None = None) -> Outcome:
    dataset, adapter = spec.dataset, ADAPTERS[spec.model]
    if len(dataset.train_rows) == 0:
        advice = tr("Click to add some, or pick a data set.")
        return Outcome(spec, notice=tr("There are no training points."), advice=advice)
    params = adapter.complete(spec.params)
    try:
        fit = Fit.train(dataset, adapter, params, spec.standardize, None, earlier, spec.recipe)
    except TooLargeError as error:
        return Outcome(spec, notice=as_sentence(error), affordable_points=error.affordable_points)
    except ModelError as error:
        return _failed(spec, error)
    except Refusal as error:
        return Outcome(spec, notice=as_sentence(error), advice=adapter.remedy(error))
    fit = fit.seen_on(dataset, spec.slice_at)
    if len(fit.class_ids) == 1:
        notice = tr("Every point is “{name}”.", name=shortened(fit.class_name(0)))
        return Outcome(spec, fit, notice, advice=tr("Shift-click to add a point of another class."))
    return Outcome(spec, fit, adapter.notice(fit), advice=adapter.advice(fit))
