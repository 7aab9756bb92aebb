"""What the tree's views say of a table of words, against scikit-learn's mutual information."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import mutual_info_score

from playground.core.text import Table
from playground.engine.views import ViewRunner
from playground.explain.worked.views import worked_paper
from playground.models.tree.offers import members, offers
from tests.documents import fit_of, generated
from tests.models.tree.reading import content_of, lines_of, words_of
from tests.words import walks


def view(fit, name):
    return next(view for view in fit.adapter.views if view.name == name)


def by_entropy(**columns):
    return fit_of(walks(**columns).with_params({"criterion": "entropy"}))


def test_the_gain_view_gives_a_features_counts_and_gain():
    fit = by_entropy()
    lines = lines_of(content_of(view(fit, "gain"), fit))
    assert lines[0].startswith("The tree took sky") and lines[1:4] == [
        "clear 1 3 0.8113",
        "grey 1 3 0.8113",
        "wet 3 0 0.0000",
    ]
    for feature in (0, 1):
        lines = lines_of(content_of(view(fit, "gain"), fit, options={"shown": feature}))
        assert lines[5].endswith(f"{mutual_info_score(fit.values[:, feature], fit.y) / np.log(2):.3f}")


@pytest.mark.parametrize("criterion", ["entropy", "gini", "error", "gain_ratio"])
@pytest.mark.parametrize("weight", [None, "balanced"])
def test_each_node_took_one_of_the_offers_that_are_shown(criterion, weight):
    fit = fit_of(walks().with_params({"criterion": criterion, "class_weight": weight}))
    tree = fit.model.tree_
    for node in np.flatnonzero(tree.feature >= 0):
        (taken,) = (o for o in offers(fit, members(fit, tree, node)) if o.feature == tree.feature[node])
        assert taken.counts.tolist() == tree.counts[tree.children(node)].tolist()


def test_the_solution_has_every_features_table_and_the_probes_class():
    fit = by_entropy(x="sky", y="wind")
    root, *_, probe = worked_paper(fit, (2.2, 0.1)).parts
    assert [words_of(b.header[0]) for b in root.working if isinstance(b, Table)] == ["sky", "wind", "hours"]
    assert (
        "".join(map(words_of, probe.working[0]))
        == "It has sky = wet, so it reaches node 4, and its class is no."
    )


def test_a_word_that_a_node_never_saw_is_explained():
    fit = fit_of(walks(text="a,b,class\nu,p,A\nu,p,A\nu,q,B\nv,r,B\nv,p,B\nv,p,B\nv,q,B\nw,r,A\nw,q,A\n"))
    assert "no branch to take" in lines_of(content_of(view(fit, "why"), fit, probe=(0.0, 2.0)))[0]
    assert fit.predict(np.array([[0.0, 2.0]])).tolist() == [0]


def test_the_steps_end_in_the_tree_on_the_plane():
    fit = by_entropy()
    steps = [lines_of(content_of(view(fit, "steps"), fit, options={"step": n})) for n in range(1, 30)]
    assert any("do the same on the branch sky = grey, with its 4 points" in " ".join(s) for s in steps)
    assert f"with {fit.model.tree_.n_leaves} leaves" in " ".join(steps[-1])


def test_every_view_takes_the_gain_ratio_on_numbers():
    document = generated(model="tree", size=14).with_params({"criterion": "gain_ratio"})
    document, fit = replace(document, probe=document.limits.box.centre), fit_of(document)
    for own in fit.adapter.views_for(document.dataset):
        if own.group == "decides":
            assert next(ViewRunner().contents(own, document, fit, document.limits.box, (330, 400))).text


def test_neighbours_are_worked_on_the_columns_that_the_model_sees():
    document = walks("knn", "a,b,class\nu,p,A\nw,p,A\nu,q,B\nv,q,B\nv,p,B\nw,q,A\n")
    paper = worked_paper(fit_of(document), (0.0, 0.0))
    assert list(paper.points.rows[1][1:-1]) == ["0", "1", "0", "1", "0"]
