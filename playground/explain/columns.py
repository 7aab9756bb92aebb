"""A model's own numbers for each point, as columns of the Points table. Any model has its predictions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.core.adapter import ModelAdapter, PointColumn
from playground.core.fit import Fit
from playground.core.geometry import Point
from playground.core.messages import tr

DIGITS = 4
MOST_FEATURES = 100  # columns


@dataclass(frozen=True, eq=False)
class PointNumbers:
    fit: Fit
    columns: Sequence[PointColumn]
    summary: str
    at_probe: int | None  # the class predicted there
    probe_on_boundary: bool  # so that class is only how a tie is settled


def point_numbers(fit: Fit, pair: tuple[int, int] | None, probe: Point | None) -> PointNumbers:
    adapter = ModelAdapter.of(fit)
    help = tr("The class that the model predicts. Mistakes are red.")
    predicted = PointColumn(
        "predicted", tr("predicted"), help, fit.predictions.astype(float), holds_classes=True
    )
    own, summary = adapter.columns(fit, pair, probe) or (distances(fit, probe), "")
    at_probe = None if probe is None else int(fit.predict(np.array([probe]))[0])
    on_boundary = probe is not None and adapter.is_on_boundary(fit, pair, probe)
    return PointNumbers(fit, [predicted, *own, *other_features(fit)], summary, at_probe, on_boundary)


def other_features(fit: Fit) -> list[PointColumn]:
    """The first of the model's features that are not on the plane."""
    names, values = fit.dataset.feature_names, fit.dataset.values
    others = np.flatnonzero(fit.axis_of < 0)[:MOST_FEATURES].tolist()
    return [
        PointColumn(f"feature {j}", names[j], names[j], values[:, j], words=fit.dataset.words.get(j, ()))
        for j in others
    ]


def distances(fit: Fit, probe: Point | None, p: float = 2) -> list[PointColumn]:
    if probe is None or (fit.dataset.words and not fit.one_hot):  # codes have no distances
        return []
    offsets = np.abs(fit.inputs() - fit.to_model(probe))
    longer = offsets.max(axis=1)  # divided out, or a high power would overflow
    distances = longer * np.linalg.norm(offsets / np.where(longer > 0, longer, 1)[:, None], ord=p, axis=1)
    help = tr("The distance to the probe, in the units that the model sees.")
    return [PointColumn("distance", tr("to probe"), help, distances)]
