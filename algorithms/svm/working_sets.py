"""Solves the dual a working set at a time, so that the whole kernel matrix never exists.

The choice of working sets decides only the speed. `finish` ends when every point, in a working set or
not, meets the KKT conditions.
"""

import math

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.control import MEMORY_LIMIT
from algorithms.errors import CrowdedMarginError
from algorithms.svm.active_set import pivot_to_optimum
from algorithms.svm.dual import Dual
from algorithms.svm.kernels import RBFKernel, squared_distances
from algorithms.svm.optimality import EPSILON
from algorithms.svm.smo import improve_pairs

TOLERANCE = 1e-10  # on the margins, at the end
ROUGH = 0.03  # on the margins, when SMO hands over
SMO_SET = 192
SMALLEST_PATCH, PATCH = 100, 320
MANY_FREE = 200  # with more free points than this, patches pay
FEW_FEATURES = 4  # ... but only up to here, since among more features no neighbourhood stands apart
MAX_STALLS = 6
SPARE = 400  # room in a working set for points that are not free
# The exact method holds the working set's kernel matrix, its factor and, while that grows, a copy.
MAX_FREE = math.isqrt(MEMORY_LIMIT // (8 * 3)) - SPARE


def approach(dual: Dual) -> None:
    """Find out roughly which points are support vectors, by SMO."""
    steps = 2 * dual.n
    if dual.n <= 1.5 * SMO_SET:
        dual.improve(np.arange(dual.n), improve_pairs, ROUGH, steps)
        return
    while steps > 0:
        least, greatest = dual.bias_limits()
        top, bottom = least.max(), greatest.min()
        if top - bottom < ROUGH:
            return
        middle = (top + bottom) / 2
        working = np.union1d(_worst_and_various(least - middle), _worst_and_various(middle - greatest))
        steps -= 8 + dual.improve(working, improve_pairs, max(ROUGH, (top - bottom) / 10), SMO_SET)


def _worst_and_various(violation: Floats) -> Ints:
    """The worst violators tend to be neighbours, which one step satisfies together; so add others."""
    count = max(SMO_SET // 2, int(np.count_nonzero(violation > 0)))
    ranked = np.argpartition(-violation, [SMO_SET // 8, count - 1])[:count]
    worst, others = ranked[: SMO_SET // 8], ranked[SMO_SET // 8 :]
    return np.concatenate([worst, others[:: len(others) // (3 * SMO_SET // 8)]])


def finish(dual: Dual, ceiling: float) -> None:
    """Pivot to the optimum. Stop short if rounding prevents progress or the objective passes `ceiling`."""
    stalls, best, sweeps = 0, -math.inf, 0
    for _ in range(200 + dual.n // 10):
        tolerance = max(TOLERANCE, 4 * dual.noise())
        if dual.drift > tolerance:
            dual.recompute_sums()
        least, greatest = dual.bias_limits()
        highest, lowest = least.argmax(), greatest.argmin()
        if not least[highest] - greatest[lowest] > 2 * tolerance:
            return

        free = (least == greatest).nonzero()[0]
        if len(free) > MAX_FREE:
            _thin_out(dual)
            continue
        bias = least[free].sum() / len(free) if len(free) else (least[highest] + greatest[lowest]) / 2
        leeway = np.minimum(bias - least, greatest - bias)  # negative where a KKT condition is violated
        if _patches_pay(dual, leeway, len(free), sweeps):
            _solve_patches(dual, leeway, free)
            sweeps += 1
            continue
        sweeps = 0

        # All the free points, the violators, and as many again that may soon be.
        leeway[free] = leeway[highest] = leeway[lowest] = 0
        violators = int(np.count_nonzero(leeway < 0))
        size = len(free) + min(SPARE, 16 + len(free) // 4 + 2 * violators + dual.n // 100)
        leeway[free] = leeway[highest] = leeway[lowest] = -np.inf
        working = leeway.argpartition(size)[:size] if size < dual.n else np.arange(dual.n)
        dual.improve(working, pivot_to_optimum, tolerance / 2, 100 + 20 * len(working))

        objective = dual.objective()
        stalls += objective <= best * (1 + 10 * EPSILON)
        best = max(best, objective)
        if stalls == MAX_STALLS or objective > ceiling:
            return


def _thin_out(dual: Dual) -> None:
    """SMO can leave thousands of points free that the optimum has at a bound. Settle them in batches.

    A batch keeps no more free points than its kernel matrix has rank. If the crowd stays, it is real.
    """
    free = dual.free_points()
    while len(free) > MAX_FREE // 8:
        for batch in np.array_split(free, math.ceil(len(free) / PATCH)):
            dual.improve(batch, pivot_to_optimum, max(1e-7, 4 * dual.noise()), 4 * PATCH)
        before, free = len(free), dual.free_points()
        if len(free) > 0.9 * before:
            break
    _require_room(len(free))


def _patches_pay(dual: Dual, leeway: Floats, n_free: int, sweeps: int) -> bool:
    """One sweep of patches is usually enough. With very many free points, a few more help."""
    if n_free <= MANY_FREE or dual.points.shape[1] > FEW_FEATURES or not isinstance(dual.kernel, RBFKernel):
        return False
    return sweeps == 0 or (
        sweeps < min(5, dual.n // 3000, n_free // 250) and (leeway < -1e-6).sum() > n_free / 4
    )


def _solve_patches(dual: Dual, leeway: Floats, free: Ints) -> None:
    """Solve exactly in the neighbourhood of each point that violates its KKT condition.

    A pivot costs the square of the number of free points. Many are free when the kernel is narrow, and then
    far points hardly interact: overlapping patches find nearly all the pivots, at a fraction of the cost.
    """
    violating = leeway < min(-1e-6, leeway.min() / 100)
    leeway[free] = -np.inf
    # Points with leeway would only crowd a patch, which must be several kernel widths across.
    rows = leeway.argsort()[: max(2 * len(free), len(free) + 2 * int(np.count_nonzero(violating)))]
    points, waiting, size = (
        dual.points[rows],
        violating[rows],
        min(PATCH, max(SMALLEST_PATCH, len(rows) // 7)),
    )
    while waiting.any():
        centre = int(waiting.argmax())
        distances = squared_distances(points[centre : centre + 1], points)[0]
        nearest = distances.argpartition([size // 2, size])[:size]
        waiting[nearest[: size // 2]] = waiting[centre] = False
        dual.improve(rows[nearest], pivot_to_optimum, max(1e-7, 4 * dual.noise()), 4 * size)


def refuse_if_too_narrow(dual: Dual) -> None:
    """Foresee too many free points: in the plane, each occupied cell as wide as the kernel has about one."""
    if (
        dual.n > MAX_FREE
        and isinstance(dual.kernel, RBFKernel)
        and dual.points.shape[1] <= 2
        and dual.caps.min() >= 1
    ):
        cells = np.floor(dual.points * (math.sqrt(dual.kernel.gamma) / 1.5))
        _require_room(len(np.unique(cells[:, 0] + 1j * cells[:, -1])))


def _require_room(free_points: int) -> None:
    if free_points > MAX_FREE:
        raise CrowdedMarginError(MAX_FREE)
