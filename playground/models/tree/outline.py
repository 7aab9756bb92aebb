"""A tree that is too large for cards, on its side: a row for each leaf, and each split between two rows."""

import heapq
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from playground.core.marks import Boxes, Label, Lines, Mark, Points
from playground.core.messages import tr
from playground.models.tree.board import Board
from playground.models.tree.cards import LETTER, Faces

ROW = (13.0, 30.0)  # the least and the most height
HEADING = 20.0
INDENT = (6.0, 70.0)  # of a level
THRESHOLD_LETTERS = 10


@dataclass(frozen=True, eq=False)
class Outline:
    board: Board
    nodes: list[int]  # breadth-first, from the top one
    edges: Floats  # (nodes, 4) of their texts
    opened: set[int]  # those whose children are shown
    type_size: float
    name_letters: int

    @classmethod
    def below(cls, top: int, faces: Faces, board: Board, wanted: Collection[int], rows: int) -> "Outline":
        """It may take `rows` rows, or all that fit. The `wanted` nodes open first, then the largest."""
        tree = faces.words.tree
        most, rows, opened = max(rows, (board.height - HEADING) // ROW[0]), 1, set[int]()
        waiting, size_of = [(0, 0, top)], tree.counts.sum(axis=1)
        while waiting:
            children = tree.children(node := heapq.heappop(waiting)[2])
            if children and (node == top or rows + len(children) - 1 <= most):
                opened.add(node)
                rows += len(children) - 1
                for child in children:
                    heapq.heappush(
                        waiting, (2 if faces.is_gone(child) else child not in wanted, -size_of[child], child)
                    )

        row_of: dict[int, float] = {}

        def place(node: int, row: int) -> int:
            row_of[node] = row + 0.5
            for child in tree.children(node) if node in opened else ():
                row = place(child, row)
                row_of[node] = row if child == tree.left[node] else row_of[node]
            return row + (node not in opened)

        place(top, 0)
        nodes = sorted(row_of)
        pitch = float(np.clip((board.height - HEADING) / rows, *ROW))
        size, depths = min(0.77 * pitch, board.width / 40 + 2, 12.0), tree.depth[nodes] - tree.depth[top]
        letter, words = LETTER * size, faces.words
        rows_text = (faces.word(n) + words.winner(n) + faces.counts(n, 20) for n in nodes if n not in opened)
        column = board.width - min(letter * max(4 + max(map(len, rows_text)), 18), board.width / 2)
        names = [words.axis_names[feature] for feature in tree.feature[nodes] if feature >= 0]
        after = THRESHOLD_LETTERS + max(len(faces.word(node)) for node in {top, *opened})
        letters = min(max(map(len, names), default=2), 24)
        if letter * (letters + after) > column - INDENT[0] * depths.max():
            letters = 6  # longer names become symbols
        free = column - letter * (letters + after)
        indent = min(max(free, column / 4) / max(depths.max() - 1, 1), INDENT[1])
        is_open = np.isin(nodes, list(opened))
        xs, ys = np.where(is_open, 4 + indent * depths, column), [-HEADING - pitch * row_of[n] for n in nodes]
        edges = np.column_stack([xs, np.where(is_open, column - 5, board.width), ys, ys])
        edges += np.array([0, 0, -1, 1]) * (pitch / 2 - 1)
        tall = Board(board.width, max(board.height, HEADING + pitch * rows))
        return cls(tall, nodes, edges, opened, size, letters)

    def marks(self, faces: Faces, route: Collection[int]) -> list[Mark]:
        tree, nodes, size = faces.words.tree, np.array(self.nodes), self.type_size
        dots = np.column_stack([self.edges[:, 0], self.edges[:, 2:].mean(axis=1)])
        above, on_route = dots[nodes.searchsorted(tree.parent[nodes[1:]])], np.isin(nodes, list(route))
        elbows = np.stack([above, np.column_stack([above[:, 0], dots[1:, 1]]), dots[1:]], axis=1)
        key = tr("yes: up, no: down") if (tree.value[nodes[1:]] < 0).any() else ""
        marks: list[Mark] = [
            Label((self.board.width - 1, -9), key, "muted", size, (1, 0.5)),
            *faces.branches(nodes[1:], elbows, 0.55),
            Lines(list(elbows[on_route[1:]]), "own", 2.0),
        ]
        for node, dot, (left, right, _, _), lit in zip(self.nodes, dots, self.edges, on_route, strict=True):
            text, strength = faces.heading(node, self.name_letters), float(faces.strength[node])
            if faces.is_leaf(node):
                text += "   " + faces.counts(node, 20)
                class_id = int(faces.words.fit.class_ids[tree.majority[node]])
                marks.append(Points(dot[None], class_id, 0.8 * size, opacity=strength))
            else:
                text += "" if node in self.opened else " …"
                marks.append(Points(dot[None], "muted", 4, opacity=strength))
            text = f"{word}: {text}" if (word := faces.word(node)) else text
            at, ink = (left + 7, dot[1]), "own" if lit else "text"
            marks.append(Label(at, text, ink, size, (0, 0.5), bold=bool(lit), room=right - left - 7))
        chosen = self.edges[on_route][-1:] + np.array([-5, 0, 0, 0])
        texts = self.edges + np.array([6, 0, 0, 0])
        return [*marks, faces.veil(nodes, texts), Boxes(chosen, "own", 0.12, radius=3)]
