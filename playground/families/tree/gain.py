"""Information gain against the threshold in one node, and a split of the user's own.

One grip on the plane does two jobs. The node is the one at `depth` whose rectangle holds it, a choice that
means the same after any refit. The user's split runs through it, across `feature`. Its position is `at`.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.trees import Tree
from algorithms.trees.impurity import gain_curve, impurity, information_gain
from playground.core.fit import Fit
from playground.core.geometry import FARTHEST, Box, Point, View
from playground.core.inspector import Inquiry, Inspector
from playground.core.marks import Boxes, Label, Lines, Mark, Points
from playground.core.params import Choice, Number
from playground.core.sheet import Axis, Change, Chart, Handle, Sheet
from playground.core.text import Advice, Block, Math, Span, Styled, Table, counted
from playground.families.tree.board import Board, fixed_lines
from playground.families.tree.overlays import node_boxes
from playground.families.tree.params import CRITERION
from playground.families.tree.plane import cut_across
from playground.families.tree.wording import Wording

INKS = {"entropy": "accent", "gini": "second", "error": "muted"}
FEATURES = ("x", "y")
FORMULA = Math(r"I - (n_L/n)\,I_L - (n_R/n)\,I_R")
MOST_STEPS = 600  # of a curve; more would be finer than the pixels
STACKED_FROM = 430.0  # the height of a sheet that has room for one chart above the other


@dataclass(frozen=True, eq=False)
class Sample:
    """The training points in one node."""

    points: Floats  # (n, 2) in the data's units
    codes: Ints  # (n,) indices into the model's classes
    n_classes: int

    @classmethod
    def within(cls, fit: Fit, node: int) -> "Sample":
        low, high = fit.model.tree_.boxes()[node].T
        inside = ((low < fit.X) & (high >= fit.X)).all(axis=1)
        return cls(fit.points[inside], np.searchsorted(fit.slots, fit.y[inside]), len(fit.slots))

    def children(self, feature: int, threshold: float) -> tuple[Ints, Ints]:
        """The class counts on each side of a split."""
        goes_left = self.points[:, feature] <= threshold
        left, right = (np.bincount(self.codes[s], minlength=self.n_classes) for s in (goes_left, ~goes_left))
        return left, right

    def staircase(self, feature: int, criterion: str) -> Floats:
        """(threshold, gain) along a path. The gain changes only where the threshold passes a point."""
        values = np.unique(self.points[:, feature])
        _, gains = gain_curve(self.points[:, feature], self.codes, self.n_classes, criterion)
        steps = np.column_stack([values[:-1], gains, values[1:], gains]).reshape(-1, 2, 2)
        if len(steps) > MOST_STEPS:
            even = np.searchsorted(values[:-2], np.linspace(values[0], values[-1], MOST_STEPS))
            steps = steps[np.union1d(even, [gains.argmax()])]
        return np.vstack([[values[0], 0.0], steps.reshape(-1, 2), [values[-1], 0.0]])


def sheets(inquiry: Inquiry) -> Iterator[Sheet]:
    fit, tree = inquiry.fit, inquiry.fit.model.tree_
    words = Wording(fit, tree)
    depth_control, feature_control = _controls(words)
    depth = min(inquiry.setting(depth_control), int(tree.depth.max()))
    feature = FEATURES.index(inquiry.setting(feature_control))
    placed = _placed_grip(inquiry)
    node = int(tree.path(fit.to_model(placed)[0])[: depth + 1][-1]) if placed else _busiest(tree, depth)

    boxes = inquiry.remember(("boxes", fit.key), lambda: node_boxes(tree, fit.scaler))
    sample = Sample.within(fit, node)
    x, y = placed or np.median(sample.points, axis=0).tolist()
    curves = inquiry.remember(
        ("gain", fit.key, node), lambda: [{c: sample.staircase(f, c) for c in INKS} for f in (0, 1)]
    )
    ceiling = max(curve[:, 1].max() for own in curves for curve in own.values())
    charts = [
        _chart(words, node, sample, curves[axis], ceiling if ceiling > 1e-9 else 1.0, axis, (x, y), feature)
        for axis in (0, 1)
    ]
    cut = [cut_across(boxes[node], feature, (x, y)[feature], inquiry.box)]
    width, height = inquiry.size
    yield Sheet(
        charts,
        _arithmetic(words, node, sample, feature, (x, y)[feature], Board.above(0, inquiry), depth),
        columns=1 if height >= STACKED_FROM and width < 1.4 * height else 2,
        legend=[mark for chart in charts for mark in chart.marks] if height >= STACKED_FROM else (),
        type_size=11.0 if width < 420 else 12.0,
        plane=[*_spotlight(boxes[node]), Lines(cut, "paper", 5.0), Lines(cut, "text", 2.4, dashed=True)],
        handles=[Handle((x, y), lambda to: Change({"at": (float(to[0]), float(to[1]))}))],
        controls=[(depth_control, depth), (feature_control, FEATURES[feature])],
    )


def _controls(words: Wording) -> tuple[Number, Choice]:
    depth = Number(
        "depth", "Node depth", "Look at the node of this depth that holds the grip on the plane.", 0,
        low=0, high=max(int(words.tree.depth.max()), 1), integer=True, accepts=(0, 10**9),
    )  # fmt: skip
    options = dict(zip(FEATURES, words.names_within(14), strict=True))
    return depth, Choice("feature", "Your split", "The feature that your split tests.", "x", options=options)


def _placed_grip(inquiry: Inquiry) -> Point | None:
    at = inquiry.numbers("at", 2)
    return (at[0], at[1]) if at and all(abs(value) < FARTHEST for value in at) else None


def _busiest(tree: Tree, depth: int) -> int:
    """The node of this depth with the most points outside its majority."""
    nodes = np.flatnonzero(tree.depth == depth)
    counts = tree.counts[nodes]
    return int(nodes[(counts.sum(axis=1) - counts.max(axis=1)).argmax()])


def _chart(
    words: Wording,
    node: int,
    sample: Sample,
    curves: dict[str, Floats],
    ceiling: float,
    axis: int,
    grip: Point,
    feature: int,
) -> Chart:
    """The gains along one axis. Pressing or dragging in it moves the user's split there."""
    low, high = sample.points[:, axis].min().item(), sample.points[:, axis].max().item()
    left, right = np.reshape(Box.around(sample.points, padding=0.05), (2, 2))[axis].tolist()
    view = Box(left, right, -0.04 * ceiling, 1.12 * ceiling)
    criterion = words.fit.params["criterion"]

    def dot(threshold: float, name: str) -> Floats:
        return np.array([[threshold, information_gain(*sample.children(axis, threshold), name)]])

    def move(to: Point) -> Change:
        at = list(grip)
        at[axis] = min(max(float(to[0]), low), high)  # staying among its points keeps the same node
        return Change({"at": tuple(at), "feature": FEATURES[axis]})

    marks: list[Mark] = [
        Lines([curve], INKS[name], 1.9 if name == criterion else 1.2, legend=CRITERION.show(name))
        for name, curve in curves.items()
    ]
    if words.tree.feature[node] == axis:
        chosen = dot(words.threshold(node), criterion)
        marks.append(Points(chosen, "text", 11, "circle", hollow=True, legend="the tree's split"))
        marks.append(Label(tuple(chosen[0]), "tree", size=10, anchor=(1, 0.5), offset=(-9, 3)))
    if feature == axis:
        upright = np.array([[grip[axis], view.bottom], [grip[axis], view.top]])
        marks.append(Lines([upright], "text", 1.3, dashed=True, legend="your split"))
        marks += [Points(dot(grip[axis], name), ink, 6) for name, ink in INKS.items()]
    return Chart(
        marks, View(view, aspect=None), Axis(words.axis_names[axis]), Axis(),
        legend=False, on_press=move, on_drag=lambda _, to: move(to),
    )  # fmt: skip


def _arithmetic(
    words: Wording, node: int, sample: Sample, feature: int, threshold: float, board: Board, depth: int
) -> list[Block]:
    left, right = sample.children(feature, threshold)
    n = len(sample.codes)
    short = n < 1000 or board.width > 420
    weights = [f"{side.sum()}/{n}" if short else _figure(side.sum() / n) for side in (left, right)]
    rows: list[list[Span]] = []
    for name, ink in INKS.items():
        before, *after = (_figure(impurity(counts, name)) for counts in (left + right, left, right))
        terms = (f"{weight} × {mix}" for weight, mix in zip(weights, after, strict=True))
        gain = _figure(information_gain(left, right, name))
        label = Styled(CRITERION.show(name), ink, bold=True)
        rows.append([label, " − ".join([before, *terms]), Styled(gain, bold=True)])

    test = f"{words.names_within(board.letters // 3 + 1)[feature]} ≤ {words.position(threshold, feature)}"
    present = left + right > 0
    sides = " | ".join(f"({', '.join(map(str, side[present]))})" for side in (left, right))
    if len(test) + len(sides) > board.letters:
        sides = f"{left.sum():,} | {right.sum():,} points"
    if words.tree.feature[node] < 0:
        advice = f"A leaf of {counted(n, 'point')}. Drag the grip out, or lower the depth."
    elif depth == 0:
        advice = "Drag your split. Raise the depth for other nodes."
    else:
        advice = "Drag the grip into another node to select it."
    return [
        fixed_lines(f"Yours, {test}: {sides}"),
        Table(["", FORMULA, "gain"], rows),
        fixed_lines(Advice(advice)),
    ]


def _figure(value: Floats) -> str:
    return f"{float(value):.3f}"


def _spotlight(edges: Floats) -> list[Mark]:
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
    return [Boxes(veil, "paper", 0.62), Boxes(edges.reshape(1, 4), outline="accent", width=2.2)]


GAIN = Inspector("gain", "Gain", "What every split of one node would gain. Drag a split of your own.", sheets)
