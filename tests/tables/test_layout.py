import random

import pytest

from playground.core.errors import UserError
from playground.tables.reading import parse_text
from playground.tables.table import ReadOptions
from tests.tables.helpers import BODY, HEADER, ROWS, names_of, pasted, refusal, rows_of

CLEAN = HEADER + BODY
SPACED = CLEAN.replace("red fox", '"red fox"').replace(",", "   ")
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SAME_AS_CLEAN = {
    "clean": CLEAN,
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs to line up": CLEAN.replace(",", "\t").replace("1.5\t", "1.5\t\t"),
    "semicolons and decimal commas": GERMAN,
    "Excel's sep line": "sep=;\n" + GERMAN,
    "comma and space with decimal commas": GERMAN.replace(";", ", "),
    "spaces": SPACED,
    "spaces with decimal commas": SPACED.replace(".", ","),
    "spaces with unquoted labels": CLEAN.replace(",", " "),
    "spaces under a title": "My fine data\n" + SPACED,
    "spaces and decimal commas among much text": "Survey\nMay\nAnn\n" + SPACED.replace(".", ",") + "Ends\n",
    "a title that looks like LIBSVM": "Table 1: results\n" + CLEAN,
    "padded": CLEAN.replace(",", " , "),
    "all quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "labels in single quotes": HEADER + "".join(f"{x}, {y}, '{c}'\n" for x, y, c in ROWS),
    "all in single quotes": "".join("'" + line.replace(",", "','") + "'\n" for line in CLEAN.splitlines()),
    "spaces and single quotes": "width mass kind\n" + "".join(f"{x} {y} '{c}'\n" for x, y, c in ROWS),
    "quoted decimal commas": "".join('"' + line.replace(";", '","') + '"\n' for line in GERMAN.splitlines()),
    "trailing commas": HEADER + BODY.replace("\n", ",\n"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,\n"),
    "offset": "".join(f",,{line},\n" for line in CLEAN.splitlines()),
    "title": "Field survey,,\nby Ann, Bo, 2020\n\n" + CLEAN,
    "settings above": "Name,Bo,\nThreshold,0.5,\nn,4,\nrate,2.5,\nlow,1,\n" + CLEAN,
    "grouped header": "Size,,Sort\n" + CLEAN,
    "units": HEADER + "cm,kg,\n" + BODY,
    "rare units": HEADER + "furlong,stone,name\n" + BODY,
    "comments": "# made by hand\n" + CLEAN + "#9.5,9.5,owl\n# the end\n",
    "header in a comment": "# " + CLEAN,
    "total": CLEAN + "5.5,1212.75,Total\n",
    "mean and footnote": CLEAN + "Mean,303.2,\n\nSource: the survey, 2020\n",
    "Markdown": "|width|mass|kind|\n|---|---|---|\n" + "".join(f"| {x} | {y} | {c} |\n" for x, y, c in ROWS),
    "R's write.table": '"width" "mass" "kind"\n'
    + "".join(f'"{i}" {x} {y} "{c}"\n' for i, (x, y, c) in enumerate(ROWS, 1)),
    "pandas' index": "," + HEADER + "".join(f"{i},{line}\n" for i, line in enumerate(BODY.splitlines())),
}


@pytest.mark.parametrize("text", SAME_AS_CLEAN.values(), ids=SAME_AS_CLEAN)
def test_a_file_as_people_save_it_gives_the_clean_result(text):
    result = pasted(text)
    assert rows_of(result.dataset) == ROWS
    assert names_of(result.dataset) == ("width", "mass", "kind")
    assert result.skipped_lines == ()


def test_lines_that_are_left_out_are_named():
    result = pasted("Survey\n" + CLEAN + CLEAN + "9,9,Total\n")
    assert rows_of(result.dataset) == ROWS + ROWS
    assert "lines 1, 7, 12" in result.notes[0]


@pytest.mark.parametrize(
    "row", ["NA,1,owl", "1,,owl", "inf,1,owl", "1,#DIV/0!,owl", "1,2,", ",,bat", "?,?,?"]
)
@pytest.mark.parametrize("place", [0, 2, 4])
def test_missing_values_are_skipped_and_counted_wherever_they_are(row, place):
    lines = BODY.splitlines()
    lines.insert(place, row)
    result = pasted("\n" + HEADER + "\n".join(lines))
    assert rows_of(result.dataset) == ROWS
    assert result.summary() == f"4 points in 2 classes. Skipped 1 row with missing values (line {place + 3})."


def test_line_numbers_count_the_lines_inside_quoted_cells():
    result = pasted('"width\n(cm)",mass,kind\n' + BODY + "NA,1,owl\n")
    assert (result.dataset.x_name, result.skipped_lines) == ("width (cm)", (7,))


def test_an_empty_cell_between_tabs_is_not_closed_up():
    rows = [f"{i}.5\t2.5\t3.5\towl" + "\t" * (i % 5 == 0) for i in range(1000)]
    rows[501] = "1.5\t\t3.5\towl"
    assert parse_text("\n".join(rows)).preview(502)[-1] == ["1.5", "", "3.5", "owl"]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (HEADER + "abc,def,owl\n" + BODY, ["“abc”", "line 2"]),
        (CLEAN + "1O,2,bat\n", ["“1O”", "line 6"]),
        (CLEAN + "2-May,2,owl\n" + BODY, ["“2-May”", "line 6"]),
        (CLEAN + "1,5,2.5,owl\n", ["Line 6 has 4 values"]),
        (CLEAN + "1.5;2.5;owl\n" + BODY, ["Line 6", "same separator"]),
        (HEADER + BODY.replace(".", ","), ["Line 1", "decimal comma"]),
        ("1,5,2,5,A\n-0,5,3,25,B\n", ["line 2", "“-0,5”", "Decimal option"]),
        (HEADER + '1,2,"owl\n' + BODY, ["Line 2", "quotation mark"]),
        (SPACED + "1.5 owl\n", ["Line 6", "write NA"]),
        (HEADER, ["no rows"]),
        (" \n", ["no data"]),
        ("1\n2\n3\n", ["Two columns of numbers"]),
    ],
)
def test_a_doubtful_file_gets_a_message_that_names_the_cause(text, parts):
    message = refusal(pasted, text)
    assert all(part in message for part in parts), message


@pytest.mark.parametrize("header", ["0,1,2", "2019,2020,animal", "1,2,class"])
def test_numbers_can_name_columns(header):
    result = pasted(f"{header}\n{BODY}")
    assert rows_of(result.dataset) == ROWS
    assert "Header option" in result.notes[0]


def test_the_header_option_overrules_the_guess():
    assert not parse_text(BODY).has_header
    assert parse_text(BODY, ReadOptions(header=True)).names == ("1.5", "-2.25", "red fox")
    assert len(parse_text("0,1,2\n" + BODY, ReadOptions(header=False))) == 5
    assert rows_of(pasted("Survey, May\n" + BODY, header=False).dataset) == ROWS


def test_names_are_unique():
    assert parse_text("a,a,,a (2)\n1.5,2.5,3.5,x\n").names == ("a", "a (3)", "column 3", "a (2)")


def test_scrambled_text_is_imported_or_refused_but_never_crashes():
    rng = random.Random(0)
    pieces = [*",;\t \n\"'#%:{}-.", "1", "2.5", "NA", "@data", "1e999", "Total", "²", "\x1b"]
    sources = [*SAME_AS_CLEAN.values(), "+1 1:2 2:3\n-1 2:4\n", "@attribute a real\n@data\n1\n{0 2}\n"]
    outcomes = set()
    for _ in range(600):
        text = list(rng.choice(sources))[: rng.choice([12, 40, 400])]
        for _ in range(rng.randint(1, 6)):
            place = rng.randrange(len(text) + 1)
            text[place : place + rng.randint(0, 3)] = rng.choice(pieces)
        try:
            outcomes.add(len(pasted("".join(text)).dataset) > 0)
        except UserError as error:
            assert "\n" not in str(error)
            outcomes.add("refused")
    assert outcomes == {True, "refused"}
