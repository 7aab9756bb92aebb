"""A table of more than two features is fitted on two until the user chooses more, and says so."""

import json
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from playground.cli import main
from playground.core.features import from_features
from playground.core.projection import STRIP, ColumnPair
from playground.engine.documents import blank_document, with_dataset, with_features, with_named_data
from playground.engine.figures import empty_figure
from playground.engine.fitting import attempt
from playground.ui.dialogs.features import FeatureChooser
from tests.driver import spin, wait_until
from tests.ui.test_import_dialog import opened

WIDE = "a,b,c,class\n1.5,2.5,9.5,A\n2.5,1.5,7.5,A\n4.5,5.5,1.5,B\n5.5,4.5,0.5,B\n"


def import_wide(app, path):
    path.write_text(WIDE)
    app.push("Import", opened(app, path))
    app.settle()


def caption(document):
    return empty_figure(document, [attempt(document.spec())], True).text[0][0]


def test_the_plane_and_the_caption_count_the_features(app, tmp_path):
    assert "features" not in app.pane.title.text() + caption(app.document)
    import_wide(app, tmp_path / "wide.csv")
    assert app.pane.title.text().endswith(" · 2 of 3 features")
    assert caption(app.document).startswith("4 training points. Fitted on 2 of 3 features. ")
    app.push("PCA")
    wait_until(lambda: app.dataset.x_name.startswith("PC1"))
    assert app.pane.title.text().endswith(" · 2 components of 3 features")
    assert "Fitted on 2 components of 3 features." in caption(app.document)


def test_standardise_does_not_carry_over_to_the_next_file(app, tmp_path):
    import_wide(app, tmp_path / "first.csv")
    fresh = app.document.pane.params
    app.command("data.standardize")
    assert app.document.standardize and app.document.pane.params != fresh
    app.key("Ctrl+S")
    app.choose_file(tmp_path / "first.blab")
    import_wide(app, tmp_path / "second.csv")
    assert not app.document.standardize and app.document.pane.params == fresh


def on_all_of_iris(app):
    panel = app.workspace.data.features
    assert not panel.fit_on.isVisible()
    app.choose_data("Iris")
    assert panel.fit_on.isVisible() and not panel.slice.isVisible()
    app.pick(panel.fit_on, "all 4 features")
    return panel


def test_scrubbing_and_other_axes_move_the_slice_of_one_model(app):
    panel = on_all_of_iris(app)
    model, slider = app.store.result.outcome.fit.model, panel.slice.place.slider
    assert app.pane.title.text().endswith("sliced at sepal length (cm) = 5.8, sepal width (cm) = 3")
    app.drag(app.on(slider, 0.42), app.on(slider, 0.95))
    assert dict(app.settle().document.slice_at)[0] > 7 and app.differs_from_fresh_fit() < 0.001
    app.pick(panel.axes[1], "sepal width (cm)")
    assert app.dataset.y_name == "sepal width (cm)" and app.store.result.outcome.fit.model is model
    assert app.differs_from_fresh_fit() < 0.001
    for _ in range(3):
        app.key("Ctrl+Z")
    assert not app.settle().dataset.fitted and panel.fit_on.currentText() == "the two on the plane"


def test_a_drag_changes_the_two_features_that_are_shown(app):
    on_all_of_iris(app)
    before = app.dataset.values
    app.drag(app.spot(app.dataset.points[98]), app.spot((2.5, 1.5)))
    assert np.argwhere(app.settle().dataset.values != before).tolist() == [[98, 2], [98, 3]]


def test_some_features_are_ticked_in_a_list(app):
    panel = on_all_of_iris(app)
    app.pick(panel.fit_on, "some features…")
    chooser = app.dialog(FeatureChooser)
    chooser.list.item(3).setCheckState(Qt.CheckState.Unchecked)
    app.push("OK", chooser)
    assert app.settle().dataset.fitted == (0, 1, 2) and app.dataset.y_name != "petal width (cm)"
    assert panel.fit_on.currentText() == "3 of 4 features…"


def test_a_click_on_a_feature_puts_it_on_an_axis(app):
    on_all_of_iris(app)
    questions = app.workspace.view_panel.questions
    assert questions.findData("lift") == -1 < questions.findData("importance")
    page = app.open_view("importance").settle().workspace.view_panel.view.page
    places = (app.on(page, 0.6, y / 40) for y in range(40))
    *_, lowest = (place for place in places if page.frame_at(page.mapFrom(app.window, place).toPointF()))
    app.click(lowest)
    assert (app.settle().dataset.x_name[:5], app.dataset.y_name) == ("sepal", "petal length (cm)")


def test_the_report_names_the_features_fitted_on(tmp_path, capsys):
    (path := tmp_path / "wide.csv").write_text(WIDE)
    assert main([str(path), "--x", "c", "--report"]) == 0
    assert json.loads(capsys.readouterr().out)["features"] == ["c", "a"]


def typing_into(launch, values, names, classes=("A", "B")):
    pair = STRIP if len(names) == 1 else ColumnPair(2, 0)
    dataset = from_features(np.array(values, float), np.arange(len(values)) % 2, classes, names, pair)
    app = launch(with_features(with_dataset(blank_document(), dataset), range(len(names)))).settle()
    app.tap(app.workspace.view_panel.tabs["points"])
    return app.settle(), app.workspace.view_panel.points


def enter(app, box, text):
    box.clear()
    app.type(box, text)
    app.settle()


def test_a_strip_is_typed_copied_and_pasted_with_one_value(launch):
    app, panel = typing_into(launch, [[1], [6], [2], [7]], ["hours"])
    assert panel.table.isColumnHidden(2)
    assert "importance" not in [view.name for view in app.store.adapter.views_for(app.dataset)]
    enter(app, panel.entry, "6.5, B")
    assert app.dataset.points[-1].tolist() == [6.5, 1] and app.dataset.labels[-1] == 1
    for ambiguous in ("6,5", "3, 4.5, A"):
        enter(app, panel.entry, ambiguous)
        assert len(app.dataset) == 5 and "one value" in panel.feedback.text()
    panel.entry.clear()
    enter(app, panel.probe, "1,5")
    assert app.document.probe[0] == 1.5 and panel.probe.text() == "1.5" and "“A”" in panel.at_probe.text()
    panel.copy()
    wait_until(lambda: QApplication.clipboard().text().startswith("hours\tclass\t"))
    panel.paste()
    wait_until(lambda: len(app.dataset) == 10)
    assert np.array_equal(app.dataset.points[:5], app.dataset.points[5:])


def test_a_point_and_the_probe_are_typed_with_every_feature(launch):
    app, panel = typing_into(launch, [[0, 3, 0], [2, 0, 0], [0, 1, 3], [0, 1, 2]], ["a", "b", "c"])
    for text in ("4, 5, 6, B", "(4, 5, 6) B", "4 5 6 B"):
        before = len(app.dataset)
        enter(app, panel.entry, text)
        assert len(app.dataset) == before + 1 and app.dataset.classes == {0: "A", 1: "B"}
        assert (app.dataset.values[-1].tolist(), app.dataset.points[-1].tolist()) == ([4, 5, 6], [6, 4])
    enter(app, panel.entry, "4, 5, 6")
    assert len(app.dataset) == 7 and "then a class" in panel.feedback.text()
    enter(app, panel.entry, "7, 8, A")
    assert app.dataset.points[-1].tolist() == [7, 8]
    enter(app, panel.probe, "1, 2.125, 3")
    assert app.store.current_fit.values_at(np.array([app.document.probe])).tolist() == [[1, 2.125, 3]]
    assert app.workspace.data.features.slice.place.box.text() == "2.125"


def gated(launch, label):
    """A tree on three features, of which the third is mostly low."""
    values = np.random.default_rng(0).normal(size=(120, 3))
    dataset = from_features(values, label(*values.T).astype(int), "AB", "abc", ColumnPair(0, 1))
    document = with_features(with_dataset(blank_document(), dataset), range(3))
    return launch(document.with_model("tree")).settle()


def test_a_slice_of_one_class_offers_one_with_a_boundary(launch):
    app = gated(launch, lambda a, b, c: (c > 0.5) & (a > 0))
    notice = app.pane.notice
    assert notice.text.text() == "This slice is all “A”."
    app.tap(notice.button)
    wait_until(lambda: app.document.scrubbed)
    assert dict(app.settle().document.scrubbed)[2] > 0.5 and notice.isHidden()
    assert app.store.current_fit.predict(np.array([[-1, 0], [1, 0]])).tolist() == [0, 1]


def test_it_says_when_the_axes_have_no_boundary_to_find(launch):
    app = gated(launch, lambda a, b, c: c > 0.5)
    app.tap(app.pane.notice.button)
    wait_until(lambda: app.store.session.message and "No boundary" in app.store.session.message.text)
    assert not app.document.scrubbed


def test_a_saved_table_goes_by_its_files_name(app, tmp_path):
    import_wide(app, tmp_path / "wide.csv")
    app.key("Ctrl+S")
    app.choose_file(tmp_path / "kept.blab")
    app.key("Ctrl+N")
    app.key("Ctrl+O")
    app.choose_file(tmp_path / "kept.blab")
    assert app.settle().workspace.data.opener.text() == "kept.blab"


def test_a_view_of_two_features_waits_for_their_fit(launch, monkeypatch):
    iris = with_named_data(blank_document(), "iris").with_params({"kernel": "linear"})
    app = launch(replace(with_features(iris, range(4)), open_view="beat")).settle()
    with monkeypatch.context() as held:
        held.setattr(app.pane.trainer, "resume", lambda: None)
        app.store.edit("Two", lambda document: with_features(document, ()))
        spin(300)
        assert app.store.result.request.spec.dataset.fitted
    app.pane.trainer.resume()
    assert app.settle().store.session.view_content.handles


def test_the_legend_names_the_splits_although_the_root_cuts_a_feature_off_the_plane(launch):
    penguins = with_named_data(blank_document(), "penguins").with_model("tree")
    app = launch(with_features(penguins, range(4))).settle()
    assert app.store.current_fit.model.tree_.feature[0] not in app.store.current_fit.slice.axes
    assert [key.legend for key in app.store.result.keys].count("split") == 1
