import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_svmlight_file

from playground.core.dataset import Dataset
from playground.files.points import csv_text, libsvm_text
from playground.files.tables import guess_columns, parse_text
from tests.files.tables.helpers import names_of, pasted, rows_of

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
    return Dataset.of(points, np.arange(n) % len(classes), classes)


@pytest.mark.parametrize("write", [csv_text, libsvm_text])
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
def test_points_and_classes_come_back_unchanged(write, classes):
    for n in (len(classes), 12):
        dataset = sample(classes, n)
        assert rows_of(pasted(write(dataset)).dataset) == rows_of(dataset)


@pytest.mark.parametrize("name", [*AWKWARD, "A", "class", "y", "id", "predicted", "split"])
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
