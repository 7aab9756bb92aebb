import json
import subprocess
import sys

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from playground.cli import main
from playground.core.errors import UserError
from playground.external.checking import Counterpart, agreement
from playground.external.small_example import small_example
from playground.external.templates import TEXTBOOK
from playground.external.verdict import Examiner
from tests.boundary_lab.scripts import ROOT
from tests.documents import fit_of, generated, of_points
from tests.external.homework import model
from tests.external.submissions import DESCENT, KNN, MIDWAY, RIGHT, SMO, TREE, WRONG, edited

pytestmark = pytest.mark.slow

STUMP = """
import numpy as np
class Stump:
    def __init__(self, max_depth=1): pass
    def fit(self, X, y):
        _, self.j, self.t = max((np.mean((X[:, j] > t) == y), j, t) for j in (0, 1) for t in X[:, j])
    def predict(self, X): return (X[:, self.j] > self.t).astype(int)
"""


def verdict_on(adapter, against, **chosen):
    return Examiner(fit_of(generated(size=60, model=adapter.name)), Counterpart(against, chosen)).verdict()


@pytest.mark.parametrize("name", RIGHT | WRONG)
def test_homework_gets_its_verdict_and_no_false_cause(load, name):
    code, words = (RIGHT | WRONG)[name]
    verdict = verdict_on(load(code), name.split()[0])
    assert verdict.kind in (["same", "variant"] if name in RIGHT else ["differs"])
    if verdict.kind == "same" and words == "":  # a random solver may land on our very answers
        words = None
    assert verdict.cause is None if words is None else words in verdict.cause


@pytest.mark.parametrize(("file", "against"), [("knn", "knn"), ("decision_tree", "tree"), ("svm", "svm")])
def test_the_templates_are_the_same_as_ours(load, file, against):
    assert verdict_on(load(at=TEXTBOOK / f"{file}.py"), against).kind == "same"


@pytest.mark.parametrize(
    ("name", "against"),
    [
        ("neighbors:KNeighborsClassifier", "knn"),
        ("tree:DecisionTreeClassifier", "tree"),
        ("ensemble:RandomForestClassifier", "forest"),
        ("svm:SVC", "svm"),
        ("svm:LinearSVC", "svm"),
        ("linear_model:SGDClassifier", "svm"),
    ],
)
def test_scikit_learn_is_not_called_different(load, name, against):
    assert verdict_on(load(at=f"sklearn.{name}"), against).kind in ("same", "variant")


def test_a_setting_that_the_user_fixes_is_not_varied(load):
    adapter = load(edited(KNN, "k=5): self.k = k", "voters=3): self.k = voters"))
    assert verdict_on(adapter, "knn").kind == "variant"
    assert verdict_on(adapter, "knn", n_neighbors=9).kind == "differs"


def test_a_width_that_ours_does_not_share_is_named(load):
    verdict = verdict_on(load(edited(RIGHT["svm with sigma"][0], "sigma=0.6", "sigma=1.0")), "svm")
    assert verdict.kind == "variant" and "gamma = 0.5" in str(verdict)


def test_a_perceptron_is_not_said_to_be_close_to_the_optimum(load):
    verdict = verdict_on(load(edited(DESCENT, "< 1", "<= 0")), "svm")
    assert verdict.kind == "differs" or "mistake" in verdict.cause


def test_slow_code_is_asked_about_fewer_cells(load, monkeypatch):
    fit, asked = fit_of(document := generated(size=60, model=load(KNN).name)), []
    predict = fit.model.predict
    monkeypatch.setattr(fit.model, "predict", lambda X: asked.append(len(X)) or predict(X))
    fit.model.seconds_per_point = 0.004
    assert agreement(fit, Counterpart("knn"), document.limits.box) == 1 and asked == [2500]


def test_k_may_follow_the_number_of_points(load):
    adapter = load(edited(KNN, "k=5", "k=None", ":self.k]", ":int(len(self.y) ** 0.5)]"))
    verdict = Examiner(fit_of(generated(size=150, model=adapter.name)), Counterpart("knn")).verdict()
    assert verdict.kind == "variant" and "square root" in verdict.cause


def test_a_polynomial_kernel_is_not_taken_for_a_narrow_rbf(load):
    rbf = "np.exp(-self.gamma * ((A[:, None] - B) ** 2).sum(axis=2))"
    code = edited(
        SMO, 'kernel="rbf", gamma=0.7, ', "", "C, kernel, gamma,", "C, 0, 0,", rbf, "(1 + A @ B.T) ** 2"
    )
    verdict = verdict_on(load(code), "svm")
    assert verdict.kind == "variant" and "kernel = poly" in str(verdict)


def test_a_depth_that_ours_cannot_take_is_left_free(load):
    adapter = load(edited(TREE, "max_depth=4", "max_depth=-1", "depth < self.limit", "depth != self.limit"))
    assert verdict_on(adapter, "tree").kind != "differs"


def test_code_that_fails_every_probe_gets_no_verdict(load):
    assert verdict_on(load(model(fit="assert len(X) == 60")), "knn").kind is None


def test_a_stump_that_cuts_at_a_value_is_a_variant(folder, capsys):
    (folder / "stump.py").write_text(STUMP)
    (folder / "six.csv").write_text("x,y,class\n0,0,a\n1,3,a\n2,1,a\n6,2,b\n7,0,b\n8,3,b\n")
    assert (
        main([str(folder / "six.csv"), f"--model={folder / 'stump.py'}", "--against=tree", "--report"]) == 0
    )
    report = json.loads(capsys.readouterr().out)
    assert report["agreement"] < 0.9 and report["verdict"] == "variant" and "data value" in report["cause"]


def test_the_report_is_in_english_and_names_the_model_as_it_was_typed(folder):
    (folder / "mine.py").write_text(WRONG["knn skips"][0])
    command = [sys.executable, ROOT / "main.py", "mine.py", "--against=knn", "--report", "--language=zh"]
    report = json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)
    assert (report["model"], report["cause"]) == ("mine.py", "It skips the nearest neighbour.")


def test_a_small_example_of_a_wrong_tree_shows_its_fault_and_not_its_valid_thresholds(load):
    code = edited(TREE, "depth < self", "depth <= self", MIDWAY, "v[:-1]")
    document = generated(size=60, model=load(code).name, max_depth=1)
    example = small_example(document, fit_of(document), Counterpart("tree"), document.limits.box)
    own = fit_of(example.with_panes(example.panes, 0))
    stump, deeper = (DecisionTreeClassifier(max_depth=depth).fit(own.X, own.y) for depth in (1, 2))
    spot = np.array([example.probe])
    assert len(own.X) < 8
    assert own.predict(spot) == deeper.predict(spot) != stump.predict(spot)


def test_a_small_example_is_refused_where_the_fault_does_not_show(load):
    code = edited(TREE, "depth < self", "depth <= self", MIDWAY, "v[:-1]")
    document = of_points([(0, 0), (1, 0), (4, 0), (5, 0)], [0, 0, 1, 1]).with_model(load(code).name)
    with pytest.raises(UserError, match="only in valid ways"):
        small_example(document, fit_of(document), Counterpart("tree"), document.limits.box)


def test_the_reports_agreement_is_at_the_setting_that_the_code_has_built_in(folder, capsys):
    (folder / "mine.py").write_text(edited(KNN, "k=5): self.k = k", "): self.k = 9"))
    assert (
        main(["--dataset", "moons", "--model", str(folder / "mine.py"), "--against", "knn", "--report"]) == 0
    )
    out, err = capsys.readouterr()
    assert "Ours is KNN: k = 9" in err and json.loads(out)["agreement"] == 1


def test_a_variant_is_not_said_to_answer_as_ours_on_points_where_it_does_not(load):
    verdict = verdict_on(load(DESCENT), "svm")
    assert "close to an optimal one" in verdict.given(0.95).cause
    assert "On your points its answers are far from ours" in verdict.given(0.4).cause
    weighted = verdict_on(load(edited(KNN, "(self.X - x)", "((self.X - x) / self.X.std(axis=0))")), "knn")
    assert weighted.kind == "variant" and weighted.given(0.4) == weighted
