"""Step, back, play and scrub, by mouse and by keyboard."""

from dataclasses import replace

import pytest

from playground.ui.widgets import stepper
from tests.documents import generated, of_points
from tests.driver import spin, wait_until


@pytest.fixture
def app(launch, monkeypatch):
    """A tree that grows in eight steps."""
    monkeypatch.setattr(stepper, "SLOWEST", 1)
    document = of_points([[1, 0], [2, 1], [4, 0]], [0, 0, 1], model="tree")
    return launch(document).settle().open_view("steps").settle()


def control(app):
    (found,) = app.workspace.view_panel.controls.values()
    return found


def shown(app):
    return app.settle().workspace.view_panel.view.page.painted.content.controls[0][1]


def test_another_model_starts_at_its_first_step(app):
    app.push("Next step", control(app))
    assert shown(app) == 2
    app.push("KNN")
    assert app.document.open_view == "steps" and shown(app) == 1


def test_buttons_and_keys_step_and_stop_at_the_ends(app):
    app.push("Back", control(app))
    assert shown(app) == 1
    app.push("Next step")
    assert shown(app) == 2 and "candidates" in app.workspace.view_panel.view.accessibleDescription()
    for _ in range(3):
        app.key("Right")  # without waiting for the view
    assert shown(app) == 5
    for key, step in [
        ("Left", 4),
        ("End", 8),
        ("Right", 8),
        ("Left", 7),
        ("PgUp", 1),
        ("PgDown", 8),
        ("Home", 1),
    ]:
        app.key(key)
        assert shown(app) == step, key
    assert not app.store.work.modified


def test_scrubbing_and_typing_go_to_a_step(app):
    slider = control(app).slider
    app.drag(app.on(slider, x=0.1), app.on(slider, x=0.99))
    assert shown(app) == 8
    app.type(control(app).box, "3")
    assert shown(app) == 3


def test_play_shows_every_step_stops_at_the_end_and_starts_again(app):
    seen = []
    app.workspace.view_panel.updater.answered.connect(
        lambda painted: seen.append(painted.content.controls[0][1])
    )
    app.push("Play", control(app))
    wait_until(lambda: not control(app).playing)
    assert shown(app) == 8 and list(dict.fromkeys(seen)) == [2, 3, 4, 5, 6, 7, 8]
    app.key("Space")
    assert control(app).playing and control(app).play.accessibleName() == "Pause"
    app.key("Space")
    paused = shown(app)
    spin(30)
    assert not control(app).playing and shown(app) == paused < 8


def test_leaving_the_view_stops_the_playing(launch, monkeypatch):
    monkeypatch.setattr(stepper, "QUICKEST", 1)
    monkeypatch.setattr(stepper, "SLOWEST", 1)
    app = launch(replace(generated(size=200), open_view="perceptron")).settle()
    app.push("Play", control(app))
    app.tap(app.workspace.view_panel.tabs["good"])
    options = app.document.options
    spin(50)
    assert app.document.options == options and set(options) == {"perceptron"}


def test_the_offer_steps_through_a_subsample(launch):
    app = launch(replace(generated(model="knn", size=400), open_view="kd_steps")).settle()
    app.push("Step through about 100 of them")
    app.settle().push("Skip to the search")
    assert shown(app) == 101
