import numpy as np
import pytest

from playground.cli import main
from playground.tables.guessing import guess_columns
from playground.tables.importing import import_table
from playground.tables.reading import parse_text, read_table
from playground.tables.table import Columns
from tests.tables.helpers import BODY, HEADER, SAMPLES, imported, names_of, pasted, refusal

N = 40
RNG = np.random.default_rng(0)
KINDS = {
    "real": lambda: RNG.normal(size=N).round(4),
    "whole": lambda: RNG.integers(0, 500, N),
    "rating": lambda: RNG.integers(1, 11, N),
    "binary": lambda: np.arange(N) % 2,
    "text": lambda: np.array(["owl", "fox", "bat"])[np.arange(N) % 3],
    "sex": lambda: RNG.choice(["male", "female"], N),
    "brand": lambda: np.array(["AA", "BB"])[np.arange(N) % 2],
    "grade": lambda: RNG.permutation(N) % 3 + 1,
    "score": lambda: RNG.permutation(N) % 5 + 1,
    "children": lambda: RNG.permutation(N) % 14,
    "ticket": lambda: [f"PC {i}/A" if i % 4 == 0 else 17_000 + 37 * i for i in range(N)],
    "count": lambda: np.arange(1, N + 1),
    "shuffled": lambda: RNG.permutation(N),
    "serial": lambda: RNG.integers(800_000, 9_000_000, N),
    "name": lambda: [f"p{i}" for i in range(N)],
}


def table_of(kinds, header=""):
    rows = zip(*(KINDS[kind]() for kind in kinds.split()), strict=True)
    return parse_text(header + "\n" + "\n".join(",".join(map(str, row)) for row in rows))


@pytest.mark.parametrize(
    ("kinds", "header", "expected", "obvious"),
    [
        ("real real text", "", (0, 1, 2), True),
        ("text real real", "", (1, 2, 0), True),
        ("binary real real", "", (1, 2, 0), True),
        ("real binary real", "", (0, 2, 1), True),
        ("rating rating binary", "", (0, 1, 2), True),
        ("binary rating rating", "", (1, 2, 0), False),
        ("binary rating binary", "y,x1,x2", (1, 2, 0), True),
        ("count real binary", "hours,score,passed", (0, 1, 2), True),
        ("count real real text", "", (1, 2, 3), False),
        ("shuffled real real binary", "Zeile,a,b,c", (1, 2, 3), False),
        ("serial text real real", "", (2, 3, 1), False),
        ("whole real real binary", "PassengerId,a,b,c", (1, 2, 3), False),
        ("whole real real binary", "width,a,b,c", (0, 1, 3), False),
        ("name real real binary", "", (1, 2, 3), False),
        ("real real binary text", "a,b,class_id,site", (0, 1, 2), False),
        ("text real real binary", "animal,a,b,year", (1, 2, 0), False),
        ("real real real text", "time,y,x,c", (2, 1, 3), False),
    ],
)
def test_guesses(kinds, header, expected, obvious):
    guess = guess_columns(table_of(kinds, header))
    assert (guess.columns, guess.obvious, guess.problem) == (Columns(*expected), obvious, "")


@pytest.mark.parametrize(
    ("kinds", "header", "cause"),
    [
        ("real real real", "", "No column looks like a label"),
        ("real real whole", "", "No column looks like a label"),
        ("real real", "", "No column looks like a label"),
        ("count real text", "", "row number"),
        ("count real binary", "id,a,b", "“id” looks like an ID"),
        ("real real name", "", "limit is 32 classes"),
        ("real real binary real", "a,b,sex,target", "“target” has 40 different values"),
    ],
)
def test_no_defensible_guess(kinds, header, cause):
    guess = guess_columns(table_of(kinds, header))
    assert cause in guess.problem
    assert not guess.obvious and guess.columns.x != guess.columns.y


def test_the_rest_is_guessed_around_overrides():
    table = table_of("count real real real binary text", "id,a,b,c,sex,species")
    assert guess_columns(table, x="b").columns == Columns(2, 1, 5)
    assert guess_columns(table, y="2", label="SEX").columns == Columns(2, 1, 4)
    assert guess_columns(table, x="id").columns == Columns(0, 1, 5)
    assert imported(table, label="none").dataset.class_sizes == {0: N}
    assert "“id”, “a”, “b”, “c”, “sex”, “species”" in refusal(guess_columns, table, x="7")
    assert "different columns" in refusal(guess_columns, table, x="a", y="2")
    assert "neither numbers nor up to 32 words" in refusal(
        imported, table_of("name real real text", ""), x="1"
    )
    assert "limit is 32" in refusal(imported, table, label="c")


def test_other_measurements_are_kept_and_ids_are_not():
    table = parse_text("id,a,b,c,bad,k\n1,1.5,2.5,3.5,1,A\n2,4.5,NA,6.5,1x,B\n3,7.5,8.5,9.5,2,B\n")
    result = import_table(table, Columns(2, 1, 5))
    features = result.dataset.table
    assert features.names == ("a", "b", "c")
    assert result.dataset.points.tolist() == [[2.5, 1.5], [8.5, 7.5]]
    assert (features.hidden_rows.tolist(), result.skipped_lines) == ([1], (3,))
    assert "“1x” on line 3" in " ".join(result.notes)


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        ("10 +1 -1 2", ["-1", "+1", "2", "10"]),
        ("b C a", ["a", "b", "C"]),
        ("g10 g2 G1", ["G1", "g2", "g10"]),
        ("1 1.0 1 0", ["0", "1"]),
        ("+ - +", ["+", "-"]),
        ("a - b NA", ["a", "b"]),
        ("None Mild None", ["Mild", "None"]),
        ("1.000000000000000000e+00 0.000000000000000000e+00", ["0", "1"]),
    ],
)
def test_classes(labels, classes):
    text = "x,y,class\n" + "".join(f"1.5,2.5,{label}\n" for label in labels.split())
    assert list(pasted(text).dataset.classes.values()) == classes


def with_first_column(cells):
    rows = (f"{cell},{i}.5,{i}.25,{'AB'[i % 2]}\n" for i, cell in enumerate(cells.split("|") * 2))
    return pasted("shift,a,b,class\n" + "".join(rows))


@pytest.mark.parametrize(
    "cells",
    [
        "1. Day|1. Day",
        "1. Day|1. Day|2. Night",
        "1.Day|1.Day",
        "1-Day|1-Day",
        "1.白班|1.白班|2.夜班",
        "1 Low|1 Low|2 High",
        "1 Low|1 Low|2 Very high",
        "1st|1st|1st|1st|1st|2nd",
    ],
)
def test_numbered_names_are_text(cells):
    result = with_first_column(cells)
    words, table = tuple(dict.fromkeys(cells.split("|"))), result.dataset.table
    assert names_of(result.dataset) == ("a", "b", "class")
    assert table.words == {0: words} if len(words) > 1 else table is None


@pytest.mark.parametrize(
    ("cells", "values"), [("1 day|3 day", [1, 3]), ("2 doors|4 doors", [2, 4]), ("1.5cm|2.e1cm", [1.5, 20])]
)
def test_numbers_that_share_a_unit_are_numbers(cells, values):
    assert with_first_column(cells).dataset.table.values[:2, 0].tolist() == values


def test_text_columns_are_named_but_not_those_that_export_adds():
    result = pasted("sky,a,wind,b,class,predicted,split\n" + "wet,1.5,calm,2.5,A,A,train\n" * 2)
    assert result.notes[0].startswith("Left out “sky”, “wind”. Text is a feature if it has 2 to 32 values")


def test_a_misspelt_class_is_pointed_out():
    notes = " ".join(pasted(HEADER + BODY + "1,2,Owl\n").notes)
    assert "differ only in capitals" in notes and "Only line 6" in notes


@pytest.mark.parametrize(
    ("kinds", "header", "expected", "runners_up"),
    [
        (
            "serial sex whole whole binary",
            "User ID,Gender,Age,EstimatedSalary,Purchased",
            "Age EstimatedSalary Purchased",
            "Gender",
        ),
        ("sex whole real text", "Gender,Age,Height,Level", "Age Height Level", "Gender"),
        (
            "count binary grade name sex real score ticket real text",
            "PassengerId,Survived,Pclass,Name,Sex,Age,SibSp,Ticket,Fare,Embarked",
            "Age Fare Survived",
            "Embarked Pclass SibSp Sex",
        ),
        ("children whole real binary", "Pregnancies,Glucose,BMI,Outcome", "Glucose BMI Outcome", ""),
        ("children whole real binary", "", "2 3 4", ""),
        ("grade real real whole", "", "2 3 1", ""),
        ("grade real real whole", "Wine,Alcohol,Ash,Proline", "Alcohol Ash Wine", ""),
        ("real real real score", "acidity,sugar,alcohol,quality", "acidity sugar quality", ""),
        ("serial sex real real", "id,diagnosis,radius,texture", "radius texture diagnosis", ""),
        (
            "real real binary binary text",
            "mood,hours,accident,left,salary",
            "mood hours left",
            "salary accident",
        ),
        (
            "count real real real text",
            "Id,SepalLength,SepalWidth,PetalLength,Species",
            "SepalLength SepalWidth Species",
            "",
        ),
        ("serial text real real sex", "编号,色泽,密度,含糖率,好瓜", "密度 含糖率 好瓜", "色泽"),
        ("grade real real text", "类别,长,宽,产地", "长 宽 类别", "产地"),
        ("text score score score", "", "2 3 1", "4 2 3"),
        ("brand real real score", "Purchase,price,loyalty,STORE", "price loyalty Purchase", "STORE"),
        ("brand real real binary", "Purchase,price,loyalty,sale", "price loyalty Purchase", "sale"),
        ("brand real real score", "Brand,price,loyalty,shop", "price loyalty Brand", "shop"),
        ("brand real real grade", "", "2 3 1", "4"),
        ("brand real real binary", "", "2 3 4", "1"),
        ("sex real real grade", "", "2 3 4", "1"),
        ("brand real real grade", "site,a,b,class", "a b class", "site"),
        ("score score binary", "x1,x2,class", "x1 x2 class", ""),
    ],
)
def test_look_alikes_of_course_files(kinds, header, expected, runners_up):
    table = table_of(kinds, header)
    names = [name.removeprefix("column ") for name in table.names]
    guess = guess_columns(table)
    assert [names[i] for i in (guess.columns.x, guess.columns.y, guess.columns.label)] == expected.split()
    assert ([names[i] for i in guess.columns.runners_up], guess.problem) == (runners_up.split(), "")


@pytest.mark.parametrize(
    ("name", "columns", "classes", "runner_up"),
    [
        ("text_first_binary_last.csv", ("Age", "Income", "Bought"), ["0", "1"], "Gender"),
        ("code_first_binary_last.csv", ("column 2", "column 3", "column 4"), ["1", "2"], "column 1"),
        ("target_mid_table.csv", ("mood", "hours", "left"), ["0", "1"], "pay"),
        ("binary_column_as_axis.csv", ("x_1", "x_2", "y"), ["0", "1"], "t"),
        ("single_quoted_labels.csv", ("column 1", "column 2", "column 3"), ["-1", "1"], None),
    ],
)
def test_tables_that_were_once_misread(name, columns, classes, runner_up):
    result = imported(read_table(SAMPLES / name))
    assert (names_of(result.dataset), list(result.dataset.classes.values())) == (columns, classes)
    note = f"Guessed that the label is “{columns[2]}”; the runner-up is “{runner_up}”."
    assert note in result.summary() if runner_up else result.notes == ()


def test_the_command_names_its_guess_unless_it_was_told(capsys):
    arguments = [str(SAMPLES / "text_first_binary_last.csv"), "--report"]
    assert main(arguments) == 0
    assert "the label is “Bought”; the runner-up is “Gender”" in capsys.readouterr().err
    assert main([*arguments, "--label", "Gender"]) == 0
    assert "Guessed" not in capsys.readouterr().err


def test_a_skipped_row_never_creates_a_class():
    result = pasted("a,b,c,class\n1.5,2,3,1\n2.5,3,4,2\n3.5,4,6,2\nNA,5,7,3\n4.5,NA,8,1.0\n,,,4\n")
    assert (result.dataset.classes, result.skipped_lines) == ({0: "1", 1: "2"}, (5, 6, 7))
    assert result.dataset.table.hidden_labels.tolist() == [0]
    assert "Left out the rows labelled “3”" in result.summary()
