"""A small tree as a book draws it, a card for each node."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.trees import Tree
from playground.core.marks import Boxes, Label, Lines, Mark
from playground.core.messages import tr, trc
from playground.models.tree.board import Board, share_bars
from playground.models.tree.wording import Wording

COLUMN = 7.0  # the least width of a column, in units of the type size
CARD_GAP = 5.0
LEVEL_GAP = (9.0, 70.0)  # the least and the most
WORD_ROOM = 14.0  # above a card that a word leads to
BAR = 3.0
LETTER = 0.56  # the width of a typical character, in units of the type size


@dataclass(frozen=True, eq=False)
class Faces:
    """What each node of a diagram says."""

    words: Wording
    strength: Floats  # of each node: below 1, it is pruned away and only lingers
    note: Callable[[int], str]  # a card's last line

    def is_leaf(self, node: int) -> bool:
        return bool(self.words.tree.feature[node] < 0 or (self.strength[node] == 1 and self.is_gone(node)))

    def is_gone(self, node: int) -> bool:
        """Whether what lies under the node only lingers."""
        return any(self.strength[child] < 1 for child in self.words.tree.children(node))

    def heading(self, node: int, letters: int) -> str:
        return self.words.winner(node) if self.is_leaf(node) else self.words.test(node, letters)

    def word(self, node: int) -> str:
        return self.words.answer(node) if self.words.tree.value[node] >= 0 else ""

    def counts(self, node: int, letters: int) -> str:
        counts = self.words.tree.counts[node]
        each = " : ".join(map(str, counts))
        return each if len(each) - len(counts) < letters else tr("{count:,} in all", count=counts.sum())

    def branches(self, nodes: Ints, paths: Floats, opacity: float) -> list[Mark]:
        own = self.strength[nodes]
        return [
            Lines(list(paths[own == level]), "muted", 1.0, level < 1, opacity * level)
            for level in np.unique(own).tolist()
        ]

    def veil(self, nodes: Ints, edges: Floats) -> Boxes:
        own = self.strength[nodes]
        return Boxes(edges[own < 1], "paper", 1 - own[own < 1])


@dataclass(frozen=True, eq=False)
class Cards:
    board: Board
    nodes: list[int]  # breadth-first, from the top card
    edges: Floats  # (cards, 4) on the board
    type_size: float

    @classmethod
    def below(cls, top: int, tree: Tree, board: Board) -> "Cards | None":
        """None where they do not all fit on the board."""
        size, width = 10.0 if board.width < 420 else 11.0, board.width
        height, gap = 3.6 * size + BAR + 3, LEVEL_GAP[0] + WORD_ROOM * (tree.value >= 0).any()
        levels = [[top]]
        while level := [child for node in levels[-1] for child in tree.children(node)]:
            levels.append(level)
            if len(level) * COLUMN * size > width or len(levels) * (height + gap) - gap > board.height - 2:
                return None

        pitch = min(width / max(map(len, levels)), 11 * size)
        drop = min((board.height - height - 2) / max(len(levels) - 1, 1), height + LEVEL_GAP[1])
        x = {top: width / 2}
        for depth, level in enumerate(levels[1:], start=1):
            reach = max(pitch / 2, width / 2 ** (depth + 1))
            ideal = np.array([x[tree.parent[node]] + reach * _sibling_offset(tree, node) for node in level])
            x.update(zip(level, _spread(ideal, pitch, width).tolist(), strict=True))
        for level in levels[-2::-1]:  # back up, drawing each parent towards the middle of its children
            ideal = np.array([np.mean([x[child] for child in tree.children(n)] or x[n]) for n in level])
            x.update(zip(level, _spread(ideal, pitch, width).tolist(), strict=True))
        x[top] = min(max(x[top], 0.37 * width), 0.63 * width)  # clear of the back button
        half = (pitch - CARD_GAP) / 2
        edges = [
            (x[node] - half, x[node] + half, -1 - depth * drop - height, -1 - depth * drop)
            for depth, level in enumerate(levels)
            for node in level
        ]
        return cls(board, list(x), np.array(edges), size)

    @property
    def letters(self) -> int:
        """About how many characters fit across a card."""
        return int((self.edges[0, 1] - self.edges[0, 0] - 2) / (LETTER * self.type_size))

    @property
    def name_letters(self) -> int:
        """How many characters of a card are left for the feature's name."""
        return max(self.letters - 8, 2)

    def marks(self, faces: Faces, route: Collection[int]) -> list[Mark]:
        """The cards and branches, with those on `route` highlighted."""
        fit, tree, size, nodes = faces.words.fit, faces.words.tree, self.type_size, np.array(self.nodes)
        middles, above = self.edges[:, :2].mean(axis=1), nodes.searchsorted(tree.parent[nodes[1:]])
        branches = np.column_stack([middles[above], self.edges[above, 2], middles[1:], self.edges[1:, 3]])
        branches, on_route = branches.reshape(-1, 2, 2), np.isin(nodes, list(route))
        bars = np.column_stack([self.edges[:, :3], self.edges[:, 2] + BAR]) + np.array([3, -3, 1.5, 1.5])
        class_ids, is_leaf = fit.class_ids[tree.majority[nodes]], np.array([faces.is_leaf(n) for n in nodes])
        marks: list[Mark] = [
            *faces.branches(nodes[1:], branches, 1.0),
            Lines(branches[on_route[1:]], "own", 2.2),
            Boxes(self.edges, "paper", 1.0, "faint", 1.2, 4),
            *(
                Boxes(self.edges[is_leaf & (class_ids == s)], int(s), 0.8, radius=4, tinted=True)
                for s in set(class_ids[is_leaf])
            ),
            *share_bars(tree.weighted_counts[nodes], fit.class_ids, bars),
            Boxes(self.edges[on_route], outline="own", width=1.8, radius=4),
        ]
        for node, x, (left, right, _, top) in zip(self.nodes, middles, self.edges, strict=True):
            heading, room = faces.heading(node, self.name_letters), right - left - 2
            if len(heading) > self.letters + 1:
                heading = heading.replace(" ≤ ", "≤")
            for line, text in enumerate([heading, faces.counts(node, self.letters), faces.note(node)]):
                at, ink = (x, top - size * (0.72 + 1.15 * line)), "muted" if line == 2 else "text"
                marks.append(Label(at, text, ink, size, bold=line == 0, room=room))
            if node != nodes[0] and (word := faces.word(node)):
                marks.append(Label((x, top + 3), word, "muted", size, (0.5, 0), backdrop=True, room=room))
        if not (faces.is_leaf(nodes[0]) or tree.splits_on_words(nodes[0])):
            left, right, bottom, _ = self.edges[0]
            marks += [
                Label((left - 5, bottom), trc("a test holds", "yes"), "muted", size, (1, 0)),
                Label((right + 5, bottom), trc("a test fails", "no"), "muted", size, (0, 0)),
            ]
        return [*marks, faces.veil(nodes, self.edges + np.array([-1, 1, -1, 1]))]


def _sibling_offset(tree: Tree, node: int) -> int:
    """−1 and 1 for two siblings; −2, 0 and 2 for three; and so on."""
    siblings = tree.children(tree.parent[node])
    return 2 * siblings.index(node) + 1 - len(siblings)


def _spread(ideal: Floats, pitch: float, width: float) -> Floats:
    """Positions near the ideal ones, in the same order, at least `pitch` apart and on the board."""
    packed = pitch * (np.arange(len(ideal)) + 0.5)
    slack = ideal - packed  # cards are `pitch` apart if and only if this never decreases
    rising = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    return packed + rising.clip(0, max(width - pitch * len(ideal), 0))
