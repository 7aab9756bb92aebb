"""A table of more than two features is fitted on two, and says so."""

import json

from playground.cli import main
from playground.engine.figures import empty_figure
from playground.engine.fitting import attempt
from tests.driver import wait_until
from tests.ui.test_import_dialog import opened

WIDE = "a,b,c,class\n1.5,2.5,9.5,A\n2.5,1.5,7.5,A\n4.5,5.5,1.5,B\n5.5,4.5,0.5,B\n"


def import_wide(app, path):
    path.write_text(WIDE)
    app.push("Import", opened(app, path))
    app.settle()


def caption(document):
    return empty_figure(document, [attempt(document.spec())], (640, 480), True).text[0][0]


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


def test_the_report_names_the_features_fitted_on(tmp_path, capsys):
    (path := tmp_path / "wide.csv").write_text(WIDE)
    assert main([str(path), "--x", "c", "--report"]) == 0
    assert json.loads(capsys.readouterr().out)["features"] == ["c", "a"]
