"""Question sheets for a class, and their key."""

import csv
import json
import shutil
import subprocess

import pytest
from openpyxl import Workbook

from playground.cli import main
from playground.core.errors import UserError
from playground.explain.questions import PlacedSplit
from playground.lessons.practice import PRACTICES, ProblemCode, practice_lesson
from playground.lessons.sheets import QuestionSheet
from playground.tables.roster import read_roster
from playground.tables.table import ReadOptions
from tests.lessons.test_practice import right_replies
from tests.messages.running import output_of

LONG = "00202412345678901234"


def pages(path):
    if not shutil.which("pdftotext"):
        pytest.skip("reading a PDF needs pdftotext")
    return subprocess.run(["pdftotext", path, "-"], capture_output=True, encoding="utf-8").stdout.split("\f")[
        :-1
    ]


@pytest.mark.parametrize(
    ("text", "students"),
    [
        ("Ada Lovelace\nAlan Turing\n", ["Ada Lovelace", "Alan Turing"]),
        (f"\ufeff学号,姓名\r\n{LONG},王伟\r\n007,王伟\r\n,\r\n", [f"{LONG}|王伟", "007|王伟"]),
        ("一班名单,\n姓名,学号\n王伟,1\n王伟,2\n", ["王伟|1", "王伟|2"]),
        ("Last name;First name;Email;Grade\nMüller;Jan;j@x;1\n;Eva\n", ["Müller|Jan", "|Eva"]),
        ('Student name\n"Lovelace, Ada"\nNA\nTotal\n', ["Lovelace, Ada", "NA", "Total"]),
        ("Name;Gruppe\nMüller, Jan;1\nNo;2\n", ["Müller, Jan", "No"]),
        ("Ada\tStudent\nNo\tStudent\n", ["Ada", "No"]),
        ('Kennung\n="007"\n\'008\n1.50\n', ["007", "008", "1.50"]),
        ("1001\n", ["1001"]),
    ],
)
def test_a_roster_is_read_as_people_save_it(tmp_path, text, students):
    (tmp_path / "r.csv").write_bytes(text.encode())
    assert ["|".join(cells) for cells in read_roster(tmp_path / "r.csv", ReadOptions())] == students


def test_a_roster_can_be_a_workbook(tmp_path):
    book = Workbook()
    for cell in ("ID", LONG, 202412345678):
        book.active.append([cell])
    book.save(tmp_path / "r.xlsx")
    assert read_roster(tmp_path / "r.xlsx", ReadOptions()) == [(LONG,), ("202412345678",)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"name\n", "has 0"),
        (b"1,a\n,b\n", "Line 2"),
        (b"id\n2.02412E+11\n", "rounded away"),
        (b"name,id\nAda,2.02412E+11\n", "rounded away"),
        ("王伟".encode("gbk"), "gb18030"),
        (b"1\n" * 2001, "2,000"),
    ],
    ids=range(6),
)
def test_a_roster_that_would_lose_a_student_is_refused(tmp_path, content, cause):
    (tmp_path / "r.csv").write_bytes(content)
    with pytest.raises(UserError, match=cause):
        read_roster(tmp_path / "r.csv", ReadOptions())


@pytest.mark.parametrize("model", ["svm", "tree", "forest", "knn"])
def test_the_key_agrees_with_scikit_learn(model):
    code = ProblemCode(model, 7)
    prompts = [step.prompt for step in practice_lesson(code).steps]
    replies = right_replies(model, PRACTICES[model].exercise(str(code)), prompts)
    for (_, answer), reply in zip(QuestionSheet.of(code).answers, replies, strict=True):
        if isinstance(reply, PlacedSplit):
            assert answer == f"x{'₁₂'[reply.feature]} ≤ {reply.at[0]:g}"
        elif isinstance(reply, frozenset):
            assert answer == "{" + ", ".join(map(str, sorted(reply))) + "}"
        else:
            assert answer == "AB"[reply] if isinstance(reply, int) else abs(float(answer) - reply) < 0.006


@pytest.mark.slow
def test_each_student_gets_a_sheet_whose_code_is_in_the_key_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r.csv").write_text(f"name\n{LONG}\nLi Na\nLi Na\n=A1 $x$\n")
    keys = []
    for _ in range(2):
        assert (
            main(["--problem", "tree", "--roster", "r.csv", "--key", "key.csv", "--export", "all.pdf"]) == 0
        )
        keys.append((tmp_path / "key.csv").read_text(encoding="utf-8-sig"))
    assert (tmp_path / "key-1.csv").read_text(encoding="utf-8-sig") == keys[0]
    earlier, rows = (list(csv.reader(key.splitlines()))[1:] for key in keys)
    assert [row[0] for row in rows] == ["'" + LONG, "Li Na", "Li Na", "'=A1 $x$"]
    assert len({row[1] for row in earlier + rows}) == 8
    for row, page in zip(rows, pages("all.pdf"), strict=True):
        assert row[0].lstrip("'") in page and f"{row[2]}/4" in page.replace(" ", "")
        assert row[1][5:] not in page and row[1][5:].encode() not in (tmp_path / "all.pdf").read_bytes()
        assert row[5].replace(" ", "") not in page.replace(" ", "").replace(
            row[5].replace(" ", "") + ".5", ""
        )
        assert "probe at ({}, {})".format(*PRACTICES["tree"].exercise(row[1]).probe) in page


@pytest.mark.slow
def test_a_name_and_a_number_both_reach_the_sheet_and_the_key(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r.csv").write_text("Name,Student ID\nLi Na,2023010101\nLi Na,007\n")
    assert main(["--problem", "knn", "--roster", "r.csv", "--key", "key.csv", "--export", "all.pdf"]) == 0
    _, *rows = csv.reader((tmp_path / "key.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [row[:2] for row in rows] == [["Li Na", "2023010101"], ["Li Na", "'007"]]
    assert "Li Na · 007" in pages("all.pdf")[1]


@pytest.mark.slow
def test_one_problem_is_printed_solved_and_reported(tmp_path, capsys):
    path = str(tmp_path / "out.pdf")
    assert main(["--problem", "knn-2024", "--export", path, "--report"]) == 0
    assert json.loads(capsys.readouterr().out)["probe_class"] == "B"
    (sheet,) = pages(path)
    assert "Name:" in sheet and "2024" not in sheet
    assert (
        main(["--problem", "knn-2024", "--worked", "--title", "Week 3", "--style", "print", "--export", path])
        == 0
    )
    question, solution, *_ = pages(path)
    assert question.startswith("Week 3") and "Name:" in question and "Solution" in solution


def test_a_problem_opens_in_the_window(monkeypatch):
    opened = []
    monkeypatch.setattr("gc.disable", lambda: None)
    monkeypatch.setattr("playground.ui.application.run_window", opened.append)
    main(["--problem", "tree-2"])
    assert opened[0].lesson.title == "Problem tree-2" and not opened[0].unasked


@pytest.mark.slow
def test_a_chinese_sheet_of_words_has_no_english_heading(tmp_path):
    output_of("main.py", "--language=zh", "--problem=words-1", "--export", tmp_path / "words.pdf")
    (sheet,) = pages(tmp_path / "words.pdf")
    assert "形状" in sheet and "class" not in sheet
