"""The tree in a script. It is written out, since scikit-learn settles tied splits at random."""

from dataclasses import replace
from typing import Any

from algorithms.trees import DecisionTree
from playground.core.adapter import Script
from playground.core.fit import Fit
from playground.core.messages import tr
from playground.core.params import Params

UNUSED = {"class_weight": None, "ccp_alpha": 0}
WRITTEN_OUT = """\
# A split is (feature, threshold, node if at most the threshold, node if above). A leaf is its class.
nodes = {{
{nodes}
}}


class TreeOnScreen:
    def fit(self, X, y):
        return self

    def predict(self, X):
        return np.array([self.classify(point) for point in {points}])

    def classify(self, point):
        node = nodes[0]
        while isinstance(node, tuple):
            feature, threshold, left, right = node
            node = nodes[left if point[feature] <= threshold else right]
        return node


scikit_learn_tree = {theirs}
"""


def tree_script(params: Params) -> tuple[dict[str, Any], list[str]]:
    """scikit-learn's arguments for these settings, and how its trees differ."""
    settings = {name: value for name, value in params.items() if (name, value) not in UNUSED.items()}
    differences = [tr("Where two splits gain the same, scikit-learn may take the other one.")]
    if settings["criterion"] == "error":
        settings["criterion"] = "gini"
        differences.append(tr("scikit-learn cannot split by classification error; Gini stands in for it."))
    return settings, differences


def written_out(fit: Fit[DecisionTree]) -> Script:
    settings, differences = tree_script({**fit.params, "random_state": 0})
    theirs = Script.calling("sklearn.tree", "DecisionTreeClassifier", settings, differences)
    tree, scaler = fit.model.tree_, fit.scaler
    splits = zip(*(a.tolist() for a in (tree.feature, tree.threshold, tree.left, tree.right)), strict=True)
    nodes = [
        f"    {node}: {split if split[0] >= 0 else class_id},"
        for node, (split, class_id) in enumerate(
            zip(splits, fit.class_ids[tree.majority].tolist(), strict=True)
        )
    ]
    # With the very same mean and scale, a point on a threshold goes the same way.
    points = f"(np.array(X) - {scaler.mean.tolist()}) / {scaler.scale.tolist()}" if fit.standardize else "X"
    comments = [
        tr("This is the tree on screen, written out, so its fit learns nothing."),
        tr("To grow a tree from the rows, use scikit_learn_tree in place of TreeOnScreen()."),
        *differences,
    ]
    setup = WRITTEN_OUT.format(nodes="\n".join(nodes), points=points, theirs=theirs.constructor)
    return replace(theirs, constructor="TreeOnScreen()", differences=comments, setup=setup, standardizes=True)
