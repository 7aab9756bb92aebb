import datetime
import gzip
import io
import pickle
import zipfile

import numpy as np
import pytest
from openpyxl import Workbook, load_workbook
from sklearn.datasets import load_svmlight_file

from algorithms.control import Cancelled, watching
from playground.tables import limits
from playground.tables.guessing import guess_columns
from playground.tables.reading import parse_text, read_table
from playground.tables.table import ReadOptions
from tests.samples import public_file
from tests.tables.helpers import BODY, HEADER, ROWS, SAMPLES, imported, names_of, pasted, refusal, rows_of

ARFF = "% about\n@RELATION r\n@attribute 'a b' REAL\n@attribute c numeric\n@attribute k {2, 'x, y'}\n@data\n"


def workbook(tmp_path, **sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    return tmp_path / "book.xlsx"


@pytest.mark.parametrize(
    ("name", "points", "classes", "first", "obvious"),
    [
        ("esl_mixture_train.csv", 200, 2, (2.5260929678784914, 0.3210504457363648, "0"), True),
        ("synth.tr", 250, 2, (0.05100797, 0.16086164, "0"), True),
        ("synth.te", 1000, 2, (-0.970990139, 0.42942495, "0"), True),
        ("penguins.csv", 342, 3, (39.1, 18.7, "Adelie"), False),
        ("iris.data", 150, 3, (5.1, 3.5, "Iris-setosa"), False),
        ("iris.2D.arff", 150, 3, (1.4, 0.2, "Iris-setosa"), True),
        ("r_write_csv_iris.csv", 150, 3, (5.1, 3.5, "setosa"), False),
        ("bom_moons.csv", 150, 2, (0.156736404, 1.31817168, "Class A"), True),
        ("fourclass_scale", 862, 2, (0.747253, 0.894737, "-1"), True),
        ("heart_scale", 270, 2, (0.708333, -0.320755, "+1"), False),
    ],
)
def test_public_files(name, points, classes, first, obvious):
    table = read_table(public_file(name))
    result = imported(table)
    assert (len(result.dataset), len(result.dataset.classes)) == (points, classes)
    assert rows_of(result.dataset)[0] == first
    assert result.skipped_lines == ((5, 273) if name == "penguins.csv" else ())
    assert guess_columns(table).obvious == obvious


def test_libsvm_agrees_with_scikit_learn():
    path = public_file("heart_scale")
    values = imported(read_table(path)).dataset.table.values
    assert np.array_equal(values, load_svmlight_file(str(path))[0].toarray())


@pytest.mark.parametrize(
    "text",
    [
        "+1 1:1.5\n-1\n1 1:2 2:3\n",
        "# about\n+1 0:1.5\n-1\n+1 1:3 0:2 # unordered\n",
        "+1 qid:1 1:1.5\n-1 qid:1\n+1\tqid:2\t1: 2\t2: 3\n",
    ],
)
def test_libsvm_omits_zeros_and_starts_at_0_or_1(text):
    assert rows_of(pasted(text).dataset) == [(1.5, 0, "+1"), (0, 0, "-1"), (2, 3, "+1")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 1:2,5", "“1:2,5”"),
        ("1 1:2 1:3", "twice"),
        ("1:2 2:3", "start with a label"),
        ("1,2 1:3", "several labels"),
        ("1 1000000000:1", "limit is 1,000 features"),
        ("1 1:1e200", "must lie within"),
    ],
)
def test_a_bad_libsvm_line_is_named(line, cause):
    message = refusal(pasted, "1 1:1 2:1\n" * 2 + line)
    assert message.startswith("Line 3") and cause in message


def test_arff_dense_and_sparse():
    result = pasted(ARFF + "1.234, 2, 'x, y' % why\n?,1,2\n{1 5}\n3 4 \"x, y\"\n")
    assert rows_of(result.dataset) == [(1.234, 2, "x, y"), (0, 5, "2"), (3, 4, "x, y")]
    assert (names_of(result.dataset), result.skipped_lines) == (("a b", "c", "k"), (8,))


@pytest.mark.parametrize(
    ("row", "cause"),
    [("1,5,2,2", "4 values"), ("1,2,z", "“z”"), ("{3 1}", "0 to 2"), ("1,2,2,{5}", "weight")],
)
def test_a_bad_arff_row_is_named(row, cause):
    message = refusal(pasted, ARFF + row)
    assert message.startswith("Line 7") and cause in message


def test_workbook_with_a_cover_sheet(tmp_path):
    data = [
        ["Survey"],
        [],
        [None, "width", "mass", "kind"],
        *([None, *row] for row in ROWS),
        [None, 1, None, "owl"],
    ]
    path = workbook(tmp_path, About=[["Read me"]], Data=data, Other=[[1, 2, True]], Blank=[])
    table = read_table(path)
    result = imported(table)
    assert (rows_of(result.dataset), result.skipped_lines) == (ROWS, (8,))
    assert (table.sheets, table.sheet) == (("About", "Data", "Other", "Blank"), "Data")
    assert rows_of(imported(read_table(path, ReadOptions(sheet="Other"))).dataset) == [(1, 2, "TRUE")]
    assert "“About”, “Data”" in refusal(read_table, path, ReadOptions(sheet="Missing"))
    assert "sheet “Blank”" in refusal(read_table, path, ReadOptions(sheet="Blank"))


@pytest.mark.parametrize("decimal", [None, ","])
def test_numbers_in_a_workbook_are_not_subject_to_a_decimal_mark(tmp_path, decimal):
    path = workbook(tmp_path, Data=[[1.234, "2,5", "A"], [5.678, 1.234, "B"], [1, "1,234", "A"]])
    points = imported(read_table(path, ReadOptions(decimal=decimal))).dataset.points
    assert points.tolist() == [[1.234, 2.5], [5.678, 1.234], [1, 1.234]]


def test_dates_and_unevaluated_formulas_in_a_workbook_are_named(tmp_path):
    dated = workbook(tmp_path, Data=[*ROWS, (datetime.date(2020, 5, 1), 1, "owl")])
    assert "“2020-05-01 00:00:00” on line 5" in refusal(imported, read_table(dated))
    formulas = workbook(tmp_path, Data=[("a", "b", "k"), (1.5, "=A2*2", "owl"), (2.5, "=A3*2", "bat")])
    assert "formulas" in refusal(imported, read_table(formulas))


def test_text_is_utf8_unless_another_encoding_is_named(tmp_path):
    path = tmp_path / "points.csv"
    for encoding in ("cp1252", "utf-16", "utf-16-le"):
        path.write_text(HEADER + BODY.replace("owl", "émeu"), encoding=encoding)
        assert "Encoding option" in refusal(read_table, path)
        assert imported(read_table(path, ReadOptions(encoding))).dataset.classes[1] == "émeu"
    assert "no text encoding named “klingon”" in refusal(read_table, path, ReadOptions("klingon"))


def test_files_that_cannot_be_read(tmp_path):
    assert "no such file" in refusal(read_table, tmp_path / "absent.csv")
    assert "Cannot read" in refusal(read_table, tmp_path)
    (tmp_path / "text.xlsx").write_text(BODY)
    assert "not an Excel workbook" in refusal(read_table, tmp_path / "text.xlsx")


def test_limits_on_bytes(tmp_path, monkeypatch):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(100_000_001)
    assert "100 MB" in refusal(read_table, tmp_path / "large.csv")
    monkeypatch.setattr("playground.tables.workbook.MAX_UNPACKED_BYTES", 1_000_000)
    path = workbook(tmp_path, Data=ROWS)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding.xml", " " * 2_000_000)
    assert "unpacks to 2 MB" in refusal(read_table, path)


def test_limits_on_points_classes_and_features(monkeypatch):
    assert len(pasted(HEADER + BODY * 25_000).dataset) == 100_000
    assert "100,000 points" in refusal(pasted, HEADER + BODY * 25_000 + "1,2,owl")
    assert "100,000 points" in refusal(parse_text, "1 1:1 2:1\n" * 101_000)
    classes = [f"1.5,2.5,c{i}\n" * 2 for i in range(33)]
    assert len(pasted("".join(classes[:32])).dataset.classes) == 32
    assert "32 classes" in refusal(pasted, "".join(classes))
    assert len(pasted(("1.5," * 1000 + "A\n") * 2).dataset.table.names) == 1000
    assert "1,001 features" in refusal(pasted, ("1.5," * 1001 + "A\n") * 2)
    monkeypatch.setattr(limits, "MAX_CELLS", 1000)
    assert "1,000 values" in refusal(parse_text, "1 900:1\n" * 2)


@pytest.mark.parametrize("text", [BODY, ARFF + "1,2,2", "1 1:1 2:1"])
def test_reading_can_be_cancelled(text):
    def cancel(progress):
        raise Cancelled

    with watching(cancel), pytest.raises(Cancelled):
        parse_text(text)


@pytest.mark.parametrize("levels", ["{a b}", "{a\tb}", "{ a, b }", "{'a' 'b'}"])
@pytest.mark.parametrize("row", ["1.5 2 b", "1.5\t2\tb", "1.5 2,b", "1.5,2\t'b'", "1.5 , 2 b,"])
def test_arff_parts_values_at_spaces_and_tabs_too(levels, row):
    text = f"@attribute\tu\treal\n@attribute v real\n@attribute k {levels}\n@data\n{row}\n{{0 3}}\n"
    assert rows_of(pasted(text).dataset) == [(1.5, 2, "b"), (3, 0, "a")]


@pytest.mark.parametrize("name", ["NA", "null", "-", "red fox"])
def test_whatever_arff_declares_is_a_class(name):
    top = f"@attribute u real\n@attribute v real\n@attribute k {{EU,SA,{name}}}\n@data\n"
    result = pasted(f"{top}1,2,{name}\n3,4,EU\n5,6,?\n7,8,SA\n")
    assert rows_of(result.dataset) == [(1, 2, name), (3, 4, "EU"), (7, 8, "SA")]
    assert result.skipped_lines == (7,)


def test_orange_flag_row():
    result = imported(read_table(SAMPLES / "orange_flag_row.tab"))
    assert (names_of(result.dataset), result.dataset.classes) == (("a", "b", "kind"), {0: "blue", 1: "red"})
    assert result.summary().startswith("6 points in 2 classes. Left out “name”. Text is a feature if")


@pytest.mark.parametrize(
    "top",
    [
        "n\tk\tu\tv\tclass\nc\td\tc\tc\td\nmeta\tclass\t\t\t\n",
        "n\tk\tu\tv\tclass\nc\t0 1\tc\tc\ta b\ni\tc\tunit=cm\n",
        "n\tk\tu\tv\tclass\n\t\t\t\t\nignore\tclass\n",
        "mC#n\tcD#k\tC#u\tv\tD#class\n",
    ],
)
def test_orange_flags_overrule_names_and_places(top):
    result = pasted(top + "9.5\t0\t1.5\t2.5\ta\n8.5\t1\t3.5\t4.5\ta\n7.5\t1\t5.5\t6.5\tb\n")
    assert rows_of(result.dataset) == [(1.5, 2.5, "0"), (3.5, 4.5, "1"), (5.5, 6.5, "1")]
    assert (names_of(result.dataset), result.dataset.table.names) == (("u", "v", "k"), ("u", "v", "class"))
    assert result.notes == ("Left out “n”, which the file marks as not a feature.",)


def test_a_merged_label_holds_for_all_its_rows(tmp_path):
    rows = [
        ["Survey"],
        ["u", "v", "kind"],
        [1.5, 2, "owl"],
        [2.5, 3],
        [3.5, 4],
        [4.5, 5, 7],
        [5.5, 6],
        [6.5, 7],
    ]
    book = load_workbook(path := workbook(tmp_path, Data=rows))
    for cells in ("A1:C1", "C3:C5", "C6:D7"):
        book.active.merge_cells(cells)
    book.save(path)
    result = imported(read_table(path))
    assert [label for _, _, label in rows_of(result.dataset)] == ["owl", "owl", "owl", "7", "7"]
    assert result.skipped_lines == (8,)


def test_an_oversize_workbook_is_refused_unread_but_formatting_does_not_count(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_POINTS", 50)
    book = load_workbook(path := workbook(tmp_path, Data=ROWS))
    book.active["C900"].number_format = "0.00"
    book.save(path)
    assert rows_of(imported(read_table(path)).dataset) == ROWS
    monkeypatch.delattr("playground.tables.workbook._rows")
    assert "more than 50 rows" in refusal(read_table, workbook(tmp_path, Data=ROWS * 50))


def saved_by(save):
    save(file := io.BytesIO(), np.eye(3))
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "contents", "kind"),
    [
        ("tiny.mat", (SAMPLES / "tiny.mat").read_bytes(), "MATLAB file"),
        ("old.xls", b"\xd0\xcf\x11\xe0", "as .xlsx or CSV"),
        ("version4.mat", bytes(8) + b"\x02\0\0\0", "MATLAB file"),
        ("a.npy", saved_by(np.save), "NumPy file"),
        ("a.npz", saved_by(np.savez), "NumPy file"),
        ("a.pkl", pickle.dumps(ROWS), "pickle"),
        ("a.csv.gz", gzip.compress(BODY.encode()), "unpack it"),
        ("a.rds", gzip.compress(bytes(9)), "write.csv"),
        ("a.png", b"\x89PNG\r\n", "picture"),
        ("a.HTML", b"\n\n<!DOCTYPE html>\n<html>", "web page"),
        ("a.json", b'[{"x": 1.5, "y": 2.5, "k": 1},\n{"x": 3.5, "y": 4.5, "k": 0}]', "JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_of_another_kind_is_named_as_such(tmp_path, name, contents, kind):
    (tmp_path / name).write_bytes(contents)
    message = refusal(read_table, tmp_path / name)
    assert kind in message and "ncoding" not in message


def test_a_misnamed_file_is_refused_but_text_may_have_a_binary_suffix(tmp_path):
    assert "not UTF-8 text" in refusal(read_table, workbook(tmp_path, Data=ROWS).rename(tmp_path / "a.csv"))
    (tmp_path / "a.mat").write_text("PAR1,PAR2,kind\n" + BODY)
    assert rows_of(imported(read_table(tmp_path / "a.mat")).dataset) == ROWS


def test_the_advice_for_a_gbk_file_works(tmp_path):
    (path := tmp_path / "a.csv").write_text("密度,含糖率,好瓜\n0.7,0.4,是\n0.2,0.1,否\n", encoding="gbk")
    assert "gb18030 for Chinese (GBK)" in refusal(read_table, path)
    assert names_of(imported(read_table(path, ReadOptions("gb18030"))).dataset) == ("密度", "含糖率", "好瓜")
