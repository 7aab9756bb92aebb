from itertools import product

import numpy as np
import pytest
from pytest import approx

from playground.core.dataset import Dataset
from playground.core.errors import UserError
from playground.core.geometry import Grid
from playground.models.tree.built import BuiltTree, decoded, encoded, fitted_cuts
from playground.models.tree.views import BEAT
from tests.documents import fit_of, generated
from tests.models.tree.reading import (
    awkward_datasets,
    content_of,
    fitted,
    lines_of,
    numbers_in,
    slow_gain,
    uneven_blobs,
)
from tests.words import walks

CROSS = {(): (0, 0.0), (0,): (1, 0.0), (1,): (1, 0.0)}


class Student:
    def __init__(self, fit, **options):
        self.fit, self.options = fit, options

    @property
    def sees(self):
        return content_of(BEAT, self.fit, options=self.options)

    def does(self, change):
        self.options |= change.options

    def pushes(self, name):
        self.does(dict(self.sees.actions)[name])

    @property
    def cuts(self):
        return decoded(self.options.get("tree"))


def test_on_xor_two_levels_beat_the_greedy_tree_and_the_reason_is_given():
    fit = fit_of(generated("xor", 120, "tree"))
    content = Student(fit, tree=encoded(CROSS)).sees
    x, y = fit.points.T
    cells = [fit.y[((x > 0) == right) & ((y > 0) == up)] for right in (0, 1) for up in (0, 1)]
    yours = sum(len(cell) - np.bincount(cell).max() for cell in cells)
    theirs = fit.again(max_depth=2).mistakes[fit.rows].sum()
    best = max(slow_gain(fit.y, column <= cut, "gini") for column in (x, y) for cut in column)
    verdict = lines_of(content)[4]
    assert "You beat the greedy tree" in verdict and "never looks ahead" in verdict and yours < theirs
    assert numbers_in(verdict) == approx([yours, theirs, 0, slow_gain(fit.y, x <= 0, "gini"), best], abs=6e-4)


@pytest.mark.parametrize("standardize", [False, True])
def test_a_copy_is_the_fitted_tree_and_a_fold_reports_the_test_score(standardize):
    student = Student(fit := fitted("tree", uneven_blobs(), standardize))
    student.pushes("Copy the fitted tree")
    assert (BuiltTree.of(fit, student.cuts).tree.counts == fit.model.tree_.counts).all()
    assert all(row[1] == row[3] for row in student.sees.details[0].rows)
    assert "beat" not in " ".join(lines_of(student.sees))
    promised = numbers_in(lines_of(student.sees)[0])[-2:]
    student.pushes("Fold into a leaf")
    commonest = np.mean(fit.dataset.labels[fit.dataset.is_test] == np.bincount(fit.y).argmax())
    assert numbers_in(lines_of(student.sees)[0]) == promised
    assert promised == approx([100 * fit.test_accuracy, 100 * commonest], abs=0.06) and not student.cuts


@pytest.mark.parametrize("standardize", [False, True])
def test_a_typed_cut_is_in_the_datas_units_and_keeps_the_points_on_it_left(standardize):
    fit = fitted("tree", Dataset.of([(x / 10, x % 3) for x in range(8)], [0, 0, 0, 1] * 2, "AB"), standardize)
    student = Student(fit)
    student.does(student.sees.setters["threshold"]("3/10"))
    assert BuiltTree.of(fit, student.cuts).tree.counts[1].tolist() == [3, 1]
    for wrong in ("0.7", "0,3", "x", "1/0", "1e999", ""):
        with pytest.raises(UserError):
            student.sees.setters["threshold"](wrong)
    student.does(student.sees.setters["feature"](1))
    assert student.cuts == {(): (1, 0.5)}


def test_a_dragged_cut_stops_at_the_last_point_and_loses_no_cut_below_it():
    student = Student(fit := fit_of(generated("xor", 60, "tree")), tree=encoded(CROSS))
    for x in (-99.0, 99.0):
        student.does(student.sees.handles[0].on_drag((x, 0.0)))
        assert BuiltTree.of(fit, student.cuts).tree.counts[1:3].sum(axis=1).min() == 1
    student.does(student.sees.handles[0].on_drag((0.0, 0.0)))
    assert student.cuts == CROSS


def test_class_weights_count_in_the_gains():
    fit = fitted(
        "tree", Dataset.of([(x, 0) for x in range(9)], [0] * 6 + [1, 0, 1], "AB"), class_weight="balanced"
    )
    content = Student(fit, tree=encoded(fitted_cuts(fit))).sees
    copies = np.repeat(np.arange(9), np.where(fit.y, 7, 2))
    _, yours, _, best = content.details[0].rows[0]
    assert float(yours) == float(best) == approx(slow_gain(fit.y[copies], copies <= 5, "gini"), abs=6e-4)


@pytest.mark.parametrize("name", awkward_datasets())
def test_clicks_on_awkward_data_never_make_an_empty_leaf(name):
    student = Student(fit := fitted("tree", awkward_datasets()[name]))
    for point in fit.points[:6]:
        student.does(student.sees.on_click[1](tuple(point)))
    tree = BuiltTree.of(fit, student.cuts).tree
    assert tree.counts.sum(axis=1).all() and (tree.feature >= 0).sum() == len(student.cuts)
    assert student.sees.text


@pytest.mark.parametrize("saved", ["text", 3, (5.0,), (-4.0, 1.0, 2.0), (0.0, 7.0, 0.0), (1e300, 0.0, 0.0)])
def test_a_damaged_tree_is_one_leaf(saved):
    assert Student(fitted("tree", uneven_blobs()), tree=saved, node=saved).sees.text[1].rows[0][2] == "1"


def test_a_tree_of_words_is_built_copied_and_folded():
    student = Student(fit := fit_of(walks()))
    student.does(student.sees.setters["feature"](0))
    assert BuiltTree.of(fit, student.cuts).tree.counts[1:].tolist() == [[1, 3], [1, 3], [3, 0]]
    student.pushes("Copy the fitted tree")
    assert (BuiltTree.of(fit, student.cuts).tree.counts == fit.model.tree_.counts).all()
    regions = student.sees.plane[0]
    grid = Grid(regions.box, *regions.labels.shape)
    for x, y in product(range(3), repeat=2):  # some of these pairs of words have no row
        pixel = grid.ys.searchsorted(y), grid.xs.searchsorted(x)
        assert regions.labels[pixel] == fit.predict(np.array([[x, y]], float))[0]
    student.options["node"] = (0.0,)
    student.pushes("Fold into a leaf")
    assert set(fitted_cuts(fit)) - set(student.cuts) == {(0,)}
