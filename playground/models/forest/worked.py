"""A random forest by hand: each tree's sample, its way to the probe, and the vote."""

from collections.abc import Iterator

from algorithms.arrays import Ints
from algorithms.trees import RandomForest
from algorithms.trees.sampling import child_keys, shuffled_features, tree_keys
from playground.core.fit import Fit
from playground.core.geometry import Point
from playground.core.messages import plural_template, tr, trn
from playground.core.text import Block, Span, Table, spans
from playground.explain.votes import Tally
from playground.explain.worked.example import Example, round_spot
from playground.explain.worked.numerals import series, vector
from playground.explain.worked.paper import Paper, Part
from playground.models.tree.worked_splits import WorkedNode, counts_key, in_same_order, ratio, rules

MOST_IN_FULL = 5  # trees; of the others, only the sample and the vote are given


def forest_paper(
    fit: Fit[RandomForest], probe: Point | None, classes: tuple[int, int] | None = None
) -> Paper:
    probe = probe or round_spot(fit)
    example, count = Example.of(fit, probe, scaled=False).shortest(in_same_order), fit.params["n_estimators"]
    choices = fit.model.member_predictions(fit.to_model(probe))[:, 0]
    tally = Tally.of(fit.class_ids, choices)
    roots = [_root(example, number) for number in range(count)]
    givens: list[Block] = [
        (
            tr(
                "Below are each tree's bootstrap sample, and the features that it drew at each node on the "
                "way to the probe. “3×2” means that point 3 was drawn twice, and counts twice. Of equally "
                "good splits take the one on the feature drawn first, and then the lowest."
            ),
        )
    ]
    parts = []
    for number, root in enumerate(roots[:MOST_IN_FULL], start=1):
        steps = list(_steps(root, number))
        draws = " → ".join(series(example.axes[feature] for feature in features) for _, features in steps)
        text = tr("**Tree {number}**: points {sample}. Features: {draws}.")
        givens.append(spans(text, number=number, sample=root.members, draws=draws or tr("none needed")))
        parts.append(_tree(root, number, steps))
    if len(others := choices[MOST_IN_FULL:]):
        text = plural_template(
            "The other {n} tree votes {counts}.", "The other {n} trees vote {counts}.", len(others)
        )
        counts = ratio(Tally.of(fit.class_ids, others).votes.tolist())
        givens.append((*spans(text, n=len(others), counts=counts), " ", *counts_key(example.fit)))
    parts.append(_vote(example, roots, choices, tally))

    at = vector(example.query)
    opening = trn(
        "A forest of {n} tree is to classify the probe at {at}.",
        "A forest of {n} trees is to classify the probe at {at}.",
        count,
        at=at,
    )
    if count == 1:
        text = tr("The probe at {at} is class {name}, by the vote of the only tree.")
    else:
        text = tr("The probe at {at} is class {name}, with {votes} of the {count} votes.")
    answer = spans(text, at=at, name=example.name(tally.winner), votes=int(tally.votes.max()), count=count)
    setting = [(opening,), *rules(example), *example.remarks()]
    return Paper(tr("A random forest by hand"), setting, example.table(), probe, parts, answer, givens)


def _root(example: Example[RandomForest], index: int) -> WorkedNode:
    model = example.fit.model
    draws = {point: int(n) for point, n in enumerate(model.bootstrap_counts(index)) if n}
    return WorkedNode(example, model.member(index), 0, draws)


def _steps(root: WorkedNode, number: int) -> Iterator[tuple[WorkedNode, list[int]]]:
    """The splits on the way to the probe, each with the features that the forest drew for it."""
    params = root.example.fit.params
    key = tree_keys(params["random_state"], number)[-1:]
    for node in root.route()[:-1]:
        order = shuffled_features(key, 2)[0].tolist()
        drawn = order[: params["max_features"]]
        yield node, drawn if node.candidates(drawn) else order
        key = child_keys(key)[[0 if node.probe_goes_left else 1]]


def _tree(root: WorkedNode, number: int, steps: list[tuple[WorkedNode, list[int]]]) -> Part:
    example, leaf = root.example, root.route()[-1]
    working: list[Block] = []
    if number == 1:
        repeats = tr("In a sample, “3×2” means that point 3 was drawn twice, and counts twice.")
        working += [(repeats,), counts_key(example.fit)]
    opening = spans(tr("The root holds the sample: {points}."), points=root.members)
    for node, features in steps:
        names = series(example.axes[feature] for feature in features)
        if len(features) > example.fit.params["max_features"]:
            drawn = tr(
                "The first feature that it draws allows no split, so it draws both: {names}.", names=names
            )
        else:
            drawn = tr("It draws {names}.", names=names)
        working += [(*opening, " ", drawn), *node.working(features), *node.rounding_remarks()]
        left = node.probe_goes_left
        text = tr("The probe has {test}, and that side holds: {points}.")
        opening = spans(text, test=node.test(holds=left), points=node.child(left).members)
    working.append((*opening, " ", *leaf.verdict()))
    working.append(spans(tr("Tree {number} votes for {name}."), number=number, name=leaf.winner))
    task = tr("Grow tree {number} as far as the probe's leaf, and give its vote.", number=number)
    return Part((task,), tr("Tree {number}", number=number), working)


def _vote(example: Example[RandomForest], roots: list[WorkedNode], choices: Ints, tally: Tally) -> Part:
    text = tr("Tree {number} draws {sample} and votes for {name}.")
    working: list[Block] = [
        spans(text, number=index + 1, sample=roots[index].members, name=example.name(choices[index]))
        for index in range(MOST_IN_FULL, len(roots))
    ]
    rows: list[list[Span]] = [[example.name(index), str(n)] for index, n in enumerate(tally.votes)]
    working.append(Table([tr("class"), tr("votes")], rows))
    working.append(tally.verdict(example.name(tally.winner), tr("The forest says {name}.")))
    return Part((tr("Count the votes, and classify the probe."),), tr("The vote"), working, plane=())
