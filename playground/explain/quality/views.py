"""The views that every model has."""

from playground.core.loading import Later
from playground.core.messages import tr
from playground.core.view import View

VALIDATION = View(
    "validation", tr("Which setting is best, and why?"),
    tr("Accuracy against a parameter, with where the model underfits and where it overfits."),
    Later("playground.explain.quality.validation:contents"), follows_selection=True, group="good", slow=True,
    any_features=True,
)  # fmt: skip
CONFUSION = View(
    "confusion", tr("Which classes does it mix up?"),
    tr("The confusion matrix: which classes are taken for which."),
    Later("playground.explain.quality.confusion:contents"), follows_pointer=True, group="good", slow=True,
    any_features=True,
)  # fmt: skip
MISSES = View(
    "misses", tr("What does it miss?"),
    tr("Precision, recall and F1, and the curve along which a threshold trades them."),
    Later("playground.explain.quality.misses:contents"), group="good", slow=True, any_features=True,
)  # fmt: skip
VARIANCE = View(
    "variance", tr("Would other points change the model?"),
    tr("The boundaries of refits on resampled points: the more they differ, the higher the variance."),
    Later("playground.explain.quality.variance:contents"), group="good", slow=True, any_features=True,
)  # fmt: skip
IMPORTANCE = View(
    "importance", tr("Which features matter?"), tr("How much the model relies on each feature."),
    Later("playground.explain.quality.importance:contents"), slow=True, any_features=True, needs_table=True,
)  # fmt: skip
SHARED_VIEWS: tuple[View, ...] = (VALIDATION, CONFUSION, MISSES, VARIANCE, IMPORTANCE)
