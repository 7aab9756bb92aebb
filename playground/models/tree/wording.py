"""A tree's nodes in words, in the data's own units."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.trees import Tree
from algorithms.trees.impurity import impurity
from playground.core.fit import Fit
from playground.core.messages import tr, trc, trn
from playground.core.text import Block, coordinate, number, shortened, symbol

IMPURITIES = {"entropy": tr("entropy {value}"), "gini": tr("Gini {value}"), "error": tr("error {value}")}
IMPURITIES["gain_ratio"] = IMPURITIES["entropy"]
STEPS_ACROSS = 300  # positions are written to at least this fraction of the points' range


@dataclass(frozen=True, eq=False)
class Wording:
    fit: Fit[Any]  # of a tree or a forest
    tree: Tree

    @property
    def axis_names(self) -> tuple[str, ...]:
        return self.fit.input_names

    def names_within(self, letters: int) -> tuple[str, ...]:
        """The features' names. Long ones become symbols, since shortened names might look alike."""
        if not self.fit.dataset.fitted:
            return self.axis_names if max(map(len, self.axis_names)) <= letters else (symbol(0), symbol(1))
        return tuple(name if len(name) <= letters else symbol(j) for j, name in enumerate(self.axis_names))

    def symbol_key(self, letters: int, nodes: Sequence[int]) -> str:
        """What the symbols in these nodes' tests stand for. Empty if there are none."""
        names, short = self.axis_names, self.names_within(letters)
        tested = sorted({*self.tree.feature[nodes].tolist()} - {-1}) if self.fit.dataset.fitted else (0, 1)
        return ", ".join(f"{short[j]}: {shortened(names[j], 24)}" for j in tested if short[j] != names[j])

    def threshold(self, node: int) -> float:
        feature, scaler = self.tree.feature[node], self.fit.scaler
        return float(self.tree.threshold[node] * scaler.scale[feature] + scaler.mean[feature])

    def position(self, value: float, feature: int, apart: float = 0.0) -> str:
        """The value, written with enough digits to tell it from one that lies `apart` from it."""
        return written_cut(value, self._step(feature, apart), np.empty(0))

    def cut(self, node: int, value: float, feature: int, apart: float = 0.0) -> str:
        """A threshold, written with enough digits to divide the node's points as the exact one does."""
        near = np.abs(self._points[:, feature] - value) <= self._steps[feature]
        X, (low, high) = self.fit.X[near], self._boxes[node].T
        inside = ((low < X) & (high >= X)).all(axis=1)
        return written_cut(value, self._step(feature, apart), self._points[near, feature][inside])

    def test(self, node: int, letters: int = 20) -> str:
        feature = int(self.tree.feature[node])
        if self.tree.splits_on_words(node):
            return self.names_within(letters + 7)[feature]
        return f"{self.names_within(letters)[feature]} ≤ {self.cut(node, self.threshold(node), feature)}"

    def answer(self, node: int, letters: int = 14) -> str:
        """To its parent's test."""
        parent = self.tree.parent[node]
        if self.tree.splits_on_words(parent):
            return shortened(
                self.fit.dataset.words[self.tree.feature[parent]][self.tree.value[node]], letters
            )
        return trc("a test holds", "yes") if node == self.tree.left[parent] else trc("a test fails", "no")

    def conditions(self, node: int) -> str:
        """What leads to the node, such as “outlook = sunny, mass > 3.5”."""
        met: list[str] = []
        while node:
            parent = int(self.tree.parent[node])
            test, sign = self.test(parent, 24), " ≤ " if node == self.tree.left[parent] else " > "
            is_word = self.tree.splits_on_words(parent)
            met.append(f"{test} = {self.answer(node, 24)}" if is_word else sign.join(test.rsplit(" ≤ ", 1)))
            node = parent
        return trc("between the items of a list", ", ").join(reversed(met)) or tr("the root")

    def winner(self, node: int, letters: int = 18) -> str:
        return shortened(self.fit.class_name(self.tree.majority[node]), letters)

    def impurity(self, node: int) -> str:
        criterion = self.fit.params["criterion"]
        value = float(impurity(self.tree.weighted_counts[node], criterion))
        return IMPURITIES[criterion].format(value=number(round(value, 3) or value))

    def contents(self, node: int, letters: int) -> str:
        """Such as “12 A, 3 B”, heaviest first. Classes that do not fit in `letters` are summed.

        With class weights, “3 B × 10” is three points that weigh 10 each.
        """
        counts, weights = self.tree.counts[node], self.tree.class_weights
        order = [i for i in np.argsort(-self.tree.weighted_counts[node], kind="stable") if counts[i]]
        parts = [
            tr("{count:,} {name}", count=counts[index], name=shortened(self.fit.class_name(index), 14))
            for index in order
        ]
        if weights is not None:
            parts = [f"{part} × {number(weights[index])}" for part, index in zip(parts, order, strict=True)]
            letters += 16
        for shown in range(len(parts), 0, -1):
            rest = int(counts[order[shown:]].sum())
            text = trc("between the items of a list", ", ").join(
                parts[:shown] + [trn("{n:,} other", "{n:,} others", rest)] * (rest > 0)
            )
            if len(text) <= letters:
                break
        return text

    @property
    def weights_note(self) -> list[Block]:
        if self.tree.class_weights is None:
            return []
        each = trc("between the items of a list", ", ").join(
            f"{shortened(self.fit.class_name(index), 14)} × {number(weight)}"
            for index, weight in enumerate(self.tree.class_weights)
        )
        return [
            (tr("Shares, impurities and gains count each point by its weight: {weights}.", weights=each),)
        ]

    def _step(self, feature: int, apart: float) -> float:
        return min(self._steps[feature], abs(apart) / 2 or math.inf)

    @cached_property
    def _points(self) -> Floats:
        return self.fit.columns(self.fit.values)

    @cached_property
    def _boxes(self) -> Floats:
        return self.tree.boxes()

    @cached_property
    def _steps(self) -> list[float]:
        return [(float(np.ptp(column)) or 1.0) / STEPS_ACROSS for column in self._points.T]


def written_cut(cut: float, step: float, values: Floats) -> str:
    """The cut, written to a precision of `step`, or finer if rounding would carry it past a value."""
    decimals = -math.floor(math.log10(max(step, 1e-100)))
    values = values[np.abs(values - cut) > 1e-9 * step]  # no digits can help a value that is on the cut
    while ((values <= cut) != (values <= round(cut, decimals))).any():
        decimals += 1
    return coordinate(round(cut, decimals), 10.0**-decimals)


def tied(counts: Floats | Ints) -> bool:
    return int((counts == counts.max()).sum()) > 1
