"""A Fit of a model that the caller fitted: a copy of one of ours, or a proxy that asks the caller."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.scaling import Scaler
from boundary_lab.fitted import rebuilt
from boundary_lab.protocol import Channel, Message
from playground.core.document import Document
from playground.core.fit import Fit
from playground.core.geometry import Grid
from playground.core.params import Params
from playground.core.prediction import GridPrediction
from playground.external.model import RemoteModel
from playground.models import ADAPTERS, register
from playground.models.predicting import PredictingAdapter
from playground.models.sampling import Sampler

PATIENCE = 10.0  # seconds for the pixels away from the boundary; any longer, and they are filled in
SHADING_PATIENCE = 1.0
SHADING_CELLS = 200_000  # the tint changes slowly, or at the boundary, whose line is wider than such a cell


class CallersModel(RemoteModel):
    def __init__(self, caller: Channel, n_classes: int) -> None:
        super().__init__(np.arange(n_classes))
        self._caller = caller

    def ask(self, request: Message) -> Message:
        self._caller.send(request)
        if (reply := self._caller.receive()) is None:
            raise SystemExit  # the caller has ended
        return reply


class CallersAdapter(PredictingAdapter[RemoteModel]):
    name = "callers"

    def __init__(self, model: RemoteModel, title: str, has_scores: bool) -> None:
        self.title = self.short_title = title
        self.model, self._has_scores = model, has_scores
        self.asked = 1.0  # the share of the last picture's pixels that were predicted, not filled in

    def train(self, params: Params, X: Floats, y: Ints, earlier: Any) -> RemoteModel:
        return self.model

    def evaluate(self, fit: Fit, grid: Grid) -> GridPrediction:
        prediction = Sampler(fit, grid).prediction_within(PATIENCE)
        self.asked = prediction.asked
        if not self._has_scores:
            return prediction
        stride = math.ceil(math.sqrt(grid.columns * grid.rows / SHADING_CELLS))
        columns, rows = (math.ceil(side / stride) for side in (grid.columns, grid.rows))
        coarse = Grid(grid.box, columns, rows)
        tint = Sampler(fit, coarse, self.model.shaded).prediction_within(SHADING_PATIENCE)
        nearest = np.ix_(_nearest(grid.rows, rows), _nearest(grid.columns, columns))
        return replace(prediction, confidence=tint.confidence[nearest])


@dataclass(frozen=True, eq=False)
class CopiedFit(Fit):
    """The points that are plotted need not be those that the model was fitted on."""

    @property
    def predictions(self) -> Ints:
        """Calls `predict`, since an adapter's short cuts hold only at the model's own training points."""
        return self.predict_rows()

    @property
    def points(self) -> Floats:
        machines = getattr(self.model, "machines_", {}).values()
        if not machines:
            return super().points
        points = np.zeros((1 + max(machine.rows.max() for machine in machines), self.X.shape[1]))
        for machine in machines:
            points[machine.rows] = machine.points
        return on.project(points) if (on := self.slice) else points


def with_callers_model(document: Document, given: Message, caller: Channel) -> tuple[Document, Fit]:
    dataset = document.dataset
    if "adapter" in given:
        model = rebuilt(given["fitted"])
        model.classes_ = given["class_ids"]
        document = document.with_model(given["adapter"]).with_params(given["settings"])
    else:
        model = CallersModel(caller, len(dataset.classes))
        register(CallersAdapter(model, given["title"], given["has_scores"]))
        document = document.with_model(CallersAdapter.name)
    adapter, params = ADAPTERS[document.pane.model], document.pane.params
    rows, scaler = dataset.train_rows, Scaler.identity(dataset.values.shape[1])
    return document, CopiedFit(dataset, adapter, params, False, rows, scaler, dataset.values, model, 0.0)


def _nearest(fine: int, coarse: int) -> Ints:
    return ((np.arange(fine) + 0.5) * coarse / fine).astype(np.intp)
