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
{on_words}nodes = {{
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
{on_words_step}            feature, threshold, left, right = node
            node = nodes[left if point[feature] <= threshold else right]
        return node


scikit_learn_tree = {theirs}
"""
ON_WORDS = "# A split on words is (feature, {code: node}, the class for any other word).\n"
ON_WORDS_STEP = """\
            if len(node) == 3:
                feature, children, majority = node
                node = nodes[children[point[feature]]] if point[feature] in children else majority
                continue
"""


def tree_script(params: Params) -> tuple[dict[str, Any], list[str]]:
    """scikit-learn's arguments for these settings, and how its trees differ."""
    settings = {name: value for name, value in params.items() if (name, value) not in UNUSED.items()}
    differences = [tr("Where two splits gain the same, scikit-learn may take the other one.")]
    if settings["criterion"] == "error":
        settings["criterion"] = "gini"
        differences.append(tr("scikit-learn cannot split by classification error; Gini stands in for it."))
    if settings["criterion"] == "gain_ratio":
        settings["criterion"] = "entropy"
        differences.append(tr("scikit-learn has no gain ratio; the gain in entropy stands in for it."))
    return settings, differences


def written_out(fit: Fit[DecisionTree]) -> Script:
    settings, differences = tree_script({**fit.params, "random_state": 0})
    theirs = Script.calling("sklearn.tree", "DecisionTreeClassifier", settings, differences)
    tree, scaler = fit.model.tree_, fit.scaler

    def written(node: int, class_id: int) -> object:
        feature, children = int(tree.feature[node]), tree.children(node)
        if tree.splits_on_words(node):
            return feature, {int(tree.value[child]): child for child in children}, class_id
        return (feature, float(tree.threshold[node]), *children) if children else class_id

    nodes = [
        f"    {node}: {written(node, own)}," for node, own in enumerate(fit.class_ids[tree.majority].tolist())
    ]
    # With the very same mean and scale, a point on a threshold goes the same way.
    points = f"(np.array(X) - {scaler.mean.tolist()}) / {scaler.scale.tolist()}" if fit.standardize else "X"
    comments = [
        tr("This is the tree on screen, written out, so its fit learns nothing."),
        tr("To grow a tree from the rows, use scikit_learn_tree in place of TreeOnScreen()."),
        *differences,
    ]
    if has_words := bool(fit.dataset.words):
        comments.append(tr("scikit-learn's tree takes the words' codes for numbers, and splits in two."))
    setup = WRITTEN_OUT.format(
        on_words=ON_WORDS * has_words,
        on_words_step=ON_WORDS_STEP * has_words,
        nodes="\n".join(nodes),
        points=points,
        theirs=theirs.constructor,
    )
    return replace(theirs, constructor="TreeOnScreen()", differences=comments, setup=setup, standardizes=True)
