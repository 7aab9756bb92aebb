import json
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from playground.cli import main
from playground.core.adapter import VisibleLayers
from playground.core.dataset import Dataset
from playground.core.geometry import Box
from playground.engine.picture import picture_of
from playground.engine.report import report
from playground.engine.viewport import Viewport
from playground.explain.columns import point_numbers
from playground.files.saved_data import decode_dataset, encode_dataset
from playground.models.svm.pairs import Pair
from playground.models.svm.why import KernelTerms
from tests.models.svm.reading import fitted, reference, sample, stretched


@pytest.mark.parametrize(
    ("names", "positive"),
    [("正负", 0), ("负正", 1), (("Yes", "No"), 0), (("+1", "−1"), 0), ("10", 0), ("12", 1), ("AB", 1)],
)
def test_names_can_say_which_class_is_positive(names, positive):
    dataset = Dataset.of([], [], names)
    assert dataset.positive_of(0, 1) == dataset.positive_of(1, 0) == positive
    chosen = decode_dataset(encode_dataset(replace(dataset, positive=1 - positive)))
    assert chosen.positive_of(0, 1) == 1 - positive


@pytest.mark.parametrize("positive", [0, 1])
def test_w_b_and_the_columns_are_scikit_learns_with_that_class_as_plus_one(positive):
    data = replace(stretched(sample("moons")), positive=positive).holding_out(0.2)
    fit = fitted(data, True, kernel="linear")
    model = reference(fit.X, fit.y == positive, kernel="linear")
    scores = model.decision_function(fit.scaler.transform(data.points))
    said = report(fit, 0)
    assert said["positive_class"] == data.classes[positive]
    assert data.points @ said["w"] + said["b"] == approx(scores, abs=1e-3)
    assert KernelTerms.at(Pair.picked(fit, None), tuple(data.points[0])).score == approx(scores[0], abs=1e-3)
    columns = {column.name: column.values for column in point_numbers(fit, None, None).columns}
    margins = np.where(data.labels == positive, scores, -scores)
    assert columns["margin"] == approx(margins, abs=1e-3)
    assert columns["slack"][fit.rows] == approx((1 - margins[fit.rows]).clip(0), abs=1e-3)
    assert columns["alpha"][fit.rows[model.support_]] == approx(np.abs(model.dual_coef_[0]), abs=1e-3)
    assert np.isnan(columns["alpha"][data.is_test]).all()


def test_slack_lines_do_not_depend_on_the_choice():
    data, ends = sample("moons"), []
    for positive in (0, 1):
        fit = fitted(replace(data, positive=positive))
        picture = picture_of(
            fit, Viewport(Box.around(data.points), 200, 200), VisibleLayers(frozenset({"slack"}))
        )
        ends.append(picture.model[0].paths)
    assert len(ends[0]) and ends[0] == approx(ends[1], abs=0.03)


def test_the_flags(tmp_path, capsys):
    (table := tmp_path / "book.csv").write_text("x,y,class\n3,3,正\n4,3,正\n1,1,负\n", encoding="utf-8")
    flags = [str(table), "--set", "kernel=linear", "--report"]
    for more, expected in (([], ([0.5, 0.5], -2, "正")), (["--positive", "负"], ([-0.5, -0.5], 2, "负"))):
        assert main([*flags, *more]) == 0
        said = json.loads(capsys.readouterr().out)
        assert (said["w"], said["b"], said["positive_class"]) == expected
    for wrong in (["--positive", "Z"], ["--show", "grid,Z"], ["--hide", "Z"]):
        assert main([*flags, *wrong]) != 0
        assert "“Z”. Choose from" in capsys.readouterr().err
