"""Cost-complexity pruning by hand: every link's strength, round by round."""

import numpy as np

from algorithms.trees import DecisionTree
from playground.core.messages import tr
from playground.core.text import Block, Span, Table, spans
from playground.explain.worked.numerals import fixed
from playground.explain.worked.paper import Part, strong

PLACES = 4


def pruning_part(model: DecisionTree) -> Part:
    full, path, alpha = model.full_tree_, model.pruning_path(), f"{model.ccp_alpha:g}"
    rule = tr(
        "R is the sum of the leaves' impurities, each weighted by its share of the points. Folding a node "
        "into a leaf raises R and saves leaves. The node with the least rise for each leaf saved is the "
        "weakest link."
    )
    working: list[Block] = [(rule,)]
    folds = len(path.folded_at(model.ccp_alpha))
    for done, weakest in enumerate(path.nodes[1 : folds + 2]):
        kept = full.nodes_after_folding(path.nodes[1 : done + 1])
        tree = full.subtree(kept)
        rise, leaves = tree.impurity_decreases(model.criterion), (tree.feature < 0).astype(int)
        for node in range(len(kept) - 1, 0, -1):
            rise[tree.parent[node]] += rise[node]
            leaves[tree.parent[node]] += leaves[node]
        rows: list[list[Span]] = []
        for node in np.flatnonzero(tree.feature >= 0).tolist():
            saved = leaves[node] - 1
            cells = (
                str(kept[node] + 1),
                fixed(rise[node], PLACES),
                str(saved),
                fixed(rise[node] / saved, PLACES),
            )
            rows.append([strong(cell) if kept[node] == weakest else cell for cell in cells])
        if done < folds:
            text = tr("Node {number} is the weakest link, and is not above α = {alpha}: **fold it**.")
        else:
            text = tr("Node {number} is the weakest link, but is above α = {alpha}: **stop**.")
        header = [tr("node"), tr("rise in R"), tr("leaves saved"), tr("per leaf")]
        working += [Table(header, rows), spans(text, number=int(weakest) + 1, alpha=alpha)]
    return Part(spans(tr("Prune the tree with α = {alpha}."), alpha=alpha), tr("Pruning"), working)
