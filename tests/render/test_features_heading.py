"""A figure of a model says when it was fitted on only some of the features, whatever its caption."""

import shutil
import subprocess
import sys

import pytest

from playground.core.assets import ASSETS

TABLE = "u,v,w,class\n0,3,0,Red\n2,0,0,Red\n0,1,3,Red\n0,1,2,Green\n-1,0,1,Green\n1,1,1,Red\n"


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdftotext"), reason="reading a PDF needs pdftotext")
@pytest.mark.parametrize(
    ("flags", "times"),
    [("", 1), ("--caption Mine", 1), ("--steps", 1), ("--worked", 1), ("--style exam", 0)],
)
def test_the_first_page_says_so_once(tmp_path, flags, times):
    (tmp_path / "wide.csv").write_text(TABLE)
    main = [sys.executable, ASSETS.parent / "main.py", "wide.csv", "--model", "knn", "--export", "out.pdf"]
    subprocess.run([*main, *flags.split()], cwd=tmp_path, check=True)
    page = subprocess.check_output(["pdftotext", "-l", "1", "out.pdf", "-"], cwd=tmp_path, encoding="utf-8")
    assert "".join(page.split()).count("2of3features") == times
