"""A file that may be passed on names a user's model without naming the user."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from playground.cli import main
from playground.external.adapter import named_in_a_file
from playground.external.reference import Reference
from playground.files.saved import load_document, save_document
from playground.files.script import python_script
from playground.lessons.lesson import Lesson, LessonStep
from playground.lessons.lesson_file import load_lesson, save_lesson
from tests.documents import fit_of, generated
from tests.external.homework import model


@pytest.fixture
def home(tmp_path, monkeypatch):
    (home := tmp_path / "wanglei").mkdir()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home))
    return home


def save(document, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".blab":
        save_document(document, path)
    else:
        save_lesson(Lesson("Mine", (LessonStep("A", "B", document, revealed=document),)), path)


def reopened(path):
    return load_document(path) if path.suffix == ".blab" else load_lesson(path).steps[0].revealed


def work_with(name):
    document = generated(size=20, model=named_in_a_file(name)).with_params({"k": 7})
    return replace(document, pinned=replace(document.spec(), params={"k": 3}))


@pytest.mark.parametrize("suffix", [".blab", ".lesson"])
@pytest.mark.parametrize(
    ("folder", "written"),
    [
        ("wanglei/ml/code", "knn.py:Mine"),
        ("wanglei/ml", "code/knn.py:Mine"),
        ("wanglei/Desktop", "../ml/code/knn.py:Mine"),
        ("stick", "~/ml/code/knn.py:Mine"),
        (".", "~/ml/code/knn.py:Mine"),
    ],
)
def test_the_path_is_relative_and_leads_back(home, suffix, folder, written):
    name, path = f"{home / 'ml' / 'code' / 'knn.py'}:Mine", home.parent / folder / f"work{suffix}"
    save(work_with(name), path)
    text = path.read_text(encoding="utf-8")
    assert f'"{written}"' in text and "wanglei" not in text
    document = reopened(path)
    assert (document.pane.model, document.pinned.model, document.pane.settings[name]) == (
        name,
        name,
        {"k": 7},
    )


@pytest.mark.parametrize("suffix", [".blab", ".lesson"])
def test_a_moved_folder_means_its_own_copy_of_the_code(home, suffix):
    save(work_with(str(home / "a" / "code" / "knn.py")), home / "a" / f"work{suffix}")
    moved = (home / "a").rename(home / "b")
    assert reopened(moved / f"work{suffix}").pane.model == str(moved / "code" / "knn.py")


@pytest.mark.parametrize(
    ("source", "written"),
    [
        ("/media/wanglei/stick/knn.py", "stick/knn.py"),
        ("/home/teacher/ml/knn.py", "ml/knn.py"),
        ("Q:\\Users\\Teacher\\ml\\knn.py", "ml/knn.py"),
        ("Q:\\ml\\knn.py", "ml/knn.py"),
        ("sklearn.svm:SVC", "sklearn.svm:SVC"),
    ],
)
def test_no_name_is_passed_on_from_elsewhere(home, source, written):
    assert str(Reference.parse(source).seen_from(home)) == written


def test_a_file_with_a_full_path_still_opens(home):
    save(work_with(name := str(home / "knn.py")), path := home / "work.blab")
    old = json.loads(path.read_text(encoding="utf-8").replace('"knn.py"', json.dumps(name))) | {"version": 2}
    (path := home.parent / "old.blab").write_text(json.dumps(old), encoding="utf-8")
    assert load_document(path).pane.model == name and load_document(path).pane.settings[name] == {"k": 7}


def test_the_copied_script_runs_without_the_users_name(home, load):
    (home / "mine.py").write_text(model(), encoding="utf-8")
    document = generated(size=20, model=load(at=home / "mine.py").name)
    script = python_script(fit := fit_of(document), document.limits.box)
    assert "wanglei" not in script
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout == f"training accuracy: {fit.train_accuracy}\n"


def test_the_frozen_version_3_sample_names_code_beside_it():
    samples = Path(__file__).parents[1] / "files" / "samples"
    pane = load_document(samples / "version-3.blab").pane
    assert (pane.model, pane.settings[pane.model]) == (str(samples / "code" / "knn.py"), {"k": 7})


def test_the_report_names_the_model_as_it_was_typed(home, monkeypatch, capsys):
    (home / "mine.py").write_text(model(), encoding="utf-8")
    monkeypatch.chdir(home)
    for flags in (["mine.py"], ["--model", "mine.py:Model"]):
        assert main([*flags, "--report"]) == 0
        assert json.loads(capsys.readouterr().out)["model"] == flags[-1]
