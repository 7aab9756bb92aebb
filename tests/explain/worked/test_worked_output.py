import re
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest

from playground.core.text import Math, Styled, Table
from playground.engine.views import ViewRunner
from playground.explain.worked.views import worked_view
from playground.models import ADAPTERS, BUILT_IN
from playground.render.formulas import formula
from playground.render.surface import text_width
from playground.render.typeset import Typeset
from playground.ui.widgets.content_widget import spoken
from tests.documents import fit_of, generated, of_points
from tests.explain.worked.reading import cells, words
from tests.samples import ROOT


def pages_of(path):
    if not shutil.which("pdftotext"):
        pytest.skip("reading a PDF needs pdftotext")
    text = subprocess.run(["pdftotext", path, "-"], capture_output=True, encoding="utf-8", check=True).stdout
    return [" ".join(page.split()) for page in text.split("\f")[:-1]]


def run(tmp_path, *flags):
    command = [sys.executable, ROOT / "main.py", *flags, "--worked", "--export", "out.pdf"]
    return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize("model", BUILT_IN)
@pytest.mark.parametrize("data", ["moons", "multiclass"])
def test_no_cell_is_cut_short_in_a_narrow_panel(qapp, model, data):
    document = generated(data, 20, model)
    (content,) = ViewRunner().contents(
        worked_view(ADAPTERS[document.pane.model]),
        document,
        fit_of(document),
        document.limits.box,
        (356, 560),
    )
    tables = [block for block in content.text if isinstance(block, Table)]
    assert tables
    for table in tables:
        pieces = [piece for piece in Typeset([table], 340, 12)._pieces if isinstance(piece.content, Styled)]
        assert [piece.content.text for piece in pieces][-len(table.header) * len(table.rows) :] == [
            cell for row in cells(table) for cell in row
        ]
        assert max(piece.left + text_width(piece.content.text, 12) for piece in pieces) <= 341
    for span in (span for block in content.text if not isinstance(block, Table) for span in block):
        assert (
            span.tex.isprintable() and formula(span.tex)
            if isinstance(span, Math)
            else "$" not in words([span])
        )


def test_the_command_writes_the_question_on_one_page_and_the_solution_after_it(tmp_path):
    (tmp_path / "book.csv").write_text("u,v,class\n3,3,yes\n4,3,yes\n1,1,no\n")
    flags = "book.csv", "--set", "kernel=linear", "--set", "C=hard", "--positive", "no"
    assert run(tmp_path, *flags).returncode == 0
    question, *solution = pages_of(tmp_path / "out.pdf")
    assert "Find the support vectors" in question and "1/2" not in question
    assert "w = (−1/2, −1/2)" in solution[0]
    assert b"/MediaBox [0 0 595.000000 842.000000]" in (tmp_path / "out.pdf").read_bytes()
    assert run(tmp_path, *flags, "--questions-only").returncode == 0
    assert len(pages_of(tmp_path / "out.pdf")) == 1


def test_a_handout_can_leave_its_answers_out(tmp_path):
    flags = "--lesson", "margin-by-hand", "--questions-only", "--export", tmp_path / "out.pdf"
    subprocess.run([sys.executable, ROOT / "main.py", *flags], check=True)
    pages = pages_of(tmp_path / "out.pdf")
    assert len(pages) == 3 and "Subtracting" not in " ".join(pages)


def test_the_command_refuses_many_points(tmp_path):
    result = run(tmp_path, "--dataset", "moons")
    assert result.returncode and "at most 20 training points" in result.stderr
    assert not (tmp_path / "out.pdf").exists()


def test_the_window_shows_and_exports_a_long_solution(launch, tmp_path):
    app = launch(replace(generated(size=20, model="tree"), probe=(0.5, 0.25))).open_view("worked")
    text = spoken(app.workspace.view_panel.view.page.painted.content)
    assert text.startswith("The first split is")
    app.command("worked.export")
    app.choose_file(tmp_path / "tree.pdf")
    question, *solution = pages_of(tmp_path / "tree.pdf")
    assert "Classify the probe at (0.5, 0.25)" in question and len(solution) > 1
    gains = re.findall(r"\b0\.\d{3}\b", text)
    assert len(gains) > 50 and not Counter(gains) - Counter(
        re.findall(r"\b0\.\d{3}\b", " ".join([question, *solution]))
    )


def test_the_window_refuses_many_points_before_asking_for_a_file(launch):
    app = launch(generated(size=40))
    app.command("worked.export")
    assert app.message == "A worked solution takes at most 20 training points, and there are 40."


def test_the_view_shows_one_method_for_neighbours_at_a_time():
    document = of_points([[0, 0], [4, 1], [2, 5]], [0, 1, 1], model="knn", n_neighbors=1)
    for method, heading in (("distances", "(a) The distances"), ("kdtree", "(a) Building the KD-tree")):
        document = document.with_options("worked", {"method": method})
        (content,) = ViewRunner().contents(
            worked_view(ADAPTERS[document.pane.model]),
            document,
            fit_of(document),
            document.limits.box,
            (356, 560),
        )
        assert heading in spoken(content) and "(c)" not in spoken(content)
