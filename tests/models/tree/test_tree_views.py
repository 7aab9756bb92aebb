import numpy as np
import pytest
from pytest import approx

from playground.core.dataset import Dataset
from playground.core.errors import UserError
from playground.core.marks import Boxes, Lines, Points
from playground.models.tree.views import DIAGRAM, GAIN, IMPURITY, VIEWS, WHY
from playground.render.layout import Layout
from tests.models.tree.reading import (
    LARGE,
    PANEL,
    awkward_datasets,
    content_of,
    fitted,
    inside,
    labels_of,
    lines_of,
    numbers_in,
    of_kind,
    slow_gain,
    slow_impurity,
    uneven_blobs,
)
from tests.samples import moons

CRITERIA = ("entropy", "gini", "error")
AXES = {"x₁": 0, "x₂": 1}


@pytest.fixture(scope="module", params=[False, True], ids=["raw", "standardised"])
def fit(request):
    return fitted("tree", uneven_blobs(), request.param)


@pytest.fixture(scope="module")
def deep():
    points, labels = moons(400)
    labels[::5] ^= 1
    return fitted("tree", Dataset.of(points, labels, "AB"))


def lit_box(content):
    (mark,) = [mark for mark in of_kind(content.plane, Boxes) if mark.outline]
    return mark.edges[0]


def cards_of(content):
    """Each card's middle and its three lines."""
    labels = [label for label in labels_of(content) if label.room]
    return [(labels[i + 1].at, [one.text for one in labels[i : i + 3]]) for i in range(0, len(labels), 3)]


def test_the_written_path_leads_to_the_lit_leaf(fit):
    for probe in map(tuple, fit.dataset.points[::4]):
        content = content_of(WHY, fit, LARGE, probe=probe)
        *steps, leaf, last_count = [label.text for label in labels_of(content)][3:]
        reach = np.ones(len(fit.y), dtype=bool)
        for test, answer, count in zip(steps[::3], steps[1::3], steps[2::3], strict=True):
            axis, (threshold,), (value,) = AXES[test[:2]], numbers_in(test), numbers_in(answer)
            assert int(count) == reach.sum()
            assert value == approx(probe[axis], abs=np.ptp(fit.points[:, axis]) / 300)
            assert answer.endswith("yes") == (value <= threshold) == (probe[axis] <= threshold)
            reach &= (fit.points[:, axis] <= threshold) == (value <= threshold)
        name = fit.dataset.classes[fit.predict(np.array([probe]))[0]]
        assert (leaf, int(last_count)) == (f"leaf: {name}", reach.sum())
        assert (inside(lit_box(content), fit.points) == reach).all()
        assert lines_of(content)[0].startswith(f"This spot is {name}: {len(steps) // 3} question")
        assert lines_of(content)[0].endswith(f"holds {reach.sum()} {name}.")


def test_a_probe_beside_a_threshold_gets_the_digits_that_decide():
    fit = fitted("tree", Dataset.of([[0, 0], [1, 0]], [0, 1], "AB"))
    texts = [label.text for label in labels_of(content_of(WHY, fit, probe=(0.500001, 0)))]
    assert texts[3:5] == ["x₁ ≤ 0.5?", "0.500001: no"]


def test_a_long_path_counts_the_tests_that_it_skips(deep):
    tree = deep.model.tree_
    probe = deep.points[tree.depth[tree.apply(deep.X)].argmax()]
    texts = [label.text for label in labels_of(content_of(WHY, deep, (330, 280), probe=tuple(probe)))]
    (skipped,) = [numbers_in(text)[0] for text in texts if "more questions" in text]
    assert skipped + sum(text.endswith("?") for text in texts) == tree.depth.max()


def test_why_names_a_tie():
    fit = fitted("tree", awkward_datasets()["duplicates"])
    assert "tie" in lines_of(content_of(WHY, fit, probe=(0, 0)))[0]


def test_a_selected_point_is_shown_its_leaf_whatever_the_probe(fit):
    for row, point in enumerate(fit.dataset.points):
        content = content_of(WHY, fit, probe=(1e3, 1e3), selected=row)
        assert inside(lit_box(content), [point]).all()
        assert ("test point" in lines_of(content)[0]) == fit.dataset.is_test[row]
        assert ("to itself" in lines_of(content)[0]) == (
            inside(lit_box(content), fit.points).sum() == 1 and not fit.dataset.is_test[row]
        )


@pytest.mark.parametrize("criterion", CRITERIA)
def test_each_card_describes_the_rectangle_that_it_lights(criterion):
    fit = fitted("tree", uneven_blobs(), True, criterion=criterion, max_depth=3)
    cards = cards_of(content_of(DIAGRAM, fit, LARGE))
    assert len(cards) == len(fit.model.tree_.feature)
    for at, (heading, counts, mix) in cards:
        content = content_of(DIAGRAM, fit, LARGE, pointer=(0, at))
        own = inside(lit_box(content), fit.points)
        labels = fit.y[own]
        assert numbers_in(counts) == [(labels == class_id).sum() for class_id in (0, 2, 3)]
        assert numbers_in(mix) == approx([slow_impurity(labels, criterion)], abs=0.006)
        if "≤" in heading:
            axis, (cut,) = AXES[heading[:2]], content.plane[-1].paths
            _, threshold, gain, *_ = numbers_in(lines_of(content)[0])
            assert numbers_in(heading) == [threshold] == approx([cut[0, axis]], abs=0.005 * 30**axis)
            assert gain == approx(slow_gain(labels, fit.points[own, axis] <= cut[0, axis], criterion), 0.006)
        else:
            assert heading == "ABCD"[np.bincount(labels).argmax()]


def test_the_probe_lights_its_leafs_card(fit):
    for probe in map(tuple, fit.points[::9]):
        content = content_of(DIAGRAM, fit, (1400, 1400), probe=probe)
        (route,) = [m.edges for m in of_kind(content.charts[0].marks, Boxes) if m.outline == "own"]
        pointed = content_of(DIAGRAM, fit, (1400, 1400), pointer=(0, route[-1].reshape(2, 2).mean(axis=1)))
        assert inside(lit_box(content), [probe]).all()
        assert (lit_box(pointed) == lit_box(content)).all()
        assert lines_of(pointed)[0].startswith(f"At depth {len(route) - 1}, this leaf")
        assert f": {len(route) - 1} question" in lines_of(content)[0]


def test_clicks_reach_every_node_of_a_large_tree(deep):
    tops, waiting = {""}, [{}]
    while waiting:
        options = waiting.pop()
        content = content_of(DIAGRAM, deep, options=options)
        chart, places = content.charts[0], [label.at for label in labels_of(content) if label.room]
        assert chart.limits.box.contains(np.array(places)).all()
        for change in filter(None, map(chart.on_press, places)):
            if change.options["top"] not in tops:
                tops.add(change.options["top"])
                waiting.append(change.options)
        if options:
            assert chart.on_press((10, -10)).options["top"] == options["top"][:-1]
    assert len(tops) == (deep.model.tree_.feature >= 0).sum() > 60


def test_growing_adds_one_tinted_rectangle_a_step(fit):
    total = (fit.model.tree_.feature >= 0).sum()
    for made in range(total):
        content = content_of(DIAGRAM, fit, options={"splits": made})
        tints = [(m.fill, edges) for m in of_kind(content.plane, Boxes) if not m.outline for edges in m.edges]
        assert content.covers_model
        assert len(tints) == made + 1
        assert (sum(inside(edges, fit.points) for _, edges in tints) == 1).all()
        assert all(
            class_id == np.bincount(fit.y[inside(edges, fit.points)]).argmax() for class_id, edges in tints
        )
        assert made == 0 or numbers_in(lines_of(content)[0])[:2] == [made, total]
    assert not content_of(DIAGRAM, fit, options={"splits": total + 5}).covers_model


def test_the_diagram_shows_the_newest_split(deep):
    for made in range(1, 60, 7):
        content = content_of(DIAGRAM, deep, options={"splits": made})
        test = lines_of(content)[0].split(": ")[1].split(" gains")[0]
        assert test.replace(" ", "") in [label.text.replace(" ", "") for label in labels_of(content)]


def gains_of(content):
    return [float(cell.text) for cell in content.details[0].rows[-1][2:]]


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("depth", [0, 1, 2])
def test_gain_curves_and_formula(fit, depth, axis):
    content = content_of(GAIN, fit, options={"depth": depth, "feature": "xy"[axis]})
    own = inside(lit_box(content), fit.points)
    points, labels = fit.points[own], fit.y[own]
    assert own.all() == (depth == 0)
    rival, *curves, _ = of_kind(content.charts[0].marks, Lines)
    for criterion, curve in zip(CRITERIA, curves, strict=True):
        starts = curve.paths[0][1:-1:2]
        assert starts[:, 0].tolist() == sorted(points[:, axis])[:-1]
        expected = [slow_gain(labels, points[:, axis] <= start, criterion) for start in starts[:, 0]]
        assert starts[:, 1] == approx(expected, abs=1e-12)
    other = points[:, 1 - axis]
    assert rival.paths[0][0, 1] == approx(max(slow_gain(labels, other <= cut, "gini") for cut in other))

    left = points[:, axis] <= content.handles[0].at[axis]
    assert gains_of(content) == approx([slow_gain(labels, left, name) for name in CRITERIA], abs=0.00051)
    terms = [(side.sum(), own.sum(), slow_impurity(labels[side], "gini")) for side in (left, ~left)]
    expected = [slow_impurity(labels, "gini"), *terms[0], *terms[1], slow_gain(labels, left, "gini")]
    assert numbers_in(lines_of(content)[-1]) == approx(expected, abs=0.00051)


def test_a_click_on_each_split_opens_its_node_and_says_why_it_won(fit):
    tree, reach = fit.model.tree_, tuple(np.ptp(fit.points, axis=0) / 1e4)
    for node in np.flatnonzero(tree.feature >= 0):
        low, high = tree.boxes()[node].T
        own = ((low < fit.X) & (high >= fit.X)).all(axis=1)
        click, axis = fit.X[own].mean(axis=0), tree.feature[node]
        click[axis] = tree.threshold[node]
        view, options = fit.adapter.view_at(
            fit, tuple(fit.scaler.inverse(click[None])[0] + reach[0] / 2), reach
        )
        content = content_of(GAIN, fit, options=options)
        assert view == "gain" and (inside(lit_box(content), fit.points) == own).all()
        assert "none leaves the two sides purer" in lines_of(content)[0]
        gain = slow_gain(fit.y[own], fit.X[own, axis] <= tree.threshold[node], "gini")
        assert numbers_in(lines_of(content)[0])[-1] == approx(gain, abs=0.00051)
    assert fit.adapter.view_at(fit, (1e3, 1e5), reach) is None


def test_a_split_that_the_least_leaf_size_forced_is_not_called_the_purest():
    data = Dataset.of([(x, 0) for x in range(6)], [1, 0, 0, 0, 0, 0], "AB")
    assert "enough points" in lines_of(content_of(GAIN, fitted("tree", data, min_samples_leaf=2)))[0]


def test_the_impurities_against_p_with_the_node_marked():
    fit = fitted("tree", Dataset.of([(x, 0) for x in range(4)], [0, 0, 0, 1], "AB"))
    marks = content_of(IMPURITY, fit).charts[0].marks
    curves = of_kind(marks, Lines)[:3]
    expected = [(0.25, slow_impurity(fit.y, name)) for name in CRITERIA]
    assert of_kind(marks, Points)[0].xy == approx(np.array(expected))
    assert np.array([curve.paths[0][50] for curve in curves]) == approx(np.array(expected))
    assert len({(curve.dashed, curve.dotted) for curve in curves}) == 3
    leaf = content_of(IMPURITY, fit, options={"depth": 1}, selected=3)
    assert of_kind(leaf.charts[0].marks, Points)[0].xy.tolist() == [[1, 0]] * 3


def test_error_cannot_tell_two_splits_apart_where_gini_and_entropy_can():
    cells = {(0, 0, 0): 20, (0, 1, 0): 10, (1, 1, 0): 10, (0, 0, 1): 10, (1, 0, 1): 30}
    rows = np.repeat(list(cells), list(cells.values()), axis=0)
    fit = fitted("tree", Dataset.of(rows[:, :2], rows[:, 2], "AB"))
    for feature, sides, gains in [
        ("x", ["30 + 10", "10 + 30"], [0.189, 0.125, 0.25]),
        ("y", ["20 + 40", "20 + 0"], [0.311, 0.167, 0.25]),
    ]:
        content = content_of(GAIN, fit, options={"at": (0.5, 0.5), "feature": feature})
        assert [row[1] for row in content.details[0].rows[1:3]] == sides
        assert gains_of(content) == gains


def test_the_grip_selects_a_node_and_the_charts_keep_it(fit):
    first = content_of(GAIN, fit, options={"depth": 1})
    elsewhere = tuple(fit.points[~inside(lit_box(first), fit.points)][0])
    options = {"depth": 1, **first.handles[0].on_drag(elsewhere).options, "feature": "y"}
    second = content_of(GAIN, fit, options=options)
    assert second.handles[0].at == elsewhere
    assert inside(lit_box(second), [elsewhere]).all()
    heights = fit.points[inside(lit_box(second), fit.points), 1]
    for to, lands in [(heights.mean(), heights.mean()), (1e9, heights.max()), (-1e9, heights.min())]:
        moved = content_of(
            GAIN, fit, options={**options, **second.charts[0].on_drag((0, 0), (to, 0)).options}
        )
        assert (lit_box(moved) == lit_box(second)).all()
        assert moved.plane[-1].paths[0][:, 1].tolist() == [lands, lands]


def test_a_thinned_curve_keeps_its_peak():
    points, labels = moons(20_000)
    fit = fitted("tree", Dataset.of(points, labels, "AB"), max_depth=1)
    curve = content_of(GAIN, fit).charts[0].marks[3].paths[0]
    assert len(curve) < 1500
    assert curve[:, 1].max() == approx(
        slow_gain(labels, points[:, 1] <= fit.model.tree_.threshold[0], "gini")
    )


@pytest.mark.parametrize("view", [*VIEWS, IMPURITY], ids=lambda view: view.name)
@pytest.mark.parametrize("name", awkward_datasets())
def test_awkward_data_and_stale_knobs_fit_the_panel(qapp, view, name):
    fit = fitted("tree", awkward_datasets()[name])
    if (view.name, name) == ("worked", "tiny"):
        with pytest.raises(UserError, match="must stay below"):
            content_of(view, fit)
        return
    stale = {"splits": 3, "top": "RRLx", "depth": 99, "feature": 7, "branches": 4, "at": (1e80, -4.0)}
    for options in ({}, stale, {"splits": "many", "top": (1.0,), "at": (np.nan, 0.0)}):
        content = content_of(view, fit, options=options, probe=(0.0, 0.0), pointer=(0, (150.0, -20.0)))
        height = Layout(content, *PANEL).height
        assert height == PANEL[1] or (view.name == "worked" and height > PANEL[1])  # a solution scrolls
