import json
import os
import subprocess
import sys

import pytest
from PySide6.QtGui import QImage

from playground.cli import main
from tests.samples import ROOT, public_file


def run(*arguments, code="", **environment):
    """The real command in a process of its own, with no display."""
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    program = ["-c", f"import sys\nfrom playground.cli import main\n{code}"] if code else ["main.py"]
    command = [sys.executable, *program, *map(str, arguments)]
    return subprocess.run(
        command,
        cwd=ROOT,
        env=bare | environment,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=60,
    )


def report(capsys, *arguments):
    assert main([*map(str, arguments), "--report"]) == 0
    return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--set kernel=linear --set C=10000", {"train_accuracy": 0.73, "support_vectors": 124}),
        ("--set gamma=1 --set C=1", {"train_accuracy": 0.84}),
        ("--model knn --set n_neighbors=7", {"train_accuracy": 0.855}),
    ],
)
def test_the_report_gives_the_published_training_errors(capsys, flags, expected):
    found = report(capsys, public_file("esl_mixture_train.csv"), *flags.split())
    assert found | expected == found and found["classes"] == {"0": 100, "1": 100}


def test_columns_are_guessed_or_named(capsys):
    found = report(capsys, public_file("penguins.csv"))
    assert [found[key] for key in ("points", "skipped_rows", "x", "label")] == [
        342,
        2,
        "bill_length_mm",
        "species",
    ]
    found = report(
        capsys, public_file("penguins.csv"), "--y", "body_mass_g", "--label", "island", "--standardize"
    )
    assert (found["y"], len(found["classes"])) == ("body_mass_g", 3)
    assert found["params"]["gamma"] == pytest.approx(0.5)


def test_special_values(capsys):
    assert report(capsys, "--dataset", "separable", "--set", "C=inf")["params"]["C"] == "inf"
    flags = "--dataset iris --model forest --set max_depth=None --set max_samples=0.5 --set n_estimators=3"
    assert report(capsys, *flags.split())["params"]["max_samples"] == 0.5


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("missing.csv --report", "missing.csv"),
        ("--dataset nope --report", "moons"),
        ("--model nope --report", "forest"),
        ("--set C --report", "NAME=VALUE"),
        ("--set C=-1 --report", "C must be"),
        ("--set C=nan --report", "C must be"),
        ("--set k=3 --report", "no parameter “k”"),
        ("--dataset xor --set kernel=linear --set C=inf --report", "hard margin"),
        ("--export figure.bmp", ".png"),
        ("--export figure.png --size big", "1600x900"),
        ("--export figure.png --size 99999x5", "10,000"),
        ("--export no/such/folder/figure.png", "no folder"),
        ("--lesson nope", "kernels"),
        ("--size 800x600", "needs --export"),
        ("--x 1 --report", "needs a table"),
        ("--frobnicate", "--frobnicate"),
    ],
)
def test_bad_input_is_one_line_and_a_failure(qapp, capsys, flags, cause):
    try:
        status = main(flags.split())
    except SystemExit as exit:
        status = exit.code
    out, error = capsys.readouterr()
    assert status != 0 and out == "" and error.count("\n") == 1 and cause in error


def test_the_list_names_what_the_flags_take(capsys):
    assert main(["--list"]) == 0
    assert {"spirals", "penguins", "n_estimators", "soft-margin"} <= set(capsys.readouterr().out.split())


def test_export_needs_no_display_and_a_report_no_qt(tmp_path):
    needs_display = {"QT_QPA_PLATFORM": "xcb"} if sys.platform == "linux" else {}
    assert run("--export", tmp_path / "a.png", "--size", "640x480", **needs_display).returncode == 0
    assert QImage(tmp_path / "a.png").size().toTuple() == (640, 480)
    assert run(code="sys.exit(main(['--report']) or 'PySide6' in sys.modules)").returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
@pytest.mark.parametrize("environment", [{}, {"DISPLAY": ":7391"}])
def test_with_no_display_a_sentence_says_what_to_do(environment):
    result = run(**environment)
    assert result.returncode == 1 and result.stderr.count("\n") == 1
    assert "--export" in result.stderr or "apt install" in result.stderr


def test_a_missing_library_is_named():
    code = """
class Missing:
    def find_spec(self, name, *_):
        if name == "PySide6.QtGui":
            raise ImportError("libEGL.so.1: cannot open shared object file")
sys.meta_path.insert(0, Missing())
sys.exit(main([]))"""
    error = run(code=code).stderr
    assert "libEGL.so.1" in error and error.count("\n") == 1
    assert ("apt install libegl1" in error) == (sys.platform == "linux")


@pytest.mark.parametrize("flag", ["--list", "--help"])
@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_a_narrow_pipe_gets_everything(flag, encoding):
    result = run(flag, PYTHONIOENCODING=f"{encoding}:strict")
    assert (result.returncode, result.stderr) == (0, "") and "--lesson" in result.stdout


@pytest.mark.parametrize("flag", ["--list", "--report"])
def test_a_closed_pipe_is_no_error(flag):
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run(
        [sys.executable, "main.py", flag], cwd=ROOT, stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (result.returncode, result.stderr) == (0, b"")


def test_an_export_never_replaces_its_input(qapp, capsys, tmp_path):
    table = "x,y,c\n0.5,1.5,a\n1.5,0.5,b\n2.5,2.5,a\n3.5,1.5,b\n"
    (tmp_path / "points.svg").write_text(table)
    os.link(tmp_path / "points.svg", tmp_path / "link.svg")
    for name in ("points.svg", "link.svg"):
        assert main([str(tmp_path / "points.svg"), "--export", str(tmp_path / name)]) == 1
    assert (tmp_path / "points.svg").read_text() == table and "another name" in capsys.readouterr().err


def test_hints_about_the_window_stay_out_of_figures_and_the_terminal(qapp, capsys, tmp_path):
    (tmp_path / "one.csv").write_text("x,y,c\n0.5,1.5,a\n1.5,0.5,a\n2.5,2.5,a\n")
    assert main([str(tmp_path / "one.csv"), "--label", "c", "--export", str(tmp_path / "one.svg")]) == 0
    assert main(["--dataset", "xor", "--set", "kernel=linear", "--set", "C=inf", "--report"]) == 1
    said = capsys.readouterr().err + (tmp_path / "one.svg").read_text(encoding="utf-8")
    assert "Every point is" in said and "click" not in said.lower() and "Hard off" not in said


def test_an_exam_figure_needs_no_fit(qapp, tmp_path):
    flags = "--dataset xor --set kernel=linear --set C=inf --style exam --size 400x400 --export"
    assert (
        main([*flags.split(), str(tmp_path / "exam.png")]) == 0
        and QImage(tmp_path / "exam.png").width() == 400
    )
