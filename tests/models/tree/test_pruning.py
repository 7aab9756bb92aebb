import numpy as np
import pytest
from pytest import approx
from sklearn.tree import DecisionTreeClassifier

from playground.core.dataset import Dataset
from playground.core.geometry import Box
from playground.core.marks import Points
from playground.core.text import Table
from playground.explain.worked.views import worked_paper
from playground.models.tree.pruning import pruned_cuts
from playground.models.tree.views import DIAGRAM
from playground.render.surface import elided
from tests.models.tree.reading import content_of, fitted, labels_of, lines_of, numbers_in, of_kind, words_of
from tests.samples import moons


@pytest.fixture(scope="module")
def grown():
    points, labels = moons(104)
    labels[::7] ^= 1
    return fitted("tree", Dataset.of(points, labels, "AB"))


def test_the_button_prunes_down_to_the_root_and_each_sentence_counts_the_leaves(grown):
    fit, sizes = grown, [grown.model.tree_.n_leaves]
    while change := content_of(DIAGRAM, fit).actions[0][1]:
        fit = fit.again(**change.params)
        sizes.append(fit.model.tree_.n_leaves)
        assert numbers_in(lines_of(content_of(DIAGRAM, fit))[0])[:2] == [sizes[-1], sizes[0]]
    assert sizes[-1] == 1 and len(sizes) > 5 and (np.diff(sizes) < 0).all()


def test_a_folded_cut_fades_from_the_plane_and_the_diagram(grown):
    last, box = grown.model.pruning_path().ccp_alphas[-1], Box.around(grown.points)
    fits = [grown.again(ccp_alpha=last * factor) for factor in (1.01, 1.1, 1.2, 2)]
    opacities = [max((cuts.opacity for cuts in pruned_cuts(fit, box)), default=0) for fit in fits]
    assert (np.diff(opacities) < 0).all() and opacities[-1] == 0
    tree = grown.model.tree_
    assert pruned_cuts(fits[0], box)[0].paths[0][:, tree.feature[0]] == approx(tree.threshold[0])
    veils = [content_of(DIAGRAM, fit).charts[0].marks[-1].opacity for fit in fits]
    assert veils[0].min() < veils[2].min() and not len(veils[3])


def test_the_probe_lights_the_pruned_leaf_and_not_a_faint_one(grown):
    fit = grown.again(ccp_alpha=0.012)
    for point, leaf in zip(fit.points[::10], fit.model.tree_.apply(fit.X[::10]), strict=True):
        sentence = lines_of(content_of(DIAGRAM, fit, probe=tuple(point)))[0]
        assert sum(numbers_in(sentence.split("holds")[1])) == fit.model.tree_.counts[leaf].sum()


def test_thirty_leaves_are_all_written_out_in_a_narrow_panel(qapp, grown):
    tree, content = grown.model.tree_, content_of(DIAGRAM, grown, (340, 480))
    labels = [label for label in labels_of(content) if label.room]
    assert 28 <= tree.n_leaves <= 32 and len(labels) == len(tree.feature)
    assert all(
        label.size >= 10 and elided(label.text, label.room, label.size, False) == label.text
        for label in labels
    )
    for kind in (True, False):
        heights = sorted(label.at[1] for label in labels if ("≤" in label.text) == kind)
        assert np.diff(heights).min() > 12.9
    leaves = [dots.ink for dots in of_kind(content.charts[0].marks, Points) if dots.ink in (0, 1)]
    assert leaves == tree.majority[tree.feature < 0].tolist()


def test_the_worked_pruning_follows_scikit_learns_path():
    points, labels = [(x, 0) for x in range(12)], [0, 0, 0, 0, 1, 0, 0, 1, 1, 1, 1, 0]
    fit = fitted("tree", Dataset.of(points, labels, "AB"), ccp_alpha=0.1)
    paper = worked_paper(fit, (4.0, 0.0))
    (part,) = [part for part in paper.parts if part.heading == "Pruning"]
    tables = [block for block in part.working if isinstance(block, Table)]
    weakest = [min(float(words_of(row[-1])) for row in table.rows) for table in tables]
    theirs = DecisionTreeClassifier(ccp_alpha=0.1).fit(points, labels)
    assert weakest == approx(theirs.cost_complexity_pruning_path(points, labels).ccp_alphas[1:3], abs=1e-4)
    assert weakest[-2] < 0.1 < weakest[-1] and "stop" in "".join(map(words_of, part.working[-1]))
    assert numbers_in("".join(map(words_of, paper.answer)))[-1] == theirs.get_n_leaves()
    assert theirs.predict([(4, 0)]) == [0] and words_of(paper.parts[-1].working[-1][-2]) == "A"


def test_the_script_is_the_pruned_tree_and_so_is_scikit_learns(grown):
    fit = grown.again(ccp_alpha=0.03)
    script, names = fit.adapter.script(fit), {"np": np}
    exec(f"{script.import_line}\n{script.setup}", names)
    assert len(names["nodes"]) == len(fit.model.tree_.feature) < len(grown.model.tree_.feature)
    for model in (names["TreeOnScreen"](), names["scikit_learn_tree"]):
        assert (model.fit(fit.points, fit.y).predict(fit.points) == fit.predictions).all()
