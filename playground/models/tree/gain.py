"""Information gain against the threshold in one node, and a split of the user's own.

One grip on the plane does two jobs. The node is the one at `depth` whose rectangle holds it, a choice that
means the same after any refit. The user's split runs through it, across `feature`. Its position is `at`.
Among many features, words or gain ratios, gain_by_feature.py answers instead.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.trees import DecisionTree, Tree
from algorithms.trees.impurity import impurity
from playground.core.content import Axis, Change, Chart, Handle, OptionValue, ViewContent
from playground.core.fit import Fit
from playground.core.geometry import FARTHEST, AxisLimits, Box, Point
from playground.core.marks import Boxes, Label, Lines, Mark, Points, Polygons
from playground.core.messages import tr
from playground.core.params import Choice
from playground.core.text import Block, Math, Span, Styled, Table, spans
from playground.core.view import ViewContext
from playground.explain.highlights import SENTENCE_LINES
from playground.models.tree import gain_by_feature
from playground.models.tree.impurities import FORMULAS, depth_control, impurity_line
from playground.models.tree.layers import node_boxes, split_segments
from playground.models.tree.offers import goes_by_feature
from playground.models.tree.params import CRITERION
from playground.models.tree.plane import cut_across
from playground.models.tree.splitting import SAME_GAIN, NodeSample, figure
from playground.models.tree.wording import Wording

FEATURES = ("x", "y")


@dataclass(frozen=True, eq=False)
class TrialSplit:
    """The user's split of one node."""

    words: Wording
    node: int
    sample: NodeSample
    feature: int
    grip: Floats  # (2,)

    @property
    def criterion(self) -> str:
        return str(self.words.fit.params["criterion"])

    @property
    def cut(self) -> float:
        return float(self.grip[self.feature])

    @property
    def children(self) -> Ints:
        return self.sample.children(self.feature, self.cut)

    @property
    def trees_gain(self) -> float:
        return self.words.tree.gain(self.node, self.criterion)

    @property
    def is_the_trees(self) -> bool:
        tree = self.words.tree
        same_feature = tree.feature[self.node] == self.feature
        return same_feature and np.array_equal(self.children[0], tree.counts[tree.left[self.node]])


def split_at(fit: Fit[DecisionTree], point: Point, reach: Point) -> dict[str, OptionValue] | None:
    """The options that open this view on the split nearest a click, if one is within reach."""
    tree = fit.model.tree_
    nodes, extents = split_segments(tree, fit)
    if not len(nodes):
        return None
    low, high = extents[:, :, 0], extents[:, :, 1]
    away = np.hypot(*((np.clip(point, low, high) - point) / reach).T)
    best = int(away.argmin())
    if away[best] > 1:
        return None
    inset = np.minimum(reach, (high[best] - low[best]) / 2) / 2  # a node's own wall may lie outside it
    x, y = np.clip(point, low[best] + inset, high[best] - inset).tolist()
    node = nodes[best]
    if goes_by_feature(fit):
        return {"node": int(node)}
    return {"depth": int(tree.depth[node]), "at": (x, y), "feature": FEATURES[tree.feature[node]]}


def contents(context: ViewContext[DecisionTree]) -> Iterator[ViewContent]:
    fit, tree = context.fit, context.fit.model.tree_
    if goes_by_feature(fit):
        yield from gain_by_feature.contents(context)
        return
    words = Wording(fit, tree)
    depths = depth_control(words)
    depth = min(context.setting(depths), int(tree.depth.max()))
    placed = _placed(context)
    node = _busiest(tree, depth)
    if placed is not None:
        node = int(tree.path(fit.scaler.transform(placed))[: depth + 1][-1])
    features = Choice(
        "feature", tr("Your split"), tr("The feature that your split tests."),
        FEATURES[max(tree.feature[node], 0) if placed is None else 0],
        options=dict(zip(FEATURES, words.names_within(14), strict=True)),
    )  # fmt: skip
    trial = _trial(context, words, node, FEATURES.index(context.setting(features)), placed)
    curves = context.remember(
        ("gain", fit.key, node), lambda: [{c: trial.sample.staircase(f, c) for c in FORMULAS} for f in (0, 1)]
    )
    edges = context.remember(("boxes", fit.key), lambda: node_boxes(tree, fit.scaler))[node]
    cuts = [cut_across(edges, trial.feature, trial.cut, context.box)]
    yield ViewContent(
        [_chart(trial, curves)],
        [_sentence(trial, max(own[trial.criterion][:, 1].max() for own in curves))],
        details=_arithmetic(trial),
        text_lines=SENTENCE_LINES - 1,
        plane=[*_veil(edges), Lines(cuts, "paper", 5.0), Lines(cuts, "own", 2.6, legend=tr("your split"))],
        handles=[Handle((float(trial.grip[0]), float(trial.grip[1])), lambda to: _moved(trial, to))],
        controls=[(depths, depth), (features, FEATURES[trial.feature])],
    )


def _placed(context: ViewContext[DecisionTree]) -> Floats | None:
    at = context.numbers("at", 2)
    return np.array(at, dtype=float) if at and all(abs(value) < FARTHEST for value in at) else None


def _busiest(tree: Tree, depth: int) -> int:
    """The node of this depth with the most points outside its majority."""
    nodes = np.flatnonzero(tree.depth == depth)
    counts = tree.counts[nodes]
    return int(nodes[(counts.sum(axis=1) - counts.max(axis=1)).argmax()])


def _trial(
    context: ViewContext[DecisionTree], words: Wording, node: int, feature: int, grip: Floats | None
) -> TrialSplit:
    """Until it is dragged, the cut is the tree's own."""
    sample = NodeSample.within(context.fit, node)
    if grip is None:
        grip = np.median(sample.points, axis=0)
        if words.tree.feature[node] >= 0:
            grip[words.tree.feature[node]] = words.threshold(node)
    return TrialSplit(words, node, sample, feature, grip)


def _moved(trial: TrialSplit, to: Point | Floats) -> Change:
    return Change({"at": (float(to[0]), float(to[1])), "feature": FEATURES[trial.feature]})


def _chart(trial: TrialSplit, curves: list[dict[str, Floats]]) -> Chart:
    """The gains along one feature. Pressing or dragging in it moves the cut there."""
    words, axis, criterion = trial.words, trial.feature, trial.criterion
    values, yours = trial.sample.points[:, axis], trial.sample.gain(trial.children, criterion)
    left, right = np.reshape(Box.around(trial.sample.points, padding=0.05), (2, 2))[axis].tolist()
    ceiling = max(yours, *(curve[:, 1].max() for own in curves for curve in own.values()))
    top = 1.12 * (ceiling if ceiling > SAME_GAIN else 1.0)

    def move(to: Point) -> Change:
        at = trial.grip.copy()
        at[axis] = np.clip(to[0], values.min(), values.max())  # staying among its points keeps the node
        return _moved(trial, at)

    rival = float(curves[1 - axis][criterion][:, 1].max())
    other = tr("best on {feature}", feature=words.names_within(14)[1 - axis])
    uprights = np.array([[[trial.cut, -top], [trial.cut, top]]])
    marks: list[Mark] = [
        Polygons([curves[axis][criterion]], "faint", 0.45),
        Lines([np.array([[left, rival], [right, rival]])], "muted", 0.8),
        *(impurity_line(curve, name, criterion) for name, curve in curves[axis].items()),
        Label((right, rival), other, "muted", anchor=(1, 0), offset=(-5, 3), backdrop=True),
        Lines(uprights, "own", 1.5, legend=tr("your split")),
        Points(np.array([[trial.cut, yours]]), "own", 8),
    ]
    if words.tree.feature[trial.node] == axis:
        peak = (words.threshold(trial.node), trial.trees_gain)
        label = Label(peak, tr("the tree's split"), bold=True, backdrop=True)
        side = 1 if peak[0] < (left + right) / 2 else -1
        marks += [
            Points(np.array([peak]), "text", 10),
            replace(label, anchor=((1 - side) / 2, 0), offset=(8 * side, 6)),
        ]
    return Chart(
        marks, AxisLimits(Box(left, right, -0.02 * top, top), aspect=None),
        Axis(tr("where to cut {feature}", feature=words.axis_names[axis])), Axis(tr("gain")),
        advice=tr("drag to try another cut"), on_press=move, on_drag=lambda _, to: move(to),
    )  # fmt: skip


def _sentence(trial: TrialSplit, best: float) -> Block:
    words, yours = trial.words, figure(trial.sample.gain(trial.children, trial.criterion))
    if words.tree.feature[trial.node] < 0:
        if np.count_nonzero(words.tree.counts[trial.node]) == 1:
            return (tr("This node holds one class only, so no cut can gain anything and it stays a leaf."),)
        if not np.ptp(trial.sample.points, axis=0).any():
            return (tr("This node's points all lie at one place, so no cut can part them."),)
        template = tr("The tree's limits keep this node a leaf; your split would gain **{yours}**.")
        model = cast(DecisionTree, words.fit.model)
        if model.full_tree_.feature[model.kept_nodes_[trial.node]] >= 0:
            template = tr("Pruning has made this node a leaf; your split would gain **{yours}**.")
        return spans(template, yours=yours)
    if trial.trees_gain < best - SAME_GAIN:
        template = tr(
            "The tree took **{test}**, which gains {gain}, the most of any cut that leaves enough points "
            "on each side; yours gains {yours}."
        )
    elif trial.is_the_trees:
        template = tr(
            "The tree tried every cut on both features and took **{test}**, because none leaves the two "
            "sides purer: it gains {gain}."
        )
    else:
        template = tr(
            "The tree took **{test}** because no cut leaves the two sides purer: it gains {gain}, and "
            "yours gains {yours}."
        )
    return spans(template, test=words.test(trial.node), gain=figure(trial.trees_gain), yours=yours)


def _arithmetic(trial: TrialSplit) -> list[Block]:
    words, children = trial.words, trial.children
    parent, weights = children.sum(axis=0), trial.sample.weights
    limit = words.cut(trial.node, trial.cut, trial.feature)
    names = [tr("node"), f"≤ {limit}", f"> {limit}"]
    itemised = np.count_nonzero(parent) <= 3 and parent.sum() < 1000
    rows: list[list[Span]] = [
        [
            name,
            " + ".join(map(str, counts[parent > 0])) if itemised else f"{counts.sum():,}",
            *(figure(impurity(counts * weights, kind)) for kind in FORMULAS),
        ]
        for name, counts in zip(names, [parent, *children], strict=True)
    ]
    gains = (Styled(figure(trial.sample.gain(children, kind)), bold=True) for kind in FORMULAS)
    terms = "".join(
        f" − {round(child.sum(), 2):g}/{round(parent @ weights, 2):g}"
        f" × {figure(impurity(child, trial.criterion))}"
        for child in children * weights
    )
    return [
        Table(
            [words.names_within(10)[trial.feature], tr("points"), *map(CRITERION.show, FORMULAS)],
            [*rows, [Styled(tr("gain"), bold=True), "", *gains]],
        ),
        spans(
            tr("{criterion} gain = {formula} = {sum} = **{gain}**"),
            criterion=CRITERION.show(trial.criterion),
            formula=Math(r"I - \Sigma_{j=1}^{m} (n_j/n)\,I_j"),
            sum=figure(impurity(parent * weights, trial.criterion)) + terms,
            gain=figure(trial.sample.gain(children, trial.criterion)),
        ),
        *words.weights_note,
    ]


def _veil(edges: Floats) -> list[Mark]:
    """Outlines a node and fades the rest of the plane."""
    left, right, bottom, top = edges
    far = np.inf
    rest = [
        (-far, left, -far, far),
        (right, far, -far, far),
        (left, right, -far, bottom),
        (left, right, top, far),
    ]
    veil = np.array([side for side in rest if side[0] < side[1] and side[2] < side[3]]).reshape(-1, 4)
    return [Boxes(veil, "paper", 0.62), Boxes(edges.reshape(1, 4), outline="own", width=1.4)]
