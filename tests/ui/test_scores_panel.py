from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from playground.core.text import percent
from playground.engine import documents
from playground.ui.panels.scores import ScoresPanel
from tests.documents import fit_of, generated, of_points


@pytest.fixture
def app(launch):
    return launch(generated()).settle()


@pytest.fixture
def panel(app):
    """A panel of its own, as narrow as the window's, in the window's style."""
    panel = ScoresPanel(app.store)
    panel.setParent(app.window, Qt.WindowType.Tool)
    panel.setFixedWidth(246)
    panel.show()
    return panel


def figures(panel):
    return [figure.value.text() for figure in (panel.training, panel.unseen, panel.best)]


def expected(document):
    fit = fit_of(document)
    return [percent(share) for share in (fit.train_accuracy, fit.unseen_accuracy, fit.best_possible_accuracy)]


def drawing(count):
    return lambda document: replace(document, dataset=document.dataset.adding(np.ones((count, 2)), 1))


def test_the_unseen_figure_stays_faded_through_a_gesture_and_then_catches_up(app, panel, qtbot):
    before = expected(app.store.document)
    assert figures(panel) == before and not panel.unseen.faded
    gesture = app.store.begin("C")
    gesture.update(lambda document: document.with_params({"C": 0.01}))
    qtbot.waitUntil(lambda: app.store.current_fit is not None and not app.store.awaits_beat)
    after = expected(app.store.document)
    assert figures(panel) == [after[0], *before[1:]] and panel.unseen.faded and not panel.training.faded
    gesture.finish()
    app.settle()
    assert figures(panel) == after != before and not panel.unseen.faded


def test_it_says_what_each_kind_of_data_allows_at_a_steady_height(app, panel):
    def note_after(edit):
        app.store.edit("Edit", edit)
        app.settle()
        heights.add(panel.sizeHint().height())
        return panel.note.text()

    heights = {panel.sizeHint().height()}
    assert "You edited 2 points" in note_after(drawing(2)) and figures(panel) == expected(app.store.document)
    assert not note_after(drawing(30)) and figures(panel)[1:] == ["–", "–"]
    assert not panel.hold_out.isVisible()
    assert not note_after(lambda document: documents.with_named_data(document, "iris"))
    assert panel.hold_out.isVisible()
    assert "30 test points" in note_after(lambda document: document.with_test_percent(20))
    assert figures(panel)[1] == percent(app.store.current_fit.test_accuracy)
    assert panel.unseen.name.text().startswith("Test ± ")
    assert note_after(lambda document: document.cleared()) == "" and figures(panel) == ["–"] * 3
    assert len(heights) == 1


@pytest.mark.parametrize(("copies", "note"), [(1, "With 10 test points"), (2, "50% of the points copy")])
def test_test_points_that_copy_training_points_get_no_promise_of_a_range(launch, copies, note):
    places = np.random.default_rng(0).normal(size=(20 // copies, 2))
    document = of_points(np.tile(places, (copies, 1)), np.arange(20) % 2)
    app = launch(replace(document, dataset=replace(document.dataset, is_test=np.arange(20) >= 10))).settle()
    assert app.window.findChild(ScoresPanel).note.text().startswith(note)


def test_points_placed_by_hand_are_held_out_from_the_hint(launch):
    app = launch(documents.blank_document()).settle()
    points = np.random.default_rng(0).normal(size=(20, 2))
    app.store.edit("Add", lambda doc: replace(doc, dataset=doc.dataset.adding(points, np.arange(20) % 2)))
    link = app.settle().window.findChild(ScoresPanel).hold_out
    app.tap(link)
    assert np.bincount(app.settle().dataset.labels[app.dataset.is_test]).tolist() == [3, 3]
    assert len(app.store.current_fit.rows) == 14 and not link.isVisible()
