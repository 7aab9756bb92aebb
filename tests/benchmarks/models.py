"""The library against scikit-learn. Each row times both sides in turn and takes the median ratio."""

import time
import tracemalloc
from functools import partial
from statistics import median

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from algorithms import KNN, SVM, DecisionTree, RandomForest
from tests.samples import blobs, grid_axes, grid_points, moons

SIZES = (200, 2_000, 20_000)
MAP = 512
METRICS = ("euclidean", "manhattan", "chebyshev", "minkowski")
SECONDS_A_CELL = 0.5
MOST_ROUNDS = 15


def seconds(run):
    """Of the processor, so that other programs disturb it less."""
    started = time.process_time()
    run()
    return time.process_time() - started


def ratio(ours, theirs):
    """Theirs ÷ ours. A slow cell gets a single round; a quick one is warmed up first."""
    started, ratios = time.perf_counter(), []
    ours()
    while not ratios or (time.perf_counter() - started < SECONDS_A_CELL and len(ratios) < MOST_ROUNDS):
        ratios.append(seconds(theirs) / seconds(ours))
    return median(ratios)


def peak_megabytes(run):
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def fit_only(X, y, **settings):
    y = y % 2
    return [(lambda: SVM(**settings).fit(X, y), lambda: SVC(**settings).fit(X, y))]


def refit(X, y, gamma):
    """Each round drags another support vector by 0.02, about three pixels."""
    earlier = SVM(gamma=gamma).fit(X, y)
    rows = iter(np.random.default_rng(0).choice(earlier.support_, 100))

    def ours():
        moved = X.copy()
        moved[next(rows)] += 0.02 / np.sqrt(2)
        SVM(gamma=gamma).fit(moved, y, warm_start=earlier)

    return [(ours, lambda: SVC(gamma=gamma).fit(X, y))]


def fit_and_map(X, y, ours, theirs, their_side=MAP):
    axes, points = grid_axes(X, MAP), grid_points(*grid_axes(X, their_side))
    return [(lambda: ours().fit(X, y).predict_grid(*axes), lambda: theirs().fit(X, y).predict(points))]


def rbf_and_map(X, y, gamma):
    return fit_and_map(X, y, partial(SVM, gamma=gamma), partial(SVC, gamma=gamma), their_side=100)


def knn_maps(X, y):
    settings = ({"metric": metric, "p": 3} for metric in METRICS)
    return [fit_and_map(X, y, partial(KNN, **s), partial(KNeighborsClassifier, **s))[0] for s in settings]


ROWS = {  # the pairs of runs to compare, and the target at each size
    "linear SVM fit": (partial(fit_only, kernel="linear"), (1, 4, 25)),
    "cubic SVM fit": (partial(fit_only, kernel="poly", gamma=1.0, coef0=1.0), (1, 4, 25)),
    "RBF refit, γ = 1": (partial(refit, gamma=1.0), (2, 5, 20)),
    "RBF refit, γ = 10": (partial(refit, gamma=10.0), (2, 5)),
    "RBF fit + map, γ = 1": (partial(rbf_and_map, gamma=1.0), (2, 2, 1.5)),
    "RBF fit + map, γ = 100": (partial(rbf_and_map, gamma=100.0), (1, 1)),
    "tree fit + map": (partial(fit_and_map, ours=DecisionTree, theirs=DecisionTreeClassifier), (1, 1, 1.5)),
    "forest fit + map": (
        partial(fit_and_map, ours=RandomForest, theirs=RandomForestClassifier),
        (15, 4, 1.5),
    ),
    "KNN fit + map": (knn_maps, (10, 5, 1.5)),
}


def print_ratios(sizes=SIZES):
    print("| moons / blobs (target) |", " | ".join(f"n = {n:,}" for n in sizes), "| our peak memory |")
    print("| --- " * (len(sizes) + 2) + "|")
    for name, (pairs_of, targets) in ROWS.items():
        cells, peak = ["–"] * len(sizes), 0.0
        for column, (n, target) in enumerate(zip(sizes, targets, strict=False)):
            found = []
            for sample in (moons, blobs):
                pairs = pairs_of(*sample(n))
                found.append(median(ratio(*pair) for pair in pairs))
                peak = max(peak, peak_megabytes(pairs[0][0]))
            shown = (f"{value:.3g}" if value >= target else f"**{value:.3g}**" for value in found)
            cells[column] = f"{' / '.join(shown)} ({target:g})"
        print(f"| {name} | {' | '.join(cells)} | {peak:.0f} MB |", flush=True)
    print()
    print_knn_maps()
    print()
    print_words()


def print_words():
    """scikit-learn gets the 0/1 columns ready made."""
    print("| tree fit, 10,000 rows of 20 text features | ours | ratio (target) |\n| --- | --- | --- |")
    for n_words in (2, 5, 32):
        random = np.random.default_rng(0)
        X = random.integers(0, n_words, (10_000, 20))
        y = (X[:, 0] + X[:, 1] * X[:, 2] + (random.random(len(X)) < 0.1)) % 2
        ours = partial(DecisionTree("entropy", categorical_features=range(20)).fit, X, y)
        columns = np.eye(n_words, dtype=np.float32)[X].reshape(len(X), -1)
        theirs = partial(DecisionTreeClassifier(criterion="entropy").fit, columns, y)
        alone = median(seconds(ours) for _ in range(5))
        shown = f"{found:.2g}" if (found := ratio(ours, theirs)) >= 1 else f"**{found:.2g}**"
        print(f"| {n_words} words each | {1e3 * alone:.0f} ms | {shown} (1) |", flush=True)


def print_knn_maps():
    X, y = moons(500)
    print("| 512×512 KNN map, 500 points | ours | ratio (target) |\n| --- | --- | --- |")
    for name, points, k, metric, target in (
        ("k = 200", X, 200, "euclidean", 100),
        ("k = 50", X, 50, "euclidean", 40),
        ("Manhattan, on a lattice of 0.1", X.round(1), 5, "manhattan", 20),
    ):
        models = (partial(model, k, metric=metric) for model in (KNN, KNeighborsClassifier))
        ((ours, theirs),) = fit_and_map(points, y, *models)
        ours_alone = median(seconds(ours) for _ in range(9))
        print(
            f"| {name} | {1e3 * ours_alone:.0f} ms | {ratio(ours, theirs):.0f} ({target}) |",
            flush=True,
        )


def print_frames():
    """The library's share of what the window does as a point is dragged and released."""
    X, y = moons(500)
    moved, forest = X.copy(), RandomForest().fit(X, y)
    moved[0] += 0.02
    print("| ms at 500 points | refit | predict the points | draft map | 650×520 map | its cells |")
    print("| --- " * 6 + "|")
    for name, refit, draft in (
        ("tree", partial(DecisionTree().fit, moved, y), (224, 179)),
        ("forest, cold", partial(RandomForest().fit, moved, y), (224, 179)),
        ("forest, warm", partial(RandomForest().fit, moved, y, forest), (224, 179)),
        ("KNN, k = 5", partial(KNN().fit, moved, y), (89, 72)),
        ("KNN, k = 200", partial(KNN(200).fit, moved, y), (89, 72)),
    ):
        model, exact = refit(), grid_axes(X, 650, 520)
        draw = getattr(model, "vote_grid", model.predict_grid)
        runs = [
            refit,
            partial(model.predict, moved),
            partial(draw, *grid_axes(X, *draft)),
            partial(draw, *exact),
        ]
        if name == "KNN, k = 5":  # with many neighbours, the cells are too small to draw
            runs.append(partial(model.cell_grid, *exact))
        cells = [f"{1e3 * median(seconds(run) for _ in range(7)):.1f}" for run in runs]
        print(f"| {name} | {' | '.join([*cells, '–'][:5])} |", flush=True)


def print_zoom():
    X, y = moons(2_000)
    centre, axes = X.mean(axis=0), grid_axes(X, MAP)
    print("| map at n = 2,000 | normal view | 100× in | 100× out |\n| --- | --- | --- | --- |")
    for model in (SVM(), DecisionTree(), RandomForest(), KNN()):
        model.fit(X, y)
        times = []
        for factor in (1, 0.01, 100):
            zoomed = [middle + (axis - middle) * factor for middle, axis in zip(centre, axes, strict=True)]
            times.append(median(seconds(partial(model.predict_grid, *zoomed)) for _ in range(7)))
        normal, inside, outside = times
        print(f"| {type(model).__name__} | {normal * 1e3:.1f} ms |", end=" ")
        print(f"{inside / normal:.2f}× | {outside / normal:.2f}× |")
