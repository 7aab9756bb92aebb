"""A tree that the user builds. It is kept as its cuts, and its counts come from whatever points there are."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Ints
from algorithms.trees import DecisionTree, Tree
from playground.core.content import OptionValue
from playground.core.fit import Fit
from playground.explain.tree_diagram import Route

Cut = tuple[int, float]  # a feature, and a threshold in the data's units, which words ignore
CutsByRoute = Mapping[Route, Cut]  # under a split on words, a route's turn is the word's code


def encoded(cuts: CutsByRoute) -> tuple[float, ...]:
    """For each cut: its depth, that many turns, its feature and its threshold."""
    return tuple(float(n) for route, cut in sorted(cuts.items()) for n in (len(route), *route, *cut))


def decoded(saved: OptionValue) -> dict[Route, Cut]:
    numbers, at, cuts = saved if isinstance(saved, tuple) else (), 0, {}
    while at < len(numbers) and at + 3 <= (end := at + int(numbers[at]) + 3) <= len(numbers):
        *route, feature = map(int, numbers[at + 1 : end - 1])
        cuts[tuple(route)], at = (feature, numbers[end - 1]), end
    return cuts


def folded(cuts: CutsByRoute, route: Route) -> dict[Route, Cut]:
    return {own: cut for own, cut in cuts.items() if own[: len(route)] != route}


def fitted_cuts(fit: Fit[DecisionTree]) -> dict[Route, Cut]:
    tree, routes = fit.model.tree_, list[Route]([()])
    for node, parent in enumerate(tree.parent[1:], start=1):
        turn = tree.value[node] if tree.splits_on_words(parent) else node - tree.left[parent]
        routes.append((*routes[parent], int(turn)))
    thresholds = np.nan_to_num(
        tree.threshold * fit.scaler.scale[tree.feature] + fit.scaler.mean[tree.feature]
    )
    splits = np.flatnonzero(tree.feature >= 0)
    return {routes[node]: (int(tree.feature[node]), float(thresholds[node])) for node in splits}


@dataclass(frozen=True, eq=False)
class BuiltTree:
    fit: Fit[DecisionTree]
    cuts: CutsByRoute
    tree: Tree
    routes: list[Route]  # of each node
    members: list[Ints]  # each node's indices among the training points

    @classmethod
    def of(cls, fit: Fit[DecisionTree], cuts: CutsByRoute) -> "BuiltTree":
        """A cut that does not divide its node's points is passed over, until it does again."""
        routes, members, parents, values, tests = (
            list[Route]([()]),
            list[Ints]([np.arange(len(fit.rows))]),
            [-1],
            [-1],
            [],
        )
        for node, (route, own) in enumerate(zip(routes, members, strict=True)):  # both grow as they are read
            if route not in cuts or len(branches := _branches(fit, own, cuts[route])) < 2:
                tests.append((-1, np.nan))
                continue
            tests.append(test := _in_model_units(fit, cuts[route]))
            for turn, inside in branches.items():
                routes.append((*route, turn))
                members.append(inside)
                parents.append(node)
                values.append(turn if np.isnan(test[1]) else -1)
        codes, fitted = np.searchsorted(fit.class_ids, fit.y), fit.model.tree_
        counts = np.array([np.bincount(codes[own], minlength=len(fit.class_ids)) for own in members])
        features, thresholds = map(np.array, zip(*tests, strict=True))
        links = np.array(parents), np.array(values)
        tree = Tree(features, thresholds, counts, fitted.n_features, fitted.class_weights, *links)
        return cls(fit, cuts, tree, routes, members)

    def node_at(self, route: Route) -> int:
        """The last node on that route."""
        return max(node for node, own in enumerate(self.routes) if own == route[: len(own)])

    def divides(self, node: int, cut: Cut) -> bool:
        return len(_branches(self.fit, self.members[node], cut)) > 1

    def with_cut(self, node: int, cut: Cut) -> dict[Route, Cut]:
        """A cut that only moves keeps those below it."""
        route, moves = self.routes[node], self.tree.feature[node] == cut[0]
        return {**(self.cuts if moves else folded(self.cuts, route)), route: cut}

    def greedy_split(self, node: int) -> Tree:
        """The tree of one split that the algorithm would make of this node, at the model's settings."""
        model, own = self.fit.model, self.members[node]
        labels, weights = self.fit.y[own], self.tree.class_weights
        weight_of = None if weights is None else dict(zip(self.fit.class_ids.tolist(), weights, strict=True))
        stump = DecisionTree(
            model.criterion, 1, model.min_samples_leaf,
            weight_of and {label: weight_of[label] for label in set(labels.tolist())},
            categorical_features=model.categorical_features,
        )  # fmt: skip
        return stump.fit(self.fit.X[own], labels).tree_


def _in_model_units(fit: Fit[DecisionTree], cut: Cut) -> Cut:
    feature, threshold = cut
    if feature in fit.model.categorical_features:
        return feature, np.nan
    return feature, (threshold - fit.scaler.mean[feature]) / fit.scaler.scale[feature]


def _branches(fit: Fit[DecisionTree], members: Ints, cut: Cut) -> dict[int, Ints]:
    if not 0 <= cut[0] < fit.X.shape[1]:
        return {}
    values, threshold = fit.X[members, cut[0]], _in_model_units(fit, cut)[1]
    turns = values if np.isnan(threshold) else values > threshold
    return {int(turn): members[turns == turn] for turn in np.unique(turns)}
