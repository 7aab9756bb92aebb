"""How far an accuracy that was measured on a sample can be trusted."""

import math
from collections.abc import Iterable

import numpy as np

from algorithms.arrays import Bools, Floats
from playground.core.dataset import Dataset
from playground.core.messages import trn

Z = 1.96  # standard errors, for 95% confidence
CLOSE = 0.05  # accuracies are alike if the points rule out a larger difference than this
MANY_COPIES = 0.4  # of the points; rounding alone makes nearly a third of Iris copies


def likely_range(share: float, count: int) -> tuple[float, float]:
    """Wilson's 95% interval, which has a width even where all `count` points were right."""
    pull = Z**2 / count
    centre = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(centre - half, 0.0), min(centre + half, 1.0)


def many_copies(dataset: Dataset) -> float:
    """The share of the points that repeat another's place and class, or 0 if it is too small to name."""
    rows = np.ascontiguousarray(np.column_stack([dataset.values, dataset.labels]) + 0.0)
    share = 1 - len(np.unique(rows.view(f"V{rows[0].nbytes}"))) / len(rows)
    return share if share >= MANY_COPIES else 0.0


def clearly_better(right: Bools | Floats, rival_right: Bools | Floats) -> bool:
    """McNemar's test, of two models on the same points: only those on which they differ are evidence.

    Each point is right or wrong; for the average of several models it is right by a share. A point may
    count for more than 1, and the correction for continuity is then that much.
    """
    leads = np.subtract(right, rival_right, dtype=float)
    return bool(leads.sum() - abs(leads).max(initial=1) > Z * math.sqrt(leads @ leads))


def clearly_alike(right: Bools | Floats, rival_right: Bools | Floats) -> bool:
    """Whether the difference's 95% interval is within CLOSE. As Wilson's, it always has a width."""
    leads = np.subtract(right, rival_right, dtype=float)
    return bool(abs(leads.sum()) + Z * math.sqrt(leads @ leads + Z**2) <= CLOSE * len(leads))


def doubt(right: Bools | Floats, rivals: Iterable[Bools | Floats]) -> str:
    """What to say after scores that the points neither tell apart nor show to be alike."""
    if all(
        clearly_better(right, rival) or clearly_better(rival, right) or clearly_alike(right, rival)
        for rival in rivals
    ):
        return ""
    return trn(
        "{n:,} point is too few to tell these apart.",
        "{n:,} points are too few to tell these apart.",
        len(right),
    )
