"""Tables whose features are words."""

import json
from pathlib import Path

import numpy as np
import pytest

from playground.core.errors import UserError
from playground.core.features import on_components
from playground.engine.report import report
from playground.files.saved_data import decode_dataset, encode_dataset
from playground.tables.exporting import csv_text, libsvm_text
from playground.tables.typed_points import read_points
from tests.documents import fit_of
from tests.words import WALKS, imported, walks

TENNIS = Path(__file__).parents[3] / "shared/data/play_tennis.csv"
ROWS = ["clear,calm,yes", "clear,gusty,no", "grey,calm,yes", "wet,gusty,no", "wet,calm,no", "grey,gusty,yes"]
BODY = "\n".join(ROWS) + "\n"
TABLE = "sky,wind,walk\n" + BODY


def rows_of(dataset):
    labels = [dataset.classes[label] for label in dataset.labels.tolist()]
    return [",".join([*dataset.written(row), name]) for row, name in zip(dataset.values, labels, strict=True)]


@pytest.mark.skipif(not TENNIS.exists(), reason="../shared/data is absent")
def test_play_tennis_gives_the_published_gains():
    document = walks(text=TENNIS.read_text())
    for criterion, gains in ({}, [247, 29, 152, 48]), ({"criterion": "gain_ratio"}, [156, 19, 152, 49]):
        found = report(fit_of(document.with_params(criterion)), 0)
        assert (found["root_feature"], found["leaves"]) == ("outlook", 5)
        assert [round(1000 * gain) for gain in found["root_gains"].values()] == gains


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        BODY,
        "Walks in May,,\n\n" + TABLE.replace(",", " , "),
        TABLE.replace(",", ";") + "Source: a diary\n",
        "no,sky,wind,walk\n" + "".join(f"{i},{row}\n" for i, row in enumerate(ROWS, 1)),
        "day,sky,wind,walk\n" + "".join(f"D{i},{row}\n" for i, row in enumerate(ROWS, 1)),
        "sky,wind,walk,remark\n" + "".join(f"{row},seen\n" for row in ROWS),
        TABLE.replace("wet,calm", "wet,CALM").replace("wet,gusty", "wet,ｇｕｓｔｙ"),
        TABLE + "?,calm,yes\nfoggy,calm,\n",
    ],
)
def test_a_table_of_words_opens_however_it_is_saved(text):
    dataset = imported(text).dataset
    assert rows_of(dataset) == ROWS and dataset.words[0] == ("clear", "grey", "wet")


@pytest.mark.parametrize("words", [("AA", "Aa", "aa"), ("2", "4", "more"), ("None", "3 to 4 h", "0 to 2 h")])
def test_awkward_words_stay_as_they_are(words):
    text = TABLE.replace("clear", words[0]).replace("grey", words[1]).replace("wet", words[2])
    assert rows_of(imported(text).dataset) == text.splitlines()[1:]


def test_one_feature_of_words_beside_row_numbers_is_a_strip():
    dataset = imported("no,wind,walk\n1,calm,yes\n2,gusty,no\n3,calm,yes\n4,gusty,yes\n").dataset
    assert rows_of(dataset) == ["calm,yes", "gusty,no", "calm,yes", "gusty,yes"]


def test_a_label_of_numbers_is_found_among_words():
    dataset = imported(TABLE.replace("yes", "1").replace("no", "0")).dataset
    assert (dataset.feature_names, dataset.label_name) == (("sky", "wind"), "walk")


def test_beside_two_columns_of_numbers_words_wait_to_be_chosen():
    text = "a,sky,b,class\n1,clear,2,p\n2,wet,1.5,q\n3.5,,3,q\n4,wet,0.5,p\n2,clear,7,p\n"
    dataset = imported(text).dataset
    assert dataset.feature_names == ("a", "b") and dataset.table.words == {1: ("clear", "wet")}
    assert len(on_components(dataset)) == 5


def test_words_survive_saving_and_export():
    dataset = imported(WALKS.replace("grey", "=grey")).dataset
    saved = json.loads(json.dumps(encode_dataset(dataset)))
    assert rows_of(decode_dataset(saved)) == rows_of(dataset) == rows_of(imported(csv_text(dataset)).dataset)
    assert "'=grey" in csv_text(dataset)
    assert libsvm_text(dataset).startswith("2 1:1.0 2:0.0 3:0.0 4:1.0 5:0.0 6:0.0 7:1.0\n")
    saved["table"]["words"][0].pop()
    with pytest.raises(UserError, match="words"):
        decode_dataset(saved)


def test_a_point_is_typed_in_words():
    dataset = imported(TABLE).dataset
    typed = read_points("Wet, calm, yes\ngrey, gusty, no", dataset).points
    assert np.array([point.at for point in typed]).tolist() == [[2, 0], [1, 1]]
    with pytest.raises(UserError, match="clear, grey, wet"):
        read_points("foggy, calm, yes", dataset)
