"""Homework runs as it was handed in, and the app says what it adapted."""

import json

import numpy as np
import pytest

from playground.engine.fitting import attempt
from playground.files.script import python_script
from tests.boundary_lab.scripts import run_script
from tests.documents import fit_of, generated
from tests.external.homework import model
from tests.external.submissions import edited

pytestmark = pytest.mark.slow

ANSWER = "self.y[((X[:, None] - self.X) ** 2).sum(axis=2).argmin(axis=1)]"
NEAREST = f"""\
import numpy as np
class Nearest:
    def fit(self, X, y): self.X, self.y = X, y
    def predict(self, X): return {ANSWER}
"""
BY_ROW = "predict(self, X)", "predict(self, x)", ANSWER, "self.y[((self.X - x) ** 2).sum(axis=1).argmin()]"
SCRIPT = "import no_such_plots\nX = np.loadtxt('week3.csv')\nNearest().fit(X, X)\nopen('ran', 'w')\n"
STYLES = {
    "train is used as fit": edited(NEAREST, "def fit", "def train"),
    "classify is used as predict": edited(NEAREST, *BY_ROW, "def predict", "def classify"),
    "test is used as predict": edited(NEAREST, "def predict", "def test"),
    "one row at a time": edited(NEAREST, *BY_ROW),
    "y as a column": edited(NEAREST, "= X, y", "= X, np.hstack([X, y])[:, -1]"),
    "as lists": edited(NEAREST, "= X, y", "= np.array(X + []), np.array(y)", "X[:,", "np.array(X)[:,"),
    "pandas": edited(NEAREST, "= X, y", "= X.values, y.values", "X[:,", "X.values[:,"),
    "what they need": NEAREST + SCRIPT,
}


def notebook(path, *cells):
    text = {"cell_type": "markdown", "source": ["# Week 3"]}
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    path.write_text(json.dumps({"cells": [text, *code]}), encoding="utf-8")
    return path


def fitted(adapter):
    return fit_of(generated(size=30, model=adapter.name))


def notice(adapter):
    return attempt(generated(size=30, model=adapter.name).spec()).notice


@pytest.mark.parametrize("words", STYLES)
def test_each_style_gives_the_nearest_points_class(load, folder, words):
    fit = fitted(adapter := load(STYLES[words]))
    spots = np.random.default_rng(0).normal(size=(50, 2))
    assert np.array_equal(fit.predict(spots), fit.y[((spots[:, None] - fit.X) ** 2).sum(2).argmin(1)])
    assert words in " ".join(adapter.adaptations) and not (folder / "ran").exists()


def test_the_script_calls_adapted_code_as_the_app_does(load, tmp_path):
    fit = fitted(load(STYLES["classify is used as predict"] + SCRIPT))
    script = python_script(fit, generated().limits.box).partition("left, right")[0]
    assert run_script(tmp_path, script).startswith("training accuracy: 1.0")


def test_plain_code_is_not_adapted(load):
    adapter = load(NEAREST + "LIMIT = 3\nif __name__ == '__main__':\n    print(1 / 0)\n")
    assert fitted(adapter).train_accuracy == 1 and adapter.adaptations == []


def test_what_a_class_needs_is_run_in_order(load, folder):
    (folder / "lib").mkdir()
    (folder / "lib" / "extra.py").write_text("POWER = 2")
    setup = (
        "import sys\nsys.path.append('lib')\nfrom extra import POWER\nTABLE = dict()\n"
        "TABLE.update(power=abs(POWER))\ndef prepare():\n    global AXIS\n    AXIS = 2\nprepare()\n"
    )
    code = edited(NEAREST, "** 2", "** TABLE['power']", "axis=2", "axis=AXIS", "def fit", "def later")
    assert (
        fitted(load(setup + code + "Nearest.fit = getattr(Nearest, 'later')\n" + SCRIPT)).train_accuracy == 1
    )


def test_a_notebook_takes_its_last_definition_and_skips_its_magic(load, folder):
    drafts = "class Nearest(Missing): pass", "class Nearest:\n  def", "%%bash\nls -l | wc"
    cells = "%matplotlib inline\n!pip install numpy", *drafts, "%%time\n" + NEAREST, SCRIPT
    assert fitted(load(at=notebook(folder / "week.ipynb", *cells))).train_accuracy == 1


def test_a_notebooks_error_names_its_cell(load, folder):
    assert "a.ipynb, cell 3, line 5: Zero" in notice(
        load(at=notebook(folder / "a.ipynb", "", model("1 / 0")))
    )
    assert "b.ipynb, cell 2, line 5: Syntax" in notice(load(at=notebook(folder / "b.ipynb", model("if"))))
    (folder / "c.ipynb").write_text("[]")
    assert "not a Jupyter notebook" in notice(load(at=folder / "c.ipynb"))


@pytest.mark.parametrize("line", ["from ..tools import np", "from course.tools import np"])
def test_a_module_inside_a_package_finds_its_imports(load, folder, line):
    (week := folder / "course" / "week").mkdir(parents=True)
    (week.parent / "tools.py").write_text("import numpy as np")
    (week.parent / "__init__.py").touch()
    (week / "__init__.py").write_text("from .nearest import Nearest")
    (week / "nearest.py").write_text(edited(NEAREST, "import numpy as np", line) + SCRIPT)
    assert fitted(load(at=week / "nearest.py")).train_accuracy == 1


def test_a_slow_import_is_no_endless_loop(load, folder):
    (folder / "heavy.py").write_text("import time; time.sleep(2)")
    assert fitted(load("import heavy\n" + NEAREST, seconds=1)).train_accuracy == 1


def test_without_pandas_the_message_says_that_x_is_an_array(load):
    hidden = "import sys\nsys.path[:] = [p for p in sys.path if 'site-packages' not in p]\n"
    assert "X and y are NumPy arrays" in notice(load(hidden + STYLES["pandas"]))
