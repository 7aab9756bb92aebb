"""Pruning as it is seen: the links that α has just folded linger, ever fainter."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from algorithms.arrays import Floats
from algorithms.trees import DecisionTree, Tree
from playground.core.fit import Fit
from playground.core.geometry import Box
from playground.core.marks import Lines, Mark
from playground.core.messages import tr
from playground.models.tree.plane import cuts_of

LINGERS = 1.4  # a link has faded away once α is this many times the α that folded it
FRESH = 0.5  # how strongly it shows at first


@dataclass(frozen=True, eq=False)
class Fading:
    tree: Tree  # the model's, with the links that linger
    strength: Floats  # of each node: 1 for the model's own, less for those that are pruned away
    weakest: int | None  # the link that goes next ...
    next_alpha: float  # ... and an α, of few digits, that folds it


@lru_cache(maxsize=2)
def fading(model: DecisionTree) -> Fading:
    full, path, alpha = model.full_tree_, model.pruning_path(), model.ccp_alpha
    gone, done = path.folded_at(alpha / LINGERS), len(path.folded_at(alpha))
    kept, strength = full.nodes_after_folding(gone), np.ones(len(full.feature))
    for step in range(len(gone) + 1, done + 1):
        age = math.log(alpha / path.ccp_alphas[step], LINGERS) if path.ccp_alphas[step] else 1.0
        strength[full.parent == path.nodes[step]] = FRESH * np.clip(1 - age, 0.1, 1)
    for node in kept[1:]:
        strength[node] = min(strength[node], strength[full.parent[node]])
    if done + 1 == len(path.nodes):
        return Fading(full.subtree(kept), strength[kept], None, alpha)
    due = max(float(path.ccp_alphas[done + 1]), 1e-9)  # 0 would turn pruning off
    unit = 10.0 ** (math.floor(math.log10(due)) - 2)
    weakest = int(kept.searchsorted(path.nodes[done + 1]))
    return Fading(full.subtree(kept), strength[kept], weakest, float(f"{math.ceil(due / unit) * unit:.3g}"))


def pruned_cuts(fit: Fit[DecisionTree], box: Box) -> list[Mark]:
    """The cuts that linger. They are dashed, since they are no longer the model's."""
    if not fit.model.ccp_alpha:
        return []
    shown = fading(fit.model)
    tree, legend = shown.tree, tr("just pruned")
    strength = np.where(tree.feature >= 0, np.ceil(10 * shown.strength[tree.left]) / 10, 1)
    return [
        Lines(
            cuts_of(fit, tree, np.flatnonzero(strength == level).tolist(), box),
            "muted", 1.8, True, level / FRESH, legend, "splits",
        )
        for level in np.unique(strength[strength < 1]).tolist()[::-1]
    ]  # fmt: skip
