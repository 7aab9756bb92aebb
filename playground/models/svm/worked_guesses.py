"""Finding the support vectors by hand: guess them, solve their equations, check, and mend the guess."""

import numpy as np

from algorithms.arrays import Floats
from playground.core.messages import tr
from playground.core.text import Block, number, spans
from playground.explain.worked.numerals import indexed, series
from playground.models.svm.worked_numbers import SvmNumbers

MOST_GUESSES = 10
SLIGHT = 1e-7


def guesses(svm: SvmNumbers) -> list[Block]:
    """From the closest pair to the model's support vectors. Empty where a few guesses do not get there."""
    K, y, bounds = np.array(svm.gram, float), np.array(svm.y, float), svm.pair.machine.bounds
    gaps = np.where(y[:, None] > y, K.diagonal()[:, None] + K.diagonal() - 2 * K, np.inf)
    free, bounded = set(map(int, np.unravel_index(gaps.argmin(), gaps.shape))), set[int]()

    def solved(free: set[int]) -> tuple[Floats, float] | None:
        """α and b, with the free points on the margin."""
        rows, alpha = sorted(free), np.where(np.isin(range(len(y)), list(bounded)), bounds, 0.0)
        system = np.block([[K[np.ix_(rows, rows)], np.ones((len(rows), 1))], [np.ones(len(rows)), 0]])
        if np.linalg.matrix_rank(system) <= len(rows):
            return None
        *signed, b = np.linalg.solve(system, [*(y - K @ (alpha * y))[rows], -alpha @ y])
        alpha[rows] = signed * y[rows]
        return alpha, float(b)

    def listed(rows: set[int]) -> str:
        return series(svm.numbers[i] for i in sorted(rows))

    opening = tr(
        r"Guess the support vectors, and solve $\Sigma_j y_j K_{ij} \alpha_j + b = y_i$ for those on the "
        r"margin, with $\Sigma_j y_j \alpha_j = 0$. Then check every point's $y f$, and mend the guess."
    )
    start = tr("Start with points {points}, as no two of different classes are closer in the feature space.")
    if svm.is_linear:
        start = tr("Start with points {points}, as no two of different classes are closer.")
    blocks: list[Block] = [spans(opening), spans(start, points=listed(free))]
    for _ in range(MOST_GUESSES):
        if (found := solved(free)) is None:
            break
        (alpha, b), rows = found, sorted(free | bounded)
        margins = y * (K @ (alpha * y) + b)
        misses = np.where(np.isin(range(len(y)), list(bounded)), margins - 1, 1 - margins)
        guess = listed({*rows})
        values = [f"{indexed('α', svm.numbers[i])} ≈ {_short(alpha[i])}" for i in rows]
        if alpha[i := int(alpha.argmin())] < -SLIGHT * alpha.max():
            mend = tr("No α may be negative, so point {number} leaves.")
            free.remove(i)
        elif alpha[i := int((alpha / bounds).argmax())] > bounds[i] * (1 + SLIGHT):
            mend = tr("The α of point {number} is over its bound, so hold it there.")
            free, bounded = free - {i}, bounded | {i}
        elif misses[i := int(misses.argmax())] <= SLIGHT:
            text = tr("**Points {guess}** pass every check.")
            if rows != svm.support:
                text = tr("**Points {guess}** pass every check. So do the model's own, which are used below.")
            return [*blocks, spans(text, guess=guess)]
        else:
            mend = tr("Then point {number} has $y f$ ≈ {margin}, below 1, so it joins them.")
            if i in bounded:
                mend = tr("Then point {number} has $y f$ ≈ {margin}, above 1, so free its α from the bound.")
            free, bounded = free | {i}, bounded - {i}
        text = tr("**Points {guess}** give {values}. {mend}")
        mended = spans(mend, number=svm.numbers[i], margin=_short(margins[i]))
        blocks.append(spans(text, guess=guess, values=series([*values, f"b ≈ {_short(b)}"]), mend=mended))
        if i in free and solved(free) is None:
            fewer = {j: one[0] * y for j in free - {i} if (one := solved(free - {j}))}  # α y without j
            duals = {j: v @ y - v @ K @ v / 2 for j, v in fewer.items() if (v * y).min() >= -SLIGHT}
            if not duals:
                break
            leaving = max(duals, key=duals.__getitem__)
            text = tr("Points {points} cannot all be on the margin, so try without point {number}.")
            blocks.append(spans(text, points=listed(free), number=svm.numbers[leaving]))
            free.remove(leaving)
    return []


def _short(value: float) -> str:
    """Three digits, or enough more to tell it from 1."""
    value = round(value, 9)
    return number(value, 8 if 0 < abs(value - 1) < 0.01 else 3)
