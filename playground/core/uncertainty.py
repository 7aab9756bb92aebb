"""How far an accuracy that was measured on a sample can be trusted."""

import math

from algorithms.arrays import Bools

Z = 1.96  # standard errors, for 95% confidence


def likely_range(share: float, count: int) -> tuple[float, float]:
    """Wilson's 95% interval, which has a width even where all `count` points were right."""
    pull = Z**2 / count
    centre = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(centre - half, 0.0), min(centre + half, 1.0)


def clearly_better(right: Bools, rival_right: Bools) -> bool:
    """McNemar's test, of two models on the same points: only those on which they differ are evidence."""
    wins, losses = int((right & ~rival_right).sum()), int((rival_right & ~right).sum())
    return wins - losses - 1 > Z * math.sqrt(wins + losses)
