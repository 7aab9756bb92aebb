"""A start for a model that offers nothing but predictions."""

from playground.core.errors import UserError
from playground.core.family import Family, Field, Overlay, Script, Showing
from playground.core.fit import Fit
from playground.core.geometry import Grid
from playground.core.marks import Mark
from playground.core.messages import tr
from playground.core.params import Param
from playground.families.shared.sampling import predicted_field
from playground.families.shared.views import SHARED_VIEWS


class PredictingFamily(Family):
    """Give it names and `train`. The model needs `predict`, and its class slots, rising, in `classes_`."""

    params: tuple[Param, ...] = ()
    overlays: tuple[Overlay, ...] = ()
    inspectors = SHARED_VIEWS

    def evaluate(self, fit: Fit, grid: Grid) -> Field:
        return predicted_field(fit, grid)

    def overlay_marks(self, fit: Fit, grid: Grid, field: Field, showing: Showing) -> list[Mark]:
        return []

    def has_confidence(self, fit: Fit) -> bool:
        return False

    def summary(self, fit: Fit) -> str:
        return ""

    def script(self, fit: Fit) -> Script:
        raise UserError(tr("{model} cannot be written as a script.", model=self.title))
