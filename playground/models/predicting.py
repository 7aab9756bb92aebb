"""The base adapter for a model that offers only predictions."""

from playground.core.adapter import Layer, ModelAdapter, Script, VisibleLayers
from playground.core.errors import UserError
from playground.core.fit import Fit, M
from playground.core.geometry import Grid
from playground.core.marks import Mark
from playground.core.messages import tr
from playground.core.params import Param
from playground.core.prediction import GridPrediction
from playground.explain.quality.views import SHARED_VIEWS
from playground.models.sampling import grid_prediction


class PredictingAdapter(ModelAdapter[M]):
    """Subclasses set the names and `train`. The model needs `predict`, and sorted class ids in `classes_`."""

    params: tuple[Param, ...] = ()
    layers: tuple[Layer, ...] = ()
    views = SHARED_VIEWS

    def evaluate(self, fit: Fit[M], grid: Grid) -> GridPrediction:
        return grid_prediction(fit, grid)

    def layer_marks(
        self, fit: Fit[M], grid: Grid, prediction: GridPrediction, visible: VisibleLayers
    ) -> list[Mark]:
        return []

    def has_confidence(self, fit: Fit[M]) -> bool:
        return False

    def summary(self, fit: Fit[M]) -> str:
        return ""

    def script(self, fit: Fit[M]) -> Script:
        raise UserError(tr("{model} cannot be written as a script.", model=self.title))
