"""What every “How it decides” view must do."""

from dataclasses import replace

import numpy as np
import pytest

from playground.core.adapter import VisibleLayers
from playground.core.marks import Points
from playground.core.text import Advice
from playground.engine.picture import picture_of
from playground.engine.viewport import Viewport
from playground.engine.views import ViewRunner, spot_near_boundary
from playground.models import ADAPTERS
from playground.render.layout import Layout
from playground.render.legend import legend_keys
from tests.documents import fit_of, generated

PANEL = (380, 560)
VIEWS = {
    "svm": ("why", "arithmetic", "beat", "lift"),
    "tree": ("why", "diagram", "gain", "impurity"),
    "forest": ("why", "members"),
    "knn": ("why",),
}
every_model = pytest.mark.parametrize("model", VIEWS)


def example(model, data="moons"):
    return generated(data, model=model, **({"kernel": "linear"} if model == "svm" else {}))


def content_of(document, name, cursor=None):
    fit = fit_of(document)
    (view,) = (view for view in fit.adapter.views if view.name == name)
    *_, content = ViewRunner().contents(view, document, fit, document.limits.box, PANEL, cursor)
    return content


@every_model
@pytest.mark.parametrize("data", ["moons", "multiclass"])
def test_untouched_a_view_has_one_tall_chart_one_paragraph_and_its_arithmetic(qapp, model, data):
    for name in set(VIEWS[model]) - {"beat"}:  # whose table of scores is its answer
        content = content_of(example(model, data), name)
        layout = Layout(content, *PANEL)
        (frame,) = layout.frames
        assert layout.height == PANEL[1] and frame.outer.height() > 400, name
        answer, *hints = content.text
        assert answer and all(isinstance(h, Advice) or h.ink == "muted" for (h,) in hints), name
        assert content.details, name


@every_model
def test_the_suggested_spot_is_beside_the_boundary_and_is_marked_until_the_user_picks(model):
    document = example(model)
    fit, box = fit_of(document), document.limits.box
    spot = spot_near_boundary(fit, box)
    steps = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]) * (box.width, box.height) / 25
    assert [len(set(fit.predict(spot + cells * steps))) for cells in (1, 2)] == [1, 2]
    untouched, hovered = content_of(document, "why"), content_of(document, "why", spot)
    assert untouched.plane[-1].xy.tolist() == [list(spot)]
    assert untouched.text == hovered.text
    assert not any(isinstance(mark, Points) and mark.symbol == "diamond" for mark in hovered.plane)


@every_model
def test_a_selection_wins_over_the_probe_and_the_cursor(model):
    document = example(model)
    selected = replace(document, selection=frozenset({int(document.dataset.ids[7])}))
    content = content_of(replace(selected, probe=(9.0, 9.0)), "why", (-9.0, 0.0))
    assert content.text == content_of(selected, "why").text != content_of(document, "why").text
    assert content.plane[-1].xy.tolist() == document.dataset.points[[7]].tolist()


@every_model
def test_each_layer_is_one_entry_of_the_legend(model):
    document = example(model)
    for layer in ADAPTERS[model].layers:
        fit = fit_of(
            document if layer.applies(document.pane.params) else document.with_params({"n_neighbors": 1})
        )
        visible = VisibleLayers(frozenset({layer.name}))
        marks = picture_of(fit, Viewport(document.limits.box, 300, 300), visible).model
        keys = legend_keys([*marks, *fit.adapter.cursor_marks(fit, (0, 0), visible)])
        assert len(keys) == 1, layer.name
