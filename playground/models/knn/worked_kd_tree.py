"""A KD-tree by hand, in the book's form: a point in every node."""

from algorithms.neighbors.dragging import DraggedKNN
from algorithms.textbook.kd_tree import KDNode, KDTree
from playground.core.geometry import Box
from playground.core.marks import Lines
from playground.core.messages import plural_template, tr
from playground.core.text import Block, Span, Styled, Table, spans
from playground.explain.cuts import Cuts
from playground.explain.tree_diagram import Route, text_diagram
from playground.explain.worked.example import Example
from playground.explain.worked.numerals import decimal, series, vector
from playground.explain.worked.paper import Part, strong
from playground.models.knn.params import KD_TREE
from playground.models.knn.worked_distances import ProbeDistances

REACH = 50  # the outermost cuts run this many times the points' range


def kd_tree_parts(distances: ProbeDistances) -> list[Part]:
    root = KDTree(distances.example.fit.X).root
    assert root
    nodes: list[tuple[Route, KDNode]] = [((), root)]
    for route, node in nodes:  # the list grows as it is read: breadth-first
        nodes += [((*route, turn), child) for turn, child in enumerate((node.left, node.right)) if child]
    return [_building(distances.example, dict(nodes)), _searching(distances, dict(nodes))]


def _cut(example: Example[DraggedKNN], node: KDNode) -> str:
    return f"{example.axes[node.axis]} = {decimal(example.points[node.row][node.axis])}"


def _building(example: Example[DraggedKNN], nodes: dict[Route, KDNode]) -> Part:
    def number(node: KDNode | None) -> str:
        return str(example.numbers[node.row]) if node else "–"

    working: list[Block] = []
    members: dict[Route, list[int]] = {(): list(range(len(example.points)))}
    for route, node in nodes.items():
        order = sorted(members[route], key=lambda i: example.points[i][node.axis])
        middle = order.index(node.row)
        members[*route, 0], members[*route, 1] = order[:middle], order[middle + 1 :]
        if len(order) > 1:
            text = tr(
                "Sorted by {axis}: {points}. The median is **point {number}** at {at}, which cuts at {cut}."
            )
            working.append(
                spans(
                    text, axis=example.axes[node.axis], points=series(example.numbers[i] for i in order),
                    number=number(node), at=vector(example.points[node.row]), cut=_cut(example, node),
                )
            )  # fmt: skip
    rows = [[number(n), _cut(example, n), number(n.left), number(n.right)] for n in nodes.values()]
    working.append(Table([tr("node"), tr("cut"), tr("lower child"), tr("upper child")], rows))
    task = tr(
        "Build a KD-tree with a point in every node. Cut at the median (of two middle points, the later), "
        "on {first} and {second} in turn. Sorting keeps equal values in the order that they had.",
        first=example.axes[0],
        second=example.axes[1],
    )
    roomy = len(example.points) * max(len(vector(point)) for point in example.points) <= 80
    texts = {
        route: Styled(number(node) + (f"\n{vector(example.points[node.row])}" if roomy else ""))
        for route, node in nodes.items()
    }
    return Part((task,), tr("Building the KD-tree"), working, text_diagram(texts), method=KD_TREE)


def _searching(distances: ProbeDistances, nodes: dict[Route, KDNode]) -> Part:
    example, k = distances.example, distances.example.fit.model.k_
    best: list[int] = []
    rows: list[list[Span]] = []
    descent: list[int] = []

    def search(node: KDNode | None) -> None:
        if node is None:
            return
        offset = example.query[node.axis] - example.points[node.row][node.axis]
        near, far = (node.left, node.right) if offset < 0 else (node.right, node.left)
        if not rows:
            descent.append(example.numbers[node.row])
        search(near)
        best[:] = sorted([*best, node.row], key=distances.order.index)[:k]
        radius = distances.values[best[-1]] if len(best) == k else None
        crosses = radius is None or abs(offset) <= radius
        distance = distances.write(distances.values[node.row])
        rows.append(
            [
                str(example.numbers[node.row]),
                strong(distance) if node.row in best else distance,
                "∞" if radius is None else distances.write(radius),
                decimal(abs(offset)),
                tr("empty") if far is None else tr("search") if crosses else tr("skip"),
            ]
        )
        if crosses:
            search(far)

    search(nodes[()])
    method = tr(
        "Go down on the probe's side of each cut: {descent}. Then work back up, measuring each node's point. "
        "The ball round the probe just holds the best k so far, and its radius is r. Search a node's far "
        "side only if the gap to its cut is at most r. A distance in bold joins the best."
    )
    found = plural_template(
        "The nearest is point **{points}**, at {radius}. "
        "The search measured {measured} of the {count} points.",
        "The nearest are points **{points}**, within {radius}. "
        "The search measured {measured} of the {count} points.",
        k,
    )
    working: list[Block] = [
        spans(method, descent=" → ".join(map(str, descent))),
        Table([tr("node"), "d", "r", tr("gap to cut"), tr("far side")], rows),
        spans(
            found, points=series(example.numbers[i] for i in best), measured=len(rows),
            radius=distances.write(distances.values[best[-1]]), count=len(example.points),
        ),
    ]  # fmt: skip
    task = tr("Search the tree for the same neighbours. Which points does it measure?")
    points = example.fit.points
    cuts = Cuts({route: (node.axis, points[node.row, node.axis]) for route, node in nodes.items()})
    walls = Lines(cuts.walls(nodes, Box.around(points, REACH)), "muted", 1.3, legend=tr("the KD-tree's cuts"))
    return Part((task,), tr("Searching the KD-tree"), working, plane=[walls], method=KD_TREE)
