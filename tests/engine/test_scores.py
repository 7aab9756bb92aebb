"""Scores on their way to the report, the canvas and figures."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from playground.core.adapter import VisibleLayers
from playground.core.generators import FOUR_CENTRES, GENERATORS
from playground.engine import documents
from playground.engine.figures import empty_figure, pane_columns
from playground.engine.fitting import attempt
from playground.engine.picture import picture_of
from playground.engine.report import report
from playground.engine.scores import scores_of
from playground.engine.viewport import Viewport
from playground.render.live import PaneRenderer, Request
from playground.render.theme import LIGHT
from tests.documents import fit_of, generated, of_points


def best_marks(document):
    return picture_of(
        fit_of(document), Viewport(document.limits.box, 200, 200), VisibleLayers({"best"})
    ).model


def test_the_report_gives_the_true_accuracy_of_generated_data_only():
    fit = fit_of(documents.with_standardize(generated("scales", gamma=0.5), True))
    points, labels = GENERATORS["scales"].sample(100_000, 0.25, seed=5)
    reference = SVC(gamma=fit.params["gamma"]).fit(fit.X, fit.y).score(fit.scaler.transform(points), labels)
    figures = report(fit, 0)
    assert figures["unseen_accuracy"] == pytest.approx(reference, abs=0.005)
    assert figures["unseen_accuracy"] < figures["best_possible_accuracy"] < 1
    iris = report(fit_of(documents.with_named_data(documents.blank_document(), "iris")), 0)
    assert iris["unseen_accuracy"] is None and iris["best_possible_accuracy"] is None


def test_a_forest_plainly_beats_a_tree_on_the_opening_sample():
    tree, forest = (fit_of(documents.opening_example().with_model(name)) for name in ("tree", "forest"))
    assert forest.unseen_accuracy > tree.unseen_accuracy + 0.03


def test_heavy_edits_withdraw_the_true_scores_and_the_best_boundary():
    document = generated().with_test_percent(25)
    edited = replace(document, dataset=document.dataset.adding(np.ones((30, 2)), 0))
    scores = scores_of(fit_of(edited))
    assert (scores.edited, scores.unseen, scores.best_possible, scores.pending) == (30, None, None, False)
    assert "test" in scores.line and "±" in scores.line
    assert best_marks(document) and not best_marks(edited)


def test_the_best_boundary_of_two_blobs_is_their_bisector():
    (mark,) = best_marks(documents.with_standardize(generated("blobs"), True))
    assert (mark.ink, mark.layer) == ("best", "best")
    assert np.concatenate(mark.paths) @ [0.8, 0.5] == pytest.approx(0, abs=1e-9)
    assert "best" not in documents.blank_document().layers


def test_the_best_boundary_of_four_blobs_has_each_border_once():
    (mark,) = best_marks(generated("multiclass"))
    nearest = np.sort(cdist(np.concatenate(mark.paths), FOUR_CENTRES), axis=1)
    assert nearest[:, 0] == pytest.approx(nearest[:, 1])
    assert len(mark.paths) == 5  # four outer borders, and one between the two junctions


def test_unseen_points_are_scored_after_the_exact_picture_and_never_in_a_drag(qapp):
    document, renderer = generated(), PaneRenderer()
    viewport = Viewport(document.limits.box, 60, 60)
    request = Request(document.spec(), None, VisibleLayers(document.layers), viewport, LIGHT, draft=True)
    (draft,) = renderer.results(request)
    assert draft.scores.pending and not draft.outcome.fit.unseen_is_scored
    *_, exact, scored = renderer.results(replace(request, draft=False))
    assert exact.exact and exact.scores.pending and scored.model is exact.model
    assert scored.scores.unseen == fit_of(document).unseen_accuracy
    assert not any(result.scores.pending for result in renderer.results(replace(request, draft=False)))


@pytest.mark.parametrize(
    "document",
    [documents.blank_document(), of_points([[0, 0]], [0]), generated("blobs", kernel="linear", C=math.inf)],
)
def test_advice_stays_out_of_figures(document):
    outcome = attempt(document.spec())
    ((written,),) = empty_figure(document, [outcome], caption=False).text
    assert outcome.advice and outcome.advice not in written.text and "click" not in written.text.lower()


def test_a_caption_has_no_full_stop_after_a_setting():
    document = documents.comparing_models(generated(kernel="linear", C=2))
    outcomes = [attempt(document.spec(index)) for index in range(2)]
    ((caption,),) = empty_figure(document, outcomes, caption=True).text
    assert caption.startswith("60 training points. ") and "C = 2; " in caption


@pytest.mark.parametrize(("size", "columns"), [((900, 700), [1, 2, 3, 2]), ((600, 900), [1, 1, 1, 2])])
def test_panes_leave_no_gap(size, columns):
    assert [pane_columns(count, *size) for count in (1, 2, 3, 4)] == columns
