import numpy as np
import pytest

from playground.core.adapter import VisibleLayers
from playground.engine.fitting import Fitter
from playground.engine.picture import picture_of
from playground.engine.viewport import Viewport
from tests.documents import fit_of, generated, of_points


def marks(document, *layers):
    picture = picture_of(
        fit_of(document), Viewport(document.limits.box, 300, 240), VisibleLayers(frozenset(layers))
    )
    return picture.model + picture.annotations


def test_margins_support_vectors_and_slack_are_where_the_model_says():
    document = generated("blobs", kernel="linear")
    model = fit_of(document).model
    margins, slack, support = marks(document, "margins", "slack", "support")
    assert np.abs(model.decision_function(np.concatenate(margins.paths))) == pytest.approx(1, abs=1e-4)
    assert np.array_equal(support.xy, document.dataset.points[np.sort(model.support_)])
    signs = 2 * document.dataset.labels - 1
    inside = signs * model.decision_function(document.dataset.points) < 1 - 1e-5
    assert np.array_equal(slack.paths[:, 0], document.dataset.points[inside])
    assert model.decision_function(slack.paths[:, 1]) == pytest.approx(signs[inside])


def test_splits_stop_at_their_nodes_and_thin_out_with_depth():
    document = of_points([[0, 0], [0, 2], [0, 1], [0, 3], [2, 0], [2, 2]], [0, 0, 0, 0, 1, 2], model="tree")
    root, child, *deeper = marks(document, "splits")
    box = Viewport(document.limits.box, 300, 240).grid(fit_of(document)).box
    assert root.paths.tolist() == [[[1, box.bottom], [1, box.top]]]
    assert child.paths.tolist() == [[[1, 1], [box.right, 1]]]
    assert root.width > child.width and not any(len(mark.paths) for mark in deeper)


def test_ties_are_hatched_and_nothing_else():
    document = of_points([[0, 0], [1, 0], [4, 0], [5, 0]], [0, 0, 1, 1], model="knn", n_neighbors=2)
    x = marks(document, "regions")[1].paths[..., 0]
    assert (x.min(), x.max()) == pytest.approx((2, 3), abs=0.03)


def test_mistakes_are_the_points_that_the_model_gets_wrong():
    document = generated("blobs", model="knn").with_test_percent(30)
    dataset = document.dataset
    wrong = fit_of(document).model.predict(dataset.points) != dataset.labels
    assert wrong.any() and np.array_equal(marks(document, "mistakes")[0].xy, dataset.points[wrong])


def test_the_same_subject_is_fitted_once():
    fitter, document = Fitter(), generated()
    first = fitter.outcome(document.spec())
    assert fitter.outcome(document.with_layer("slack", True).spec()) is first
    assert fitter.outcome(document.with_params({"C": 2.0}).spec()) is not first
