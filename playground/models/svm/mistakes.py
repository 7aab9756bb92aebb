"""Judging a user's SVM: the optimum, the usual mistakes in it, and how near a sound solver comes."""

import itertools
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.svm import SVM, NotSeparableError
from algorithms.svm.kernels import LinearKernel, PolynomialKernel, RBFKernel, squared_distances
from playground.core.messages import tr
from playground.core.mistake import Mistake
from playground.core.params import Params
from playground.core.rubric import ProbeProblem, Reproduces, Rubric, Run, Variant
from playground.models.svm.objective import FREE, HARD, Gram, Optimum, shortfall

POINTS = 24  # in every problem, so that a loss which is a mean stands for one C throughout
TOLERANCE = 0.03  # of f, as a share of its usual size: nearer to 0 than this, either answer is right
FINE, ROUGH = 0.06, 0.5  # the mean shortfall of a solver that has nearly converged, and of a sound one
SOLVER = "^lr|^eta|rate|step|iter|epoch|pass|tol|eps|batch"  # in the names of arguments that set no problem
ORIGIN = 1e-7 * np.array([[1, 0.3], [-1, -0.3]])  # the last two queries


def _gram(params: Params) -> Gram:
    if params["kernel"] == "poly":
        return PolynomialKernel(params["gamma"], params["degree"], params["coef0"])
    return RBFKernel(params["gamma"]) if params["kernel"] == "rbf" else LinearKernel()


def _is_line(X: Floats, y: Ints) -> bool:
    try:
        SVM("linear", np.inf).fit(X, y)
    except NotSeparableError:
        return False
    return True


def _solvable(runs: Sequence[Run], C: float) -> Sequence[Run]:
    """A hard margin has no answer where the classes overlap."""
    return [run for run in runs if C < HARD or run.remember("separable", partial(_is_line, run.X, run.y))]


def _solving(
    f: Callable[[Optimum, Run], Floats] = lambda optimum, _: optimum.scores + optimum.bias,
    gram: Callable[[Params], Gram] = _gram,
    C: float | None = None,
    bias: float = FREE,
    kernels: Collection[str] = ("linear", "poly", "rbf"),
) -> Reproduces:
    def gives(run: Run) -> bool:
        scores = f(Optimum.of(run, gram(run.params), C or run.params["C"], bias), run)
        wrong = (scores > 0) != run.answers
        return bool(wrong.mean() < 0.03 and np.all(abs(scores[wrong]) < TOLERANCE * np.median(abs(scores))))

    def reproduces(runs: Sequence[Run]) -> bool:
        solvable = _solvable(runs, C or runs[0].params["C"])
        return runs[0].params["kernel"] in kernels and bool(solvable) and all(map(gives, solvable))

    return reproduces


def _rbf(exponent: Callable[[float, Floats], Floats]) -> Reproduces:
    """With another exponent, given γ and the squared distances."""
    return _solving(
        gram=lambda params: lambda A, B: np.exp(-exponent(params["gamma"], abs(squared_distances(A, B)))),
        kernels=["rbf"],
    )


def _bias_from(pick: Callable[[Floats], Any]) -> Reproduces:
    """With the b that puts support vectors on their margins, although those at α = C lie inside."""

    def f(best: Optimum, run: Run) -> Floats:
        asked_for = 2 * run.y - 1 - best.scores[: len(run.y)]  # the first queries are the points
        return np.asarray(best.scores + pick(asked_for[best.alpha > 1e-4 * best.alpha.max()]))

    return _solving(f)


def _has_no_bias(runs: Sequence[Run]) -> bool:
    """A line through the origin is one however well it was fitted."""
    if runs[0].params["kernel"] != "linear":
        return _solving(lambda optimum, _: optimum.scores)(runs)
    return all(
        run.answers[-1] != run.answers[-2] and _is_line(run.queries[:-2], run.answers[:-2]) for run in runs
    )


def _is_near(runs: Sequence[Run], C: float, most: float = ROUGH) -> bool:
    """The smaller C is, the less any boundary costs, so the less is allowed."""
    solvable = _solvable(runs, C)

    def is_near(bias: float) -> bool:
        sums = itertools.accumulate(shortfall(run, _gram(run.params), C, bias) for run in solvable)
        return all(total < len(solvable) * np.clip(C, FINE, most) for total in sums)

    return bool(solvable) and (is_near(FREE) or is_near(1 if runs[0].params["kernel"] == "linear" else 0))


def _stops_early(most: float) -> Reproduces:
    """Stopping early acts as a smaller C does."""

    def reproduces(runs: Sequence[Run]) -> bool:
        given = runs[0].params["C"]
        return any(_is_near(runs, C, most) for C in (given, 10, 1, 0.2, 1 / POINTS) if given >= C)

    return reproduces


def _with_signs(w: int, b: int) -> Reproduces:
    """For a line, undoing the signs must give a nearly optimal one, so the solver need not be exact."""

    def reproduces(runs: Sequence[Run]) -> bool:
        if runs[0].params["kernel"] != "linear":
            return _solving(lambda best, _: w * best.scores + b * best.bias)(runs)
        undone = [
            replace(run, queries=w * b * run.queries, answers=run.answers ^ (b < 0), memory={})
            for run in runs
        ]
        return (C := runs[0].params["C"]) > 0.1 and _is_near(undone, C, FINE) and not _is_near(runs, C)

    return reproduces


def _has_hard_margin(runs: Sequence[Run]) -> bool:
    """Only where the code was given a C small enough to tell, on the problems that have a hard margin."""
    small = runs[0].params["C"] == runs[0].asked.get("C", HARD) <= 1
    return small and _solving(C=HARD)(runs) and not _solving()(_solvable(runs, HARD))


def _problems(params: Params) -> Iterator[ProbeProblem]:
    """Off the origin, so that b matters, and of unit spread, so that standardising does not.

    Those that a line separates come first: code for a hard margin may never end on the others.
    """
    for seed, (apart, second) in enumerate([(0.5, 12), (0.2, 9), (0.3, 14), (0, 12), (0, 14), (0, 10)]):
        random = np.random.default_rng(seed)
        X, y = random.normal(size=(POINTS, 2)) * (1, 1.5), (np.arange(POINTS) < second).astype(int)
        X[:, 0] = (2 * y - 1) * (abs(X[:, 0]) + apart if apart else X[:, 0] + 1.1)
        turn = np.exp(1j * (0.5 + 1.1 * seed))
        X = X @ [[turn.real, turn.imag], [-turn.imag, turn.real]]
        X = (X - X.mean(axis=0)) / X.std(axis=0) + (-1) ** seed * 1.0 * np.array([turn.real, turn.imag])
        order = random.permutation(POINTS)
        problem = ProbeProblem.around(X[order], y[order])
        doubled = {"gamma": 2 * params["gamma"]} if seed % 2 else {}  # γ = 1 hides most mistakes with it
        yield replace(
            problem, queries=np.vstack([problem.queries, ORIGIN]), changes={"class_weight": None, **doubled}
        )


def _settings(runs: Sequence[Run], free: Collection[str]) -> Iterator[Params]:
    """An unknown argument may be C, λ, γ, σ or the degree, and a loss may be a sum or a mean."""
    others = {name: value for name, value in runs[0].unmatched.items() if not re.search(SOLVER, name.lower())}
    params, numbers = runs[0].params, replace(runs[0], unmatched=others).numbers

    def values(name: str, *others: Any) -> list[dict[str, Any]]:
        return [{}, *({name: value} for value in dict.fromkeys(others) if name in free)]

    kernels = [params["kernel"]]
    if "kernel" in free:  # RBF is last, since a narrow one comes near to any boundary
        kernels = (
            ["linear"] if all(_is_line(r.queries[:-2], r.answers[:-2]) for r in runs) else ["poly", "rbf"]
        )
    lambdas = [1 / (times * value) for value in numbers for times in (POINTS, 2 * POINTS, 1)]
    penalties = values("C", *lambdas, *(value for value in numbers if value >= 0.1), 10.0, np.inf)
    if "C" not in free:
        penalties += [{"C": params["C"] / times} for times in (2, POINTS)]
    widths = [gamma for value in numbers for gamma in (1 / (2 * value**2), value, 1 / value**2)]
    shapes: dict[str, list[list[dict[str, Any]]]] = {
        "linear": [[{}]],
        # An argument comes first: σ = 1 happens to give the γ that ours takes from the probe problems.
        "rbf": [values("gamma", *widths)[1:] + values("gamma", 1.0, 0.1, 2.0, 10.0)],
        "poly": [[{}, {"gamma": 1.0}], values("degree", 2, 4), values("coef0", 0.0)],
    }
    for kernel in kernels:
        for parts in itertools.product(penalties, *shapes[kernel]):
            yield {"kernel": kernel} | {name: value for part in parts for name, value in part.items()}


VARIANTS = (
    Variant(tr("It finds the same optimum, to within a solver’s tolerance."), _solving()),
    Variant(tr("It answers as an SVM that penalises b along with the weights."), _solving(bias=1)),
    Variant(
        tr("It answers as an SVM trained without b, which this kernel allows."),
        _solving(bias=0, kernels=["rbf", "poly"]),
    ),
)
MISTAKES: Sequence[Mistake[Reproduces]] = (
    Mistake(tr("The bias b is missing from its predictions."), _has_no_bias),
    Mistake(tr("The bias b has the wrong sign."), _with_signs(1, -1)),
    Mistake(
        tr("It takes b from support vectors with α = C too. Only those with 0 < α < C lie on a margin."),
        lambda runs: any(_bias_from(pick)(runs) for pick in (np.mean, itemgetter(0), itemgetter(-1))),
    ),
    Mistake(tr("It gives each side the other side’s class."), _with_signs(-1, -1)),
    Mistake(
        tr("Its predictions add up αK without the labels y."),
        _solving(lambda best, run: _gram(run.params)(run.queries, run.X) @ best.alpha + best.bias),
    ),
    Mistake(
        tr("It puts the boundary on a margin, where f is ±1, not where f is 0."),
        lambda runs: (
            _solving(lambda best, _: best.scores + best.bias - 1)(runs)
            or _solving(lambda best, _: best.scores + best.bias + 1)(runs)
        ),
    ),
    Mistake(tr("C does not limit α, so the margin is hard."), _has_hard_margin),
    Mistake(tr("Its RBF kernel does not square the distance."), _rbf(lambda gamma, d: gamma * d**0.5)),
    Mistake(tr("Its RBF kernel divides by γ instead of multiplying."), _rbf(lambda gamma, d: d / gamma)),
    Mistake(tr("Its RBF kernel takes γ for the width σ."), _rbf(lambda gamma, d: d / (2 * gamma**2))),
    Mistake(tr("Its RBF kernel ignores γ."), _rbf(lambda _, d: d)),
    Mistake(
        tr("It uses the linear kernel, not the one asked for."),
        _solving(gram=lambda _: LinearKernel(), kernels=["rbf", "poly"]),
    ),
)
LOOSE_VARIANTS = (
    Variant(tr("Its boundary is close to an optimal one."), _stops_early(FINE)),
    Variant(
        tr("Its boundary is only roughly optimal. A rough solver does that, but so can a small mistake."),
        _stops_early(ROUGH),
    ),
)
RUBRIC = Rubric(_problems, _settings, VARIANTS, MISTAKES, LOOSE_VARIANTS, any_points=False)
