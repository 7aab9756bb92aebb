"""The ways to edit a tree by hand: a click on the plane, a grip, a typed cut and the buttons.

Options: `tree` holds the cuts, `node` the route to the chosen node, and `at` where its grip is. Just after a
fold, `unfolded` holds the cuts as they were.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from algorithms.trees import DecisionTree
from playground.core.content import Change, Handle
from playground.core.errors import UserError
from playground.core.geometry import Box, Point
from playground.core.messages import tr
from playground.core.params import Choice, Literal, Param, Value
from playground.core.text import shortened
from playground.core.view import ViewContext
from playground.explain.beat import ONE_NUMBER, typed_numbers
from playground.models.tree.built import BuiltTree, Cut, CutsByRoute, encoded, fitted_cuts, folded
from playground.models.tree.layers import split_segments
from playground.models.tree.plane import node_edges
from playground.models.tree.wording import STEPS_ACROSS, Wording, written_cut

THRESHOLD = Literal("threshold", tr("At"), tr("Points at or below this value go left."), "")
REACH = 0.015  # of the plane: a click this near a cut chooses it
MOST_GRIPS = 8  # beyond this, only the chosen cut has one
MOST_COPIED = 500  # leaves


@dataclass(frozen=True, eq=False)
class Builder:
    context: ViewContext[DecisionTree]
    built: BuiltTree
    node: int  # the chosen one

    @property
    def controls(self) -> list[tuple[Param, Value]]:
        fit, tree = self.built.fit, self.built.tree
        names = {feature: shortened(name) for feature, name in enumerate(fit.dataset.feature_names)}
        help = tr("The feature that the chosen node tests.")
        choice = Choice("feature", tr("Cut on"), help, -1, options={-1: tr("Nothing: a leaf"), **names})
        feature, words, shown = int(tree.feature[self.node]), Wording(fit, tree), ""
        if feature >= 0 and not tree.splits_on_words(self.node):
            shown = words.cut(self.node, words.threshold(self.node), feature).replace(",", "")
        return [(choice, feature), *([(THRESHOLD, shown)] if self._numeric else [])]

    @property
    def actions(self) -> list[tuple[str, Change | None]]:
        fit = self.built.fit
        copy = fit.model.tree_.n_leaves <= MOST_COPIED and self._change(0, fitted_cuts(fit))
        return [
            (tr("Fold into a leaf"), self.fold() if self.built.tree.feature[self.node] >= 0 else None),
            (tr("Copy the fitted tree"), copy or None),
            (tr("Clear"), self._change(0, {}) if self.built.cuts else None),
        ]

    @property
    def handles(self) -> list[Handle]:
        tree, at = self.built.tree, self.context.numbers("at", 2)
        nodes, spans = split_segments(tree, self.built.fit)
        low, high = np.reshape(self.context.box, (2, 2)).T
        handles = []
        for node, span in zip(nodes.tolist(), spans, strict=True):
            if not tree.splits_on_words(node) and (node == self.node or len(nodes) <= MOST_GRIPS):
                ends = np.where(span[:, 0] < span[:, 1], span.T.clip(low, high), span.T)
                x, y = np.clip(at, *ends) if at and node == self.node else ends.mean(axis=0)
                handles.append(Handle((float(x), float(y)), partial(self._dragged, node)))
        return handles

    def choose(self, node: int, at: Point | None = None) -> Change:
        return Change({"node": tuple(map(float, self.built.routes[node])), "at": at, "unfolded": None})

    def fold(self) -> Change:
        change = self._change(self.node, folded(self.built.cuts, self.built.routes[self.node]))
        return Change({**change.options, "unfolded": encoded(self.built.cuts)})

    def clicked(self, at: Point) -> Change:
        """On a cut it chooses that cut. In a leaf it cuts there, by preference across the longer side."""
        fit, tree, box = self.built.fit, self.built.tree, self.context.box
        nodes, spans = split_segments(tree, fit)
        away = np.hypot(*((np.clip(at, spans[:, :, 0], spans[:, :, 1]) - at) / (box.width, box.height)).T)
        if len(nodes) and away.min() <= REACH:
            return self.choose(int(nodes[away.argmin()]), at)
        node = int(tree.path(fit.to_model(at)[0])[-1])
        seen = Box(*node_edges(fit, tree)[node].clip(np.repeat(box[::2], 2), np.repeat(box[1::2], 2)))
        first = int(seen.height / box.height > seen.width / box.width + 1e-9)
        for axis in (first, 1 - first) if tree.feature[node] < 0 else ():
            for feature in np.flatnonzero(fit.axis_of == axis).tolist():
                if self.built.divides(node, cut := self._tidy(node, feature, at[axis])):
                    return self._change(node, self.built.with_cut(node, cut), at)
        return self.choose(node, at)

    def with_feature(self, feature: Value) -> Change:
        """The new cut runs through the grip, or else through the middle of the node's points."""
        assert isinstance(feature, int)
        if feature == self.built.tree.feature[self.node]:
            return Change()
        if feature < 0:
            return self.fold()
        at, axis = self.context.numbers("at", 2), self.built.fit.axis_of[feature]
        values = np.unique(self.built.fit.values[self.built.members[self.node], feature])
        place = values[max(len(values) // 2 - 1, 0) :][:2].mean()
        if at and axis >= 0 and values[0] <= at[axis] < values[-1]:
            place = at[axis]
        return self._placed(self._tidy(self.node, feature, float(place)))

    def with_threshold(self, typed: Value) -> Change:
        feature = int(self.built.tree.feature[self.node])
        feature = feature if feature in self._numeric else self._numeric[0]
        return self._placed((feature, *typed_numbers(typed, 1, ONE_NUMBER)))  # type: ignore[arg-type]

    @property
    def _numeric(self) -> list[int]:
        model = self.built.fit.model
        return [j for j in range(model.tree_.n_features) if j not in model.categorical_features]

    def _placed(self, cut: Cut) -> Change:
        if not self.built.divides(self.node, cut):
            raise UserError(tr("That cut would send all of this node's points the same way."))
        change = self._change(self.node, self.built.with_cut(self.node, cut))
        return Change({name: value for name, value in change.options.items() if name != "at"})

    def _dragged(self, node: int, to: Point) -> Change:
        """It stops at the node's last points, so that neither side is empty."""
        fit, feature = self.built.fit, int(self.built.tree.feature[node])
        values = np.unique(fit.values[self.built.members[node], feature])
        first, last = (3 * values[[0, -1]] + values[[1, -2]]) / 4
        cut = self._tidy(node, feature, float(np.clip(to[fit.axis_of[feature]], first, last)))
        return self._change(node, self.built.with_cut(node, cut), to)

    def _tidy(self, node: int, feature: int, place: float) -> Cut:
        """Rounded as it will be written, so that the diagram gives the very cut."""
        values = self.built.fit.values[:, feature]
        step = (float(np.ptp(values)) or 1.0) / STEPS_ACROSS
        written = written_cut(place, step, values[self.built.members[node]])
        return feature, float(written.replace("−", "-").replace(",", ""))

    def _change(self, node: int, cuts: CutsByRoute, at: Point | None = None) -> Change:
        return Change({**self.choose(node, at).options, "tree": encoded(cuts)})
