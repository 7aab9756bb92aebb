"""The step views run the textbook code itself, and tell each step truly."""

import inspect
import sys
from dataclasses import replace
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest

from algorithms import textbook
from algorithms.control import Cancelled, watching
from playground.core.geometry import Grid
from playground.core.marks import Boxes, Label, Lines, Polygons, Regions
from playground.core.view import ViewContext
from playground.engine.documents import with_standardize
from playground.engine.views import ViewRunner
from playground.explain.steps import walkthrough
from playground.explain.steps.recording import Program, source_of
from playground.models.forest.steps import ForestSteps
from playground.models.knn.kd_steps import KdTreeSteps
from playground.models.knn.steps import KnnSteps
from playground.models.svm.perceptron_steps import PerceptronSteps
from playground.models.svm.smo_steps import SmoSteps
from playground.models.tree.steps import TreeSteps
from playground.render.layout import Layout
from playground.render.listing import CodeBlock
from playground.render.theme import LIGHT
from tests.documents import fit_of, generated, of_points, ring_of_classes
from tests.samples import CASES, grid_points

VIEWS = {
    PerceptronSteps: ("svm", "perceptron"),
    SmoSteps: ("svm", "steps"),
    TreeSteps: ("tree", "steps"),
    ForestSteps: ("forest", "steps"),
    KnnSteps: ("knn", "steps"),
    KdTreeSteps: ("knn", "kd_steps"),
}
every_view = pytest.mark.parametrize("kind", VIEWS)
KD_POINTS = [[2, 3], [5, 4], [9, 6], [4, 7], [8, 1], [7, 2]]


def context_of(document):
    return ViewContext(fit_of(document), document.limits.box, probe=document.probe, pair=document.pair)


def small(kind, size=14):
    """Standardised, with held-out points among the others, so that neither units nor numbers coincide."""
    document = with_standardize(generated("moons", size, VIEWS[kind][0]), True)
    return replace(document, dataset=document.dataset.holding_out(0.2), probe=(0.4, 0.3))


class Steps:
    """A view's sheets, by the route that the window and exports take."""

    def __init__(self, kind, document):
        self.document, self.fit, self.runner = document, fit_of(document), ViewRunner()
        self.view = next(view for view in self.fit.adapter.views if view.name == VIEWS[kind][1])

    def contents(self, **options):
        document = self.document.with_options(self.view.name, options)
        return list(self.runner.contents(self.view, document, self.fit, document.limits.box, (372, 500)))

    def at(self, step):
        return self.contents(step=step)[-1]

    def last(self):
        return self.at(10**9)

    def all(self):
        stepper, _ = self.at(1).controls[0]
        return [self.at(step) for step in range(stepper.low, stepper.high + 1)]


def words(content):
    paragraphs = (block for block in content.text if isinstance(block, tuple))
    return " ".join("".join(getattr(span, "text", span) for span in block) for block in paragraphs)


def lit(content):
    return " ".join(content.listing.lines[line].strip() for line in content.listing.lit)


def assert_regions_are(model, content, fit):
    regions = next(mark for mark in content.plane if isinstance(mark, Regions))
    grid = Grid(regions.box, *regions.labels.shape[::-1])
    stride = grid.rows // 40
    spots = fit.scaler.transform(grid_points(grid.xs[::stride], grid.ys[::stride]))
    assert np.array_equal(regions.labels[::stride, ::stride].ravel(), model.predict(spots))


@every_view
def test_the_lit_lines_are_those_that_ran_in_that_order(kind, monkeypatch):
    context, ran = context_of(small(kind)), []
    modules = {Path(module.__file__).name: module for module in kind.program.modules.values()}
    told = kind.of(context)
    record = Program.record

    def trace(frame, event, _):
        if event in ("line", "return"):  # a return may have no line event
            ran.append((Path(frame.f_code.co_filename).name, frame.f_lineno))
        is_textbook = any(frame.f_globals is vars(module) for module in modules.values())
        return trace if is_textbook and frame.f_code.co_name[0] != "<" else None

    def run_plainly(program, run):
        earlier = sys.gettrace()
        sys.settrace(trace)
        run()
        sys.settrace(earlier)
        return record(program, run)

    monkeypatch.setattr(Program, "record", run_plainly)
    kind.of(replace(context, memory={}))
    remaining = iter(ran)
    for step in range(1, len(told.moments) + 1):
        listing = told.content(replace(context, options={"step": step})).listing
        source = inspect.getsource(modules[listing.file]).splitlines()
        assert listing.lit
        assert all((listing.file, line) in remaining for line in listing.lit)  # consumes it, so order counts
        assert all(source[number - 1].strip() == text.strip() for number, text in listing.lines.items())
    assert {moment.kind for moment in told.moments} == {stop.kind for stop in kind.program.stops}


def test_the_perceptron_makes_the_seven_updates_of_the_book():
    contents = Steps(PerceptronSteps, of_points([[3, 3], [4, 3], [1, 1]], [1, 1, 0])).all()
    nudges = [content.listing.variables for content in contents if "w = w + y[i] * X[i]" in lit(content)]
    assert [(v["i"][-1], v["w"], v["b"]) for v in nudges] == [
        ("1", "(3, 3)", "1"), ("3", "(2, 2)", "0"), ("3", "(1, 1)", "−1"), ("3", "(0, 0)", "−2"),
        ("1", "(3, 3)", "−1"), ("3", "(2, 2)", "−2"), ("3", "(1, 1)", "−3"),
    ]  # fmt: skip
    assert "separates the classes" in words(contents[-1])


def test_the_chosen_positive_class_sets_the_signs_and_not_the_picture():
    document = of_points([[3, 3], [4, 3], [1, 1]], [1, 1, 0])
    steps = Steps(PerceptronSteps, replace(document, dataset=replace(document.dataset, positive=0)))
    assert "Class “c0” is y = +1" in words(steps.at(1))
    assert (steps.last().listing.variables["w"], steps.last().listing.variables["b"]) == ("(−1, −1)", "3")
    assert_regions_are(
        textbook.Perceptron(random_state=None).fit(steps.fit.X, steps.fit.y), steps.last(), steps.fit
    )


def test_the_perceptron_ends_on_the_textbook_fit_and_admits_that_it_did_not_settle():
    steps = Steps(PerceptronSteps, small(PerceptronSteps, 190))
    assert_regions_are(textbook.Perceptron(10, None).fit(steps.fit.X, steps.fit.y), steps.last(), steps.fit)
    assert "Stopped after 10 epochs" in words(steps.last())


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_smo_climbs_to_the_exact_optimum_and_ends_on_the_textbook_fit(kernel):
    document = small(SmoSteps, 40).with_params({"kernel": kernel})
    steps, told = Steps(SmoSteps, document), SmoSteps.of(context_of(document))
    plain = textbook.SVM(**{k: v for k, v in steps.fit.params.items() if k != "class_weight"}).fit(
        steps.fit.X, steps.fit.y
    )
    assert told.moments[-1]["alpha"] == pytest.approx(plain.alpha_) and told.moments[-1]["b"] == plain.b_
    assert told.objectives[0] == 0 and (np.diff(told.objectives) > -1e-12).all()
    assert told.objectives[-1] == pytest.approx(told.optimum)
    assert_regions_are(plain, steps.last(), steps.fit)


def test_smo_names_by_row_the_two_points_whose_alphas_move():
    context = context_of(small(SmoSteps))
    told = SmoSteps.of(context)
    for index in (2, 4, 6):
        moved = context.fit.rows[told.moments[index]["alpha"] != told.moments[index - 1]["alpha"]]
        content = told.content(replace(context, options={"step": index + 1}))
        labels = {mark.text: mark.at for mark in content.plane if isinstance(mark, Label)}
        assert labels == {str(row + 1): tuple(context.fit.dataset.points[row]) for row in moved}
        assert "alpha[i] +=" in lit(content)


def test_a_long_smo_run_is_thinned_and_uses_the_picked_pair():
    document = replace(ring_of_classes(3, 60).with_params({"C": 100.0, "gamma": 0.5}), pair=(0, 2))
    told = SmoSteps.of(context_of(document))
    moves = [moment["n_moves"] + 1 for moment in told.moments if moment.kind == "move"]
    assert moves[:102] == [*range(1, 101), 110, 120] and set(told.sample.labels) == {0, 2}


@pytest.mark.parametrize("params", [{}, {"criterion": "error", "max_depth": 2}, {"min_samples_leaf": 4}])
def test_the_tree_ends_with_leaves_that_predict_as_the_textbook_tree(params):
    steps = Steps(TreeSteps, small(TreeSteps, 50).with_params(params))
    plain, grid = (
        textbook.DecisionTree(**params).fit(steps.fit.X, steps.fit.y),
        Grid(steps.document.limits.box, 30, 30),
    )
    spots, painted = grid_points(grid.xs, grid.ys), np.zeros((900, 2), int)
    for mark in (mark for mark in steps.last().plane if isinstance(mark, Boxes)):
        for cell in mark.edges:
            painted[:, mark.fill] += type(grid.box)(*cell).contains(spots)
    assert np.array_equal(painted, np.eye(2)[plain.predict(steps.fit.scaler.transform(spots))])


def test_the_tree_tells_a_small_example_in_order():
    contents = Steps(TreeSteps, of_points([[1, 0], [2, 0], [4, 0]], [0, 0, 1], model="tree")).all()
    expected = [
        ("majority =", "all 3 training points"), ("candidates =", "2 candidates"),
        ("best_split =", "x₁ ≤ 3 wins: no candidate gains more than its 0.444"), ("left =", "the 2 points"),
        ("return majority", "is c0"), ("right =", "the other point"), ("return majority", "is c1"),
        ("return feature", "2 leaves"),
    ]  # fmt: skip
    for content, (code, phrase) in zip(contents, expected, strict=True):
        assert lit(content).startswith(code) and phrase in words(content)


def test_the_forest_draws_and_votes_as_the_textbook_forest():
    document = small(ForestSteps, 40).with_params({"random_state": 3})
    steps, told = Steps(ForestSteps, document), ForestSteps.of(context_of(document))
    fit, n = steps.fit, len(steps.fit.X)
    plain = textbook.RandomForest(5, random_state=3).fit(fit.X, fit.y)
    assert [tree.root_ for tree in told.model.trees_] == [tree.root_ for tree in plain.trees_]
    assert f"({n - len(set(np.random.default_rng(3).choice(n, n)))} of {n})" in words(steps.at(1))
    assert_regions_are(plain, steps.last(), fit)
    assert f"votes win: {fit.class_name(plain.vote(fit.to_model(document.probe)[0]))}" in words(steps.last())
    assert "its own draws" in words(steps.last())


@pytest.mark.parametrize("params", [{}, {"metric": "manhattan", "weights": "distance"}, {"n_neighbors": 99}])
def test_knn_and_the_kd_tree_end_on_the_models_own_neighbours(params):
    document = small(KnnSteps, 40).with_params(params)
    context = context_of(document)
    x, model = context.fit.to_model(document.probe), context.fit.model
    last, rows = KnnSteps.of(context).moments[-1], model.kneighbors(x)[1][0].tolist()
    assert last["nearest"].tolist() == rows == [row for _, row in KdTreeSteps.of(context).moments[-1]["best"]]
    assert last["votes"] / last["votes"].sum() == pytest.approx(model.predict_proba(x)[0])


def test_the_kd_tree_is_built_and_searched_as_in_the_book():
    document = replace(of_points(KD_POINTS, [0] * 6, model="knn", n_neighbors=1), probe=(3, 4.5))
    contents = Steps(KdTreeSteps, document).all()
    expected = [
        "by x₁. The median, point 6, (7, 2)", "by x₂. The median, point 2, (5, 4)", "(2, 3)", "(4, 7)",
        "by x₂. The median, point 3, (9, 6)", "(8, 1)",
        "go down to the left", "go down to the right", "ends here", "(4, 7) is 2.693 away: keep",
        "(5, 4) is 2.062 away: keep", "search the far side", "ends here", "(2, 3) is 1.803 away: keep",
        "(7, 2) is 4.717 away: no better", "skip the far side", "point 1, (2, 3), at 1.803",
    ]  # fmt: skip
    for content, phrase in zip(contents, expected, strict=True):
        assert phrase in words(content)
    balls = [mark.paths[0] for content in contents for mark in content.plane if isinstance(mark, Polygons)]
    assert list(dict.fromkeys(round(ball[:, 0].max() - 3, 3) for ball in balls)) == [2.693, 2.062, 1.803]
    (skipped,) = next(mark for mark in contents[-1].plane if isinstance(mark, Boxes)).edges
    assert skipped[0] == 7 and skipped[1] > 9


@every_view
def test_the_code_runs_once_and_a_step_does_not_depend_on_the_steps_before(qapp, kind, monkeypatch):
    def look(content):
        paths = [np.asarray(path).tolist() for m in content.plane if isinstance(m, Lines) for path in m.paths]
        return Layout(content, 372, 500).image(LIGHT, 1.0), paths

    fresh, steps = look(Steps(kind, small(kind)).at(5)), Steps(kind, small(kind))
    steps.last()
    monkeypatch.setattr(kind, "__init__", None)
    steps.at(8)
    assert look(steps.at(5)) == fresh


@every_view
def test_many_points_are_offered_as_a_subsample_that_keeps_a_rare_class(kind):
    points = np.random.default_rng(0).normal(size=(301, 2))
    points[-1] = 9
    steps = Steps(kind, of_points(points, [0] * 300 + [1], model=VIEWS[kind][0]))
    offered = steps.at(1)
    assert not offered.controls and "at most 300 points" in words(offered)
    assert "uses 101 of the 301 points" in words(steps.contents(**offered.offer[1].options)[-1])


def test_a_slow_recording_says_so_first_and_can_be_cancelled(monkeypatch):
    def cancel(_):
        raise Cancelled

    steps, tracer = Steps(TreeSteps, small(TreeSteps)), sys.gettrace()
    with watching(cancel), pytest.raises(Cancelled):
        steps.at(1)
    assert sys.gettrace() is tracer
    monkeypatch.setattr(walkthrough, "PATIENCE", -1)
    waiting, ready = steps.contents()
    assert waiting.progress is not None and ready.progress is None and ready.listing


@every_view
@pytest.mark.parametrize("case", ["tree_tiny_values", "knn_large_offset", "svm_conflicting_duplicates"])
def test_every_step_of_awkward_points_can_be_told(kind, case):
    labels = np.unique(CASES[case]["y"], return_inverse=True)[1]
    steps = Steps(kind, of_points(CASES[case]["X"][:8], labels[:8], model=VIEWS[kind][0]))
    for step in (*range(1, 25), 10**9):
        assert words(content := steps.at(step)) and "nan" not in words(content)


@every_view
@pytest.mark.parametrize("width", [240, 356, 700])
def test_lit_lines_are_shown_whole_at_any_width(qapp, kind, width):
    for listing in {tuple(s.listing.lit): s.listing for s in Steps(kind, small(kind, 8)).all()[:80]}.values():
        block = CodeBlock(listing, width)
        rows = block.shown(block.least_height)
        for line in listing.lit:
            shown = "".join(row.code + row.comment for row in rows if row.line == line)
            assert shown.replace(" ", "") == listing.lines[line].replace(" ", "")
        assert max(len(row.code + row.comment) for row in block.rows) * 6.5 < width
        assert width < 700 or not any(row.continues for row in block.rows)


def test_the_source_is_found_beside_a_frozen_builds_bytecode(tmp_path):
    (tmp_path / "knn.py").write_bytes(Path(textbook.knn.__file__).read_bytes())
    frozen = ModuleType("knn")
    frozen.__file__ = str(tmp_path / "knn.pyc")
    assert next(iter(source_of(frozen, "vote").values())).startswith("def vote(")
