"""Lays out as much of a tree as stays legible, a card for each node."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.trees import Tree
from playground.core.marks import Boxes, Label, Lines, Mark
from playground.core.messages import tr, trc
from playground.models.tree.board import Board, share_bars
from playground.models.tree.wording import Wording

COLUMN = 7.5  # the least width of a column, in units of the type size
CARD_GAP = 5.0
LEVEL_GAP = (9.0, 70.0)  # the least and the most
TAG_ROOM = 13.0  # under the last level
BAR = 3.0
LETTER = 0.56  # the width of a typical character, in units of the type size


@dataclass(frozen=True)
class Room:
    """The size of a card, and how many columns and levels of them fit on a board."""

    board: Board

    @property
    def type_size(self) -> float:
        return 10.0 if self.board.width < 420 else 11.0

    @property
    def card_height(self) -> float:
        return 3.6 * self.type_size + BAR + 3

    @property
    def columns(self) -> int:
        return max(int(self.board.width / (COLUMN * self.type_size)), 2)

    @property
    def levels(self) -> int:
        gap = LEVEL_GAP[0] if self.board.height < 300 else 2.5 * LEVEL_GAP[0]
        return max(int((self.board.height - TAG_ROOM + gap) / (self.card_height + gap)), 2)


@dataclass(frozen=True, eq=False)
class Cards:
    nodes: list[int]  # breadth-first, from the top card
    edges: Floats  # (cards, 4) on the board
    type_size: float

    @classmethod
    def below(cls, top: int, tree: Tree, room: Room, wanted: Collection[int] = ()) -> "Cards":
        """Where a level has no room for all, the `wanted` nodes are opened first, and then the largest."""
        levels = [[top]]
        while len(levels) < room.levels:
            splits = [node for node in levels[-1] if tree.feature[node] >= 0]
            splits.sort(key=lambda node: (node not in wanted, -tree.counts[node].sum()))
            if not splits:
                break
            fitting = np.cumsum([len(_children(tree, node)) for node in splits]) <= room.columns
            opened = sorted(splits[: max(fitting.sum(), 1)])
            levels.append([child for node in opened for child in _children(tree, node)])

        width, height = room.board.width, room.card_height
        pitch = min(width / max(map(len, levels)), 11 * room.type_size)
        drop = min(
            (room.board.height - TAG_ROOM - height - 1) / max(len(levels) - 1, 1), height + LEVEL_GAP[1]
        )
        x = {top: width / 2}
        for depth, level in enumerate(levels[1:], start=1):
            reach = max(pitch / 2, width / 2 ** (depth + 1))
            ideal = np.array([x[tree.parent[node]] + reach * _sibling_offset(tree, node) for node in level])
            x.update(zip(level, _spread(ideal, pitch, width).tolist(), strict=True))
        for level in levels[-2::-1]:  # back up, drawing each parent towards the middle of its children
            ideal = np.array([np.mean([x.get(c, x[n]) for c in _children(tree, n)] or x[n]) for n in level])
            x.update(zip(level, _spread(ideal, pitch, width).tolist(), strict=True))
        x[top] = min(max(x[top], 0.37 * width), 0.63 * width)  # clear of the back button
        half = (pitch - CARD_GAP) / 2
        edges = [
            (x[node] - half, x[node] + half, -1 - depth * drop - height, -1 - depth * drop)
            for depth, level in enumerate(levels)
            for node in level
        ]
        return cls(list(x), np.array(edges), room.type_size)

    @property
    def letters(self) -> int:
        """About how many characters fit across a card."""
        return int((self.edges[0, 1] - self.edges[0, 0] - 2) / (LETTER * self.type_size))

    @property
    def name_letters(self) -> int:
        """How many characters of a card are left for the feature's name."""
        return max(self.letters - 8, 2)

    def folded(self, tree: Tree) -> list[int]:
        """The nodes whose children are not shown."""
        return [node for node in self.nodes if not set(_children(tree, node)) <= set(self.nodes)]

    def marks(self, words: Wording, route: Collection[int]) -> list[Mark]:
        """The cards and branches, with those on `route` highlighted."""
        tree, size, nodes = words.tree, self.type_size, np.array(self.nodes)
        middles = self.edges[:, :2].mean(axis=1)
        above = [self.nodes.index(parent) for parent in tree.parent[nodes[1:]]]
        branches = np.column_stack([middles[above], self.edges[above, 2], middles[1:], self.edges[1:, 3]])
        branches, on_route = branches.reshape(-1, 2, 2), np.isin(nodes, list(route))
        bars = np.column_stack([self.edges[:, :3], self.edges[:, 2] + BAR]) + np.array([3, -3, 1.5, 1.5])
        class_ids, is_leaf = words.fit.class_ids[tree.majority[nodes]], tree.feature[nodes] < 0
        marks: list[Mark] = [
            Lines(branches, "muted", 1.0),
            Lines(branches[on_route[1:]], "own", 2.2),
            Boxes(self.edges, "paper", 1.0, "faint", 1.2, 4),
            *(
                Boxes(self.edges[is_leaf & (class_ids == s)], int(s), 0.8, radius=4, tinted=True)
                for s in set(class_ids[is_leaf])
            ),
            *share_bars(tree.weighted_counts[nodes], words.fit.class_ids, bars),
            Boxes(self.edges[on_route], outline="own", width=1.8, radius=4),
        ]
        for node, x, (left, right, _, top) in zip(self.nodes, middles, self.edges, strict=True):
            heading = words.test(node, self.name_letters) if tree.feature[node] >= 0 else words.winner(node)
            if len(heading) > self.letters + 1:
                heading = heading.replace(" ≤ ", "≤")
            for line, text in enumerate([heading, self._counts(tree.counts[node]), words.impurity(node)]):
                at, ink = (x, top - size * (0.72 + 1.15 * line)), "muted" if line == 2 else "text"
                marks.append(Label(at, text, ink, size, bold=line == 0, room=right - left - 2))
        return marks + self._answers() + self._tags(tree, route)

    def _counts(self, counts: Ints) -> str:
        each = " : ".join(map(str, counts))
        return each if len(each) - len(counts) < self.letters else tr("{count:,} in all", count=counts.sum())

    def _answers(self) -> list[Mark]:
        left, right, bottom, _ = self.edges[0]
        labels: list[Mark] = [
            Label((left - 5, bottom), trc("a test holds", "yes"), "muted", self.type_size, (1, 0)),
            Label((right + 5, bottom), trc("a test fails", "no"), "muted", self.type_size, (0, 0)),
        ]
        return labels if len(self.nodes) > 1 else []

    def _tags(self, tree: Tree, route: Collection[int]) -> list[Mark]:
        """An arrow under each card whose children are not shown."""
        marks: list[Mark] = []
        for node in self.folded(tree):
            left, right, bottom, _ = self.edges[self.nodes.index(node)]
            arrow = np.array([[-4.0, -3.0], [0.0, -7.0], [4.0, -3.0]]) + np.array(
                [(left + right) / 2, bottom]
            )
            marks.append(Lines([arrow], "own" if node in route else "muted", 1.6))
        return marks


def _children(tree: Tree, node: int) -> list[int]:
    return [] if tree.feature[node] < 0 else [int(tree.left[node]), int(tree.right[node])]


def _sibling_offset(tree: Tree, node: int) -> int:
    """−1 and 1 for two siblings; −2, 0 and 2 for three; and so on."""
    siblings = _children(tree, tree.parent[node])
    return 2 * siblings.index(node) + 1 - len(siblings)


def _spread(ideal: Floats, pitch: float, width: float) -> Floats:
    """Positions near the ideal ones, in the same order, at least `pitch` apart and on the board."""
    packed = pitch * (np.arange(len(ideal)) + 0.5)
    slack = ideal - packed  # cards are `pitch` apart if and only if this never decreases
    rising = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    return packed + rising.clip(0, max(width - pitch * len(ideal), 0))
