"""The ModelAdapter for a user's class."""

import contextlib
import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeGuard

from algorithms.arrays import Floats, Ints
from boundary_lab.protocol import Message
from playground.core.adapter import ModelAdapter, Script
from playground.core.document import Document
from playground.core.errors import ModelError, UserError
from playground.core.fit import Fit
from playground.core.geometry import Grid
from playground.core.messages import tr
from playground.core.params import Number, Params
from playground.core.prediction import GridPrediction
from playground.core.text import number
from playground.explain.quality.views import SHARED_VIEWS
from playground.external.arguments import params_of
from playground.external.host.calling import Style
from playground.external.host.loading import as_written
from playground.external.model import HostedModel
from playground.external.reference import Reference
from playground.external.runner import Runner
from playground.external.views import VIEWS
from playground.external.wording import adaptations
from playground.models import ADAPTERS, register
from playground.models.predicting import PredictingAdapter
from playground.models.sampling import Sampler

DRAFT_SECONDS = 0.02
WORTH_SHADING = 15e-6  # seconds a point
PAUSE = 0.3  # seconds between ever finer pictures
SECONDS_PER_CELL, LEAST_SECONDS = 20e-6, 0.3  # what a figure may spend on cells away from the boundary
RELABELLING = """

class {name}({name}):
    def predict(self, X):  # in the labels that fit was given
        return np.where(np.ravel(super().predict(X)) == 1, 1, {first})


"""
ADAPTED_IMPORTS = "from pathlib import Path\nfrom playground.external.host import calling, loading"
ADAPTED = """written = {module}.{name}


class {name}(calling.Adapted):  # Boundary Lab must be installed to call it in this way
    def __init__(self, **arguments):
        super().__init__(written(**arguments), calling.{style})


"""
_revisions = itertools.count(1)


class ExternalAdapter(PredictingAdapter[HostedModel]):
    """Without a runner it holds only the reference: a saved file's model, not yet permitted to run."""

    views = (*VIEWS, *SHARED_VIEWS)

    def __init__(self, reference: Reference, runner: Runner | None = None) -> None:
        """Given a runner, this waits for the code to load, so it is not for the GUI thread."""
        self.reference, self.runner = reference, runner
        self.name, self.revision = str(reference), next(_revisions)
        self.class_name = reference.class_name
        self.error: ModelError | None = None  # why it cannot be fitted at all
        self.coarse_predictions = 0  # how often `evaluate` has guessed some cells
        self._required: list[str] = []
        self._loaded: Message = {}
        self._style = Style()
        self._rates: dict[int, float] = {}  # the best seconds a point, for each size of data
        try:
            self._load()
        except ModelError as error:
            self.error = error
            if runner and (former := ADAPTERS.get(self.name)):
                self.params = former.params  # a typo must not take the controls away
        self.short_title = self.class_name or reference.short_source
        self.title = self.short_title
        if self.class_name:
            self.title = tr("{model} ({file})", model=self.class_name, file=reference.short_source)

    def _load(self) -> None:
        if self.runner is None:
            raise ModelError(tr("The code in {file} has not been run.", file=self.reference.short_source))
        self._loaded = loaded = self.runner.call({"call": "load"})
        self.class_name = loaded["class"]
        self.params = params_of(loaded["arguments"], self.class_name)
        self._required = [argument["name"] for argument in loaded["arguments"] if "default" not in argument]

    def train(self, params: Params, X: Floats, y: Ints, earlier: Any) -> HostedModel:
        if self.error:
            raise self.error.with_traceback(None)
        assert self.runner is not None
        for name in self._required:
            if params[name] is None:
                raise ModelError(
                    tr("{model} has no default for {name}, so give it a value.", model=self.title, name=name)
                )
        defaults = self.defaults()
        required = {
            name: params[name] if defaults[name] is None else defaults[name] for name in self._required
        }
        model = HostedModel(self.runner, self._arguments(params), required, X, y)
        self._style = model.style or self._style
        return model

    @property
    def adaptations(self) -> list[str]:
        return adaptations(self._loaded, self._style)

    def _arguments(self, params: Params) -> dict[str, Any]:
        changed = (p.name for p in self.params if repr(params[p.name]) != repr(p.default))
        return {name: params[name] for name in (*self._required, *changed)}

    def complete(self, chosen: Params) -> Params:
        """A setting that the edited code no longer accepts is replaced by the default."""
        params = self.defaults()
        for param in self.params:
            if param.name in chosen:
                with contextlib.suppress(UserError):
                    params[param.name] = param.parse(chosen[param.name])
        return params

    def sliders(self, params: Params) -> list[Number]:
        """A value such as "scale" has no place on a chart's axis."""
        placed = (p for p in super().sliders(params) if not isinstance(params[p.name], str))
        return [p for p in placed if not p.log or (params[p.name] or 0) > 0]

    def evaluate(self, fit: Fit[HostedModel], grid: Grid) -> GridPrediction:
        seconds = max(LEAST_SECONDS, SECONDS_PER_CELL * grid.rows * grid.columns)
        prediction = Sampler(fit, grid, fit.model.shaded).prediction_within(seconds)
        self.coarse_predictions += prediction.asked < 1
        return prediction

    def draft(self, fit: Fit[HostedModel], grid: Grid) -> GridPrediction:
        """Shading doubles the cost, so slow code gets none. Its best rate decides, to avoid flicker."""
        size = len(fit.rows).bit_length()
        self._rates[size] = rate = min(
            self._rates.get(size, math.inf), fit.model.seconds_per_point or math.inf
        )
        return Sampler(fit, grid, fit.model.shaded if rate < WORTH_SHADING else None).draft(DRAFT_SECONDS)

    def refinements(self, fit: Fit[HostedModel], grid: Grid) -> Iterator[GridPrediction]:
        return Sampler(fit, grid, fit.model.shaded).fields(PAUSE)

    def has_confidence(self, fit: Fit[HostedModel]) -> bool:
        return bool(fit.model.has_scores)

    def summary(self, fit: Fit[HostedModel]) -> str:
        labels = zip(fit.model.labels, map(fit.class_name, range(len(fit.class_ids))), strict=True)
        listed = [f"{label} = {name}".replace("-1 =", "−1 =") for label, name in itertools.islice(labels, 4)]
        text = ", ".join(listed + ["…"] * (len(fit.class_ids) > 4))
        if fit.model.returned == fit.model.labels:
            return tr("labels: {labels}", labels=text)
        return tr(
            "labels: {labels}; predict’s {label} means {name}",
            labels=text, label=number(fit.model.returned[0]), name=fit.class_name(0),
        )  # fmt: skip

    def script(self, fit: Fit[HostedModel]) -> Script:
        listed = ", ".join(
            f"{name}={'np.inf' if value == math.inf else repr(as_written(value))}"
            for name, value in self._arguments(fit.params).items()
        )
        source = self.reference.seen_from(None).source
        if self.adaptations:
            loading = (
                "import_file(str(Path({!r}).expanduser()), {!r})"
                if self.reference.is_file
                else "import_installed({!r})"
            )
            module = "loading." + loading.format(source, self.class_name)
            imports, setup = (
                ADAPTED_IMPORTS,
                ADAPTED.format(name=self.class_name, module=module, style=self._style),
            )
        elif self.reference.is_file:
            imports = "import runpy\nimport sys\nfrom pathlib import Path"
            setup = f"file = Path({source!r}).expanduser()\nsys.path.append(str(file.parent))\n"
            setup += f"{self.class_name} = runpy.run_path(str(file))[{self.class_name!r}]\n"
        else:
            imports, setup = f"from {source} import {self.class_name}", ""
        if fit.model.returned != fit.model.labels:
            setup += RELABELLING.format(name=self.class_name, first=fit.model.labels[0])
        return Script(imports, f"{self.class_name}({listed})", (), setup=setup, labels=fit.model.labels)


def is_unavailable(adapter: ModelAdapter | None) -> TypeGuard[ExternalAdapter]:
    """Whether it waits for permission to run, or has lost its file."""
    return isinstance(adapter, ExternalAdapter) and (adapter.runner is None or adapter.runner.file_is_gone)


def unavailable_model(document: Document) -> ExternalAdapter | None:
    """The first of the document's models that cannot run, if any."""
    return next(filter(is_unavailable, map(ADAPTERS.get, document.models)), None)


def watch_for_coarseness(adapters: Iterable[ModelAdapter]) -> Callable[[], str]:
    """Call this before an export. The function that it returns gives a note if the figure was coarse."""
    before = {
        adapter: adapter.coarse_predictions for adapter in adapters if isinstance(adapter, ExternalAdapter)
    }

    def note() -> str:
        if all(adapter.coarse_predictions == count for adapter, count in before.items()):
            return ""
        return tr(
            "The figure is coarse away from the boundary, since your code is too slow to be asked about "
            "every pixel. A very small region may be missing."
        )

    return note


def named_in_a_file(name: object, folder: Path = Path()) -> Any:
    """Resolves a model's name in a file saved in `folder`, and registers it without running its code."""
    reference = Reference.parse(name) if isinstance(name, str) else None
    if reference is None:
        return name
    reference = reference.found_from(folder)
    if str(reference) not in ADAPTERS:
        register(ExternalAdapter(reference))
    return str(reference)


def name_for_a_file(name: str, folder: Path) -> str:
    adapter = ADAPTERS[name]
    return str(adapter.reference.seen_from(folder)) if isinstance(adapter, ExternalAdapter) else name
