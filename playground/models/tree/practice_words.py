"""The practice problem on words. Any change to `_draw` changes the problems that teachers have shared."""

import math
from dataclasses import replace
from fractions import Fraction

from playground.core.messages import tr, trc
from playground.explain.questions import NumberQuestion, Slip
from playground.explain.worked.numerals import fixed, series
from playground.explain.worked.problems import Dice, Exercise, Practice, Spot, Task
from playground.models.tree.slips import SLIPS, gain, gain_slips
from playground.models.tree.worked_splits import Counts, impurity, impurity_terms, ratio

SHAPES = trc("shape", "round"), trc("shape", "square"), trc("shape", "long")
SIZES = trc("size", "small"), trc("size", "medium"), trc("size", "large")
AXES = {tr("shape"): SHAPES, tr("size"): SIZES}
ROWS = 12


def _counts(problem: Exercise, cells: list[Spot]) -> Counts:
    labels = [label for point, label in zip(problem.points, problem.labels, strict=True) if point in cells]
    return labels.count(0), labels.count(1)


def _branches(problem: Exercise, axis: int) -> list[Counts]:
    return [_counts(problem, [p for p in problem.points if p[axis] == word]) for word in range(3)]


def _cost(branches: list[Counts]) -> Fraction:
    """2 to the power n × the branches' entropy, which is exact."""
    return math.prod((Fraction((a + b) ** (a + b), a**a * b**b) for a, b in branches), start=Fraction(1))


def _draw(dice: Dice) -> Exercise | None:
    probe, *points = [(dice.choice(range(3)), dice.choice(range(3))) for _ in range(ROWS + 1)]
    problem = Exercise(points, dice.labels(ROWS), probe, {"criterion": "entropy"})
    splits = [_branches(problem, axis) for axis in (0, 1)]
    if any(min(map(sum, branches)) < 2 or len(set(map(sum, branches))) == 1 for branches in splits):
        return None  # equal branches would hide whether their weights were used
    best, other = sorted(splits, key=_cost)
    branch, cell = best[probe[splits.index(best)]], _counts(problem, [probe])
    deciding = cell if sum(cell) else branch
    return problem if 2 * _cost(best) < _cost(other) and min(branch) and len(set(deciding)) > 1 else None


def _entropy(counts: Counts) -> str:
    return fixed(impurity(counts, "entropy"), 4)


def _gain_task(problem: Exercise, setting: str, axis: int) -> Task:
    (name, words), branches = list(AXES.items())[axis], _branches(problem, axis)
    value, root = gain(branches, "entropy"), _entropy(_counts(problem, problem.points))
    terms = "".join(f" − {sum(counts)}/{ROWS} × {_entropy(counts)}" for counts in branches)
    each = series(f"{word} {ratio(counts)}" for word, counts in zip(words, branches, strict=True))
    return Task(
        tr("The gain of {feature}", feature=name),
        setting,
        tr("What does a split on {feature} gain at the root? Give three decimal places.", feature=name),
        NumberQuestion(f"{value:.12f}", 0.001),
        tr(
            "Its branches have A:B = {counts}.\nThe gain is {gain}.",
            counts=each,
            gain=f"{root}{terms} ≈ {fixed(value, 3)}",
        ),
        hint=tr("Count each class in each of the three branches, and find their entropies first."),
        slips=gain_slips(branches, "entropy"),
    )


def _ratio_task(problem: Exercise, setting: str) -> Task:
    branches = min((_branches(problem, axis) for axis in (0, 1)), key=_cost)
    value, sizes = gain(branches, "entropy"), tuple(map(sum, branches))
    split, root = (
        float(impurity(sizes, "entropy")),
        float(impurity(_counts(problem, problem.points), "entropy")),
    )
    hint = tr("Divide the gain by the entropy of the branches' sizes, whatever their classes.")
    return Task(
        tr("A gain ratio"),
        setting,
        tr("What is the gain ratio of the feature that gains more? Give three decimal places."),
        NumberQuestion(f"{value / split:.12f}", 0.001),
        tr(
            "Its split information is {terms} ≈ {split}, so its gain ratio is {quotient}.",
            terms=impurity_terms(sizes, "entropy"), split=fixed(split, 4),
            quotient=f"{fixed(value, 4)} / {fixed(split, 4)} ≈ {fixed(value / split, 3)}",
        ),
        hint=hint,
        slips=[
            Slip(tr("That is the gain itself."), value, hint),
            Slip(tr("That is what dividing by the root's entropy gives."), value / root, hint),
            Slip(tr("That is what dividing by the number of branches gives."), value / 3, hint),
        ],
    )  # fmt: skip


def _tasks(problem: Exercise) -> list[Task]:
    root, (x, y) = _counts(problem, problem.points), problem.probe
    setting = tr(
        "A decision tree is grown on these twelve rows with **entropy** (base 2), and one branch for each "
        "word. Where a cell holds several rows, its counts are written under it."
    )
    rule = tr("A word that has no branch at a node takes that node's commonest class.")
    classify = Task.classify(
        problem, rule, tr("Follow the probe's words down from the root."), parts=(-2, -1)
    )
    prompt = tr(
        "Which class does the tree give a row that is {shape} and {size}?", shape=SHAPES[x], size=SIZES[y]
    )
    return [
        Task(
            tr("The root's impurity"),
            setting,
            tr("What is the root's impurity? Give three decimal places."),
            NumberQuestion("root_impurity", 0.002),
            tr(
                "The root holds all the points, with A:B = {counts}, so $I$ = {impurity}.",
                counts=ratio(root),
                impurity=f"{impurity_terms(root, 'entropy')} = {_entropy(root)}",
            ),
            hint=tr("Start from each class's share of all the points."),
        ),
        *(_gain_task(problem, setting, axis) for axis in (0, 1)),
        _ratio_task(problem, setting),
        replace(classify, prompt=prompt),
    ]


ON_WORDS = Practice(_draw, _tasks, ("splits",), SLIPS, tr("Tree on words"), AXES)
