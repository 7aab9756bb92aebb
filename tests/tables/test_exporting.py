import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_svmlight_file

from playground.core.dataset import Dataset
from playground.tables.exporting import csv_text, libsvm_note, libsvm_text
from playground.tables.guessing import guess_columns
from playground.tables.reading import parse_text, read_table
from tests.tables.helpers import SAMPLES, imported, names_of, pasted, rows_of

AWKWARD = [
    *(
        "a<b",
        "R&D",
        "=1+1",
        "猫",
        "<img src=x>",
        "@home",
        "-x",
        "+",
        "-",
        "'=1",
        "'tis",
        'say "a, b"',
        "a;=1",
    ),
    *("NA", "?", "Total", "mean", "#1", "# a", "% fat", "1:2", "1,5", "2020", "1 2 3", "a|b", "test", "5 cm"),
]


def sample(classes, n=12):
    points = np.random.default_rng(0).normal(size=(n, 2)) * [1e-7, 1e12]
    return replace(Dataset.of(points, np.arange(n) % len(classes), classes), x_name="x1", y_name="x2")


@pytest.mark.parametrize(
    "classes",
    [
        ["-1", "+1"],
        ["1", "+1", "1.0"],
        ["0.5", "1.5"],
        ["007", "8"],
        ["A"],
        *([name, "B"] for name in AWKWARD),
    ],
    ids=" ".join,
)
def test_points_and_classes_come_back_unchanged(classes):
    for n in (len(classes), 12):
        dataset = sample(classes, n)
        assert rows_of(pasted(csv_text(dataset)).dataset) == rows_of(dataset)


@pytest.mark.parametrize("name", [*AWKWARD, "A", "class", "y", "id", "predicted", "split", "ID"])
@pytest.mark.parametrize("field", ["x_name", "y_name", "label_name"])
def test_column_names_come_back_unchanged(field, name):
    dataset = replace(sample(["A", "B"]), **{"label_name": "kind", field: name})
    back = pasted(csv_text(dataset)).dataset
    assert (names_of(back), rows_of(back)) == (names_of(dataset), rows_of(dataset))


def test_no_cell_is_a_formula():
    dataset = replace(sample(AWKWARD, 40), x_name="=A1", y_name="-y", label_name="@k")
    header, *rows = csv.reader(io.StringIO(csv_text(dataset, dataset.labels)))
    texts = header + [cell for row in rows for cell in row[2:]]
    assert "'=1+1" in texts and "R&D" in texts
    assert not any(text.startswith(("=", "+", "-", "@")) for text in texts)


@pytest.mark.parametrize("classes", [["A", "B"], ["-1", "+1"], ["train", "test"]])
@pytest.mark.parametrize("label_name", ["class", "grade", "predicted", "split"])
def test_predictions_and_test_points(classes, label_name):
    dataset = replace(sample(classes).holding_out(0.3), label_name=label_name)
    text = csv_text(dataset, 1 - dataset.labels)
    assert text.splitlines()[1].split(",")[2:4] == classes
    back = pasted(text).dataset
    assert (rows_of(back), names_of(back), back.table) == (rows_of(dataset), names_of(dataset), None)
    assert back.is_test.tolist() == dataset.is_test.tolist() and back.is_test.any()
    assert guess_columns(parse_text(text)).obvious


@pytest.mark.parametrize(("classes", "labels"), [(["-1", "+1"], [-1, 1]), (["a: b", "猫"], [1, 2])])
def test_scikit_learn_reads_the_libsvm_text(classes, labels):
    dataset = sample(classes)
    X, y = load_svmlight_file(io.BytesIO(libsvm_text(dataset).encode()))
    assert np.array_equal(X.toarray(), dataset.points)
    assert y.tolist() == labels * 6


@pytest.mark.parametrize(
    ("classes", "labels", "note"),
    [
        (["-1", "+1"], ["-1", "+1"], ""),
        (["a: b", "猫"], ["1", "2"], "LIBSVM labels are numbers: 1 = “a: b”, 2 = “猫”."),
        (["1", "+1"], ["1", "2"], "LIBSVM labels are numbers: 1 = “1”, 2 = “+1”."),
    ],
)
def test_libsvm_text_is_nothing_but_labels_and_pairs(classes, labels, note):
    """LIBSVM's own Python reader splits every word after the label at its colon."""
    dataset = sample(classes)
    lines = [line.split() for line in libsvm_text(dataset).encode().decode("ascii").splitlines()]
    features = [
        {int(i): float(value) for i, value in (word.split(":") for word in line[1:])} for line in lines
    ]
    assert features == [{1: x, 2: y} for x, y in dataset.points.tolist()]
    assert ([line[0] for line in lines], libsvm_note(dataset)) == (labels * 6, note)
    assert rows_of(pasted(libsvm_text(dataset)).dataset) == rows_of(sample(labels))


@pytest.mark.parametrize("default_encoding", ["cp1252", "gbk", "utf-8"])
def test_the_default_csv_reads_the_same_on_any_system(tmp_path, default_encoding):
    dataset = Dataset.of([[0.1, 2], [3, -4.5]], [0, 1], ["A", "B"])
    (path := tmp_path / "points.csv").write_bytes(csv_text(dataset).encode())
    assert path.read_text(default_encoding).splitlines()[0] == "x1,x2,class"
    points = np.loadtxt(path, delimiter=",", skiprows=1, usecols=(0, 1), encoding=default_encoding)
    assert np.array_equal(points, dataset.points)


def test_excel_is_told_of_utf8_and_does_not_see_sylk():
    assert csv_text(sample(["猫", "B"])).encode().startswith(b"\xef\xbb\xbfx1,x2,class\n")
    assert csv_text(replace(sample(["A", "B"]), x_name="IDH1")).startswith('"IDH1",')


@pytest.mark.parametrize("name", ["exported-with-subscripts.csv", "exported-with-comments.libsvm"])
def test_earlier_exports_import_whole(name):
    result = imported(read_table(SAMPLES / name))
    points = [(0.1, -2.5), (1e-7, 3), (1.25, 4.5), (2, 0.3), (3.5, 1), (4, 7.75), (5.5, 6), (6.5, 2)]
    labels = ["NA", "=1+1", "a: b", "猫"] * 2
    assert rows_of(result.dataset) == [(*point, label) for point, label in zip(points, labels, strict=True)]
    if name.endswith(".csv"):
        assert names_of(result.dataset) == ("x₁", "x₂", "class")
        assert result.dataset.is_test.tolist() == [False] * 6 + [True] * 2
