import numpy as np
import pytest

from playground.files.tables import Columns, guess_columns, import_table, parse_text
from tests.files.tables.helpers import BODY, HEADER, imported, pasted, refusal

N = 40
RNG = np.random.default_rng(0)
KINDS = {
    "real": lambda: RNG.normal(size=N).round(4),
    "whole": lambda: RNG.integers(0, 500, N),
    "rating": lambda: RNG.integers(1, 11, N),
    "binary": lambda: np.arange(N) % 2,
    "text": lambda: np.array(["owl", "fox", "bat"])[np.arange(N) % 3],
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
    assert "does not hold numbers" in refusal(imported, table, x="species")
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


def test_a_misspelt_class_is_pointed_out():
    notes = " ".join(pasted(HEADER + BODY + "1,2,Owl\n").notes)
    assert "differ only in capitals" in notes and "Only line 6" in notes
