"""Which labels a user's class is given, how its answers are read, and the γ at which it is compared."""

import json
import subprocess
import sys

import numpy as np
import pytest

from playground.cli import main
from playground.external.checking import Counterpart
from playground.external.host.calling import Style
from playground.external.host.labels import LabelTrial
from playground.external.host.models import PLAIN, SIGNED, Convention
from playground.external.templates import TEMPLATES
from playground.files.script import python_script
from tests.documents import fit_of, generated

SIGN_VOTE = """
class Model:
    def __init__(self, k=5): self.k = k
    def fit(self, X, y): self.X, self.y = X, y
    def predict(self, X):
        d = ((X[:, None] - self.X) ** 2).sum(2)
        return np.sign(self.y[np.argsort(d, 1)[:, :self.k]].sum(1))
"""
ADABOOST = """
class Model:
    def fit(self, X, y):
        w, self.stumps = np.full(len(y), 1 / len(y)), []
        for _ in range(10):
            cuts = [(j, t, s) for j in (0, 1) for t in X[:, j] for s in (1, -1)]
            errors = [w[np.where(X[:, j] < t, -s, s) != y].sum() for j, t, s in cuts]
            (j, t, s), error = cuts[np.argmin(errors)], min(errors)
            alpha = 0.5 * np.log((1 - error) / (error + 1e-10))
            w = w * np.exp(-alpha * y * np.where(X[:, j] < t, -s, s))
            w /= w.sum()
            self.stumps.append((alpha, j, t, s))
    def predict(self, X):
        return np.sign(sum(a * np.where(X[:, j] < t, -s, s) for a, j, t, s in self.stumps))
"""


def least_squares(target, answer, design="np.c_[X, np.ones(len(X))]"):
    return f"""
class Model:
    def fit(self, X, y): self.w = np.linalg.lstsq({design}, {target}, rcond=None)[0]
    def predict(self, X):
        f = {design} @ self.w
        return {answer}
"""


def online(step, answer):
    return f"""
class Model:
    def fit(self, X, y):
        self.w = np.zeros(3)
        for _ in range(30):
            for x, t in zip(np.c_[X, np.ones(len(X))], y):
                f = x @ self.w
                self.w += 0.05 * ({step}) * x
    def predict(self, X):
        f = np.c_[X, np.ones(len(X))] @ self.w
        return {answer}
"""


def voting(answer):
    return SIGN_VOTE.replace("return np.sign(", "v = (").replace(".sum(1))", f")\n        return {answer}")


SIGNS_INSIDE = least_squares("2 * y - 1", "np.where(f > 0, 1, -1)")
HOMEWORK = {
    "vote by sign": (SIGN_VOTE, SIGNED),
    "vote of 3 by sign": (SIGN_VOTE.replace("k=5", "k=3"), SIGNED),
    "vote of 4 by sign": (SIGN_VOTE.replace("k=5", "k=4"), SIGNED),
    "vote of 15 by sign": (SIGN_VOTE.replace("k=5", "k=15"), SIGNED),
    "vote by sum": (voting("v.sum(1) > 0"), Convention(-1, 0)),
    "vote by mean": (voting("v.mean(1) > 0.5"), PLAIN),
    "vote of 3 by mean": (voting("v.mean(1) > 0.5").replace("k=5", "k=3"), PLAIN),
    "vote by bincount": (voting("[np.bincount(row).argmax() for row in v]"), PLAIN),
    "vote by median": (voting("np.median(v, axis=1)"), PLAIN),
    "AdaBoost": (ADABOOST, SIGNED),
    "AdaBoost that stops when perfect": (ADABOOST.replace("(error + 1e-10)", "float(error)"), SIGNED),
    "AdaBoost, signs inside": (ADABOOST.replace("  w, self", "  y = 2 * y - 1; w, self"), Convention(0, -1)),
    "signs inside": (SIGNS_INSIDE, Convention(0, -1)),
    "signs inside, no bias": (least_squares("2 * y - 1", "np.sign(f)", "X"), Convention(0, -1)),
    "least squares on signs": (least_squares("y", "np.sign(f)"), SIGNED),
    "least squares on signs, no bias": (least_squares("y", "np.sign(f)", "X"), SIGNED),
    "least squares on bits": (least_squares("y", "f > 0.5"), PLAIN),
    "either, answering signs": (least_squares("np.where(y <= 0, -1, 1)", "np.sign(f)"), SIGNED),
    "either, answering bits": (least_squares("np.where(y <= 0, -1, 1)", "f > 0"), PLAIN),
    "logistic on bits": (online("t - 1 / (1 + np.exp(-f))", "f > 0"), PLAIN),
    "logistic on signs": (online("t / (1 + np.exp(t * f))", "np.sign(f)"), SIGNED),
    "hinge": (online("t * (t * f < 1)", "np.sign(f)"), SIGNED),
    "hinge with signs inside": (online("(2*t - 1) * ((2*t - 1) * f < 1)", "np.sign(f)"), Convention(0, -1)),
    "perceptron on signs": (online("t * (t * f <= 0)", "np.sign(f)"), SIGNED),
    "Rosenblatt on bits": (online("t - int(f > 0)", "f > 0"), PLAIN),
    "Rosenblatt on signs": (online("t - (1 if f > 0 else -1)", "np.where(f > 0, 1, -1)"), SIGNED),
}  # fmt: skip


@pytest.fixture
def report(tmp_path, capsys):
    def reported(code, *flags):
        if code:
            (tmp_path / "mine.py").write_text("import numpy as np\n" + code, encoding="utf-8")
            flags = "--model", str(tmp_path / "mine.py"), *flags
        assert main([*flags, "--report"]) == 0
        return json.loads(capsys.readouterr().out)

    return reported


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", HOMEWORK)
def test_the_trial_finds_the_labels_that_homework_is_written_for(name):
    code, expected = HOMEWORK[name]
    exec(code, names := {"np": np})
    (trial := LabelTrial(names["Model"], Style())).run({}, 60)
    assert trial.convention == expected


@pytest.mark.parametrize("template", TEMPLATES, ids=lambda template: template.path.stem)
def test_a_template_answers_in_the_labels_that_it_is_given(load, template):
    model = fit_of(generated("separable", 30, load(at=template.path).name)).model
    assert model.returned == model.labels


@pytest.mark.parametrize("default", ["k=5", "k=1"])
def test_a_vote_by_sign_agrees_with_ours_even_if_its_default_hides_the_difference(report, default):
    fields = report(SIGN_VOTE.replace("k=5", default), "--set", "k=5", "--against", "knn")
    assert (fields["labels_given"], fields["agreement"]) == ([-1, 1], 1)


def test_the_report_gives_the_labels_of_three_classes_and_none_for_ours(report):
    assert report(voting("v[:, 0]"), "--dataset", "iris")["labels_given"] == [0, 1, 2]
    assert "labels_given" not in report(None, "--model", "knn")


def test_signs_made_inside_are_read_back_said_and_copied(load, tmp_path):
    document = generated(model=load("import numpy as np\n" + SIGNS_INSIDE).name)
    fit = fit_of(document)
    design = np.c_[fit.X, np.ones(len(fit.X))]
    expected = design @ np.linalg.lstsq(design, 2 * fit.y - 1, rcond=None)[0] > 0
    assert fit.predictions.tolist() == expected.tolist()
    assert fit.adapter.summary(fit) == "labels: 0 = A, 1 = B; predict’s −1 means A"
    (tmp_path / "fit.py").write_text(python_script(fit, document.limits.box), encoding="utf-8")
    run = subprocess.run([sys.executable, tmp_path / "fit.py"], capture_output=True, text=True, check=True)
    assert run.stdout == f"training accuracy: {fit.train_accuracy}\n"


@pytest.mark.parametrize("word", ["scale", "auto"])
def test_scikit_learns_gamma_is_followed_on_unequal_scales(report, word):
    flags = "--dataset", "scales", "--model", "sklearn.svm:SVC", "--set", f"gamma={word}", "--against", "svm"
    assert report(None, *flags)["agreement"] > 0.99


@pytest.mark.parametrize(
    ("word", "fitting", "expected"),
    [
        ("auto", "self.inner = SimpleNamespace(gamma_=0.3)", lambda X: 0.3),
        ("median", "self.gamma = np.float32(0.25)", lambda X: 0.25),
        (None, "self._gamma = 2", lambda X: 2),
        ("auto", "pass", lambda X: 0.5),
        ("scale", "pass", lambda X: 1 / (2 * X.var())),
        (0.7, "self.gamma = 7", lambda X: 0.7),  # a number that it does not follow is its own mistake
    ],
)
def test_ours_takes_the_gamma_that_was_used(load, word, fitting, expected):
    code = (
        "import numpy as np\nfrom types import SimpleNamespace\nclass Model:\n"
        f"    def __init__(self, gamma={word!r}): self.gamma = gamma\n    def fit(self, X, y): {fitting}\n"
        "    def predict(self, X): return X[:, 0] > 0\n"
    )
    fit = fit_of(generated("scales", model=load(code).name))
    assert Counterpart("svm").params(fit)["gamma"] == pytest.approx(expected(fit.X))
