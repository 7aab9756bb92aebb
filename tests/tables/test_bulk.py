import numpy as np
import pytest

from playground.core.errors import UserError
from playground.tables.bulk import read_in_bulk
from playground.tables.table import ReadOptions
from tests.tables.helpers import names_of, pasted, rows_of

VALUES = np.random.default_rng(0).normal(size=(2_500, 3)) * 50
LINES = ["site,u,v,w,class"] + [
    f"s{i % 4},{u!r},{v:.2f},{10 * w:.0f},{['+1', '-1'][i % 2]}"
    for i, (u, v, w) in enumerate(VALUES.tolist())
]
REGULAR = [
    "s1,1.5,2.5,3,+1",
    "s1, 1e3 ,-.5,+3, 1.0",
    "s1,NA,,?,+1",
    "s1,inf,2.5,3,+1",
    "s1,1.5,2.5,3,NA",
    '"s, 1","1.5",2.5,3,-1',
    "s1,1e200,2.5,3,+1",
]
IRREGULAR = [
    *("", ",,,,", LINES[0], "Part two,,,,", "Total,1.5,2.5,3,", "# s1,1.5,2.5,3,+1", "s1,1.5,2.5"),
    *("s1,1.5,2.5,3,+1,9", "s1,1_0,2.5,3,+1", "s1,1.2x,2.5,3,+1", "s1,−1.5,2.5,3,+1", "s1,1.5,2.5,1.234,+1"),
    *('s1,"1,5",2.5,3,+1', '"s1,1.5,2.5,3,+1', 's1,1.5,2.5,3,"+1', "Mean,1.5,2.5,3,0.5", "s1,0x1,2.5,3,+1"),
]


def outcome(lines):
    try:
        result = pasted("\n".join(lines) + "\n")
    except UserError as error:
        return str(error)
    dataset = result.dataset
    return rows_of(dataset), names_of(dataset), dataset.table.values.tobytes(), result.summary()


@pytest.mark.parametrize("place", [1, 1_000, 2_000, len(LINES)])
@pytest.mark.parametrize("line", REGULAR + IRREGULAR)
def test_the_quick_way_changes_nothing(line, place, monkeypatch):
    lines = [*LINES[:place], line, *LINES[place:]]
    quick = outcome(lines)
    monkeypatch.setattr("playground.tables.reading.read_in_bulk", lambda *_: None)
    assert quick == outcome(lines)


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_regular_table_takes_the_quick_way_gaps_and_all(delimiter):
    lines = [line.replace(",", delimiter) for line in [*LINES[:900], "s1,NA,,3,+1", *LINES[900:], ""]]
    table = read_in_bulk(lines, ReadOptions())
    assert np.array_equal(table.columns[1].numbers, np.insert(VALUES[:, 0], 899, np.nan), equal_nan=True)
    assert (table.lines[899], table.columns[4].texts(2)) == (901, ["+1", "-1"])
