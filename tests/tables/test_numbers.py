import pytest

from tests.tables.helpers import pasted, refusal


def column(cells, other="7", **options):
    return pasted("v\tw\tclass\n" + "".join(f"{cell}\t{other}\tA\n" for cell in cells), **options)


def values(cells, **options):
    return column(cells, **options).dataset.points[:, 0].tolist()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["+1.5", "-.5", "5.", "1E3", "1.5D-2"], [1.5, -0.5, 5, 1000, 0.015]),
        (["−1.5", "(2.5)", "3.5-", "'4.5"], [-1.5, -2.5, -3.5, 4.5]),
        (["1,5", "1,234", "2,5e2"], [1.5, 1.234, 250]),
        (["1,234.5", "1,234", "1,23,456"], [1234.5, 1234, 123456]),
        (["1.234,5", "1.234", "1.234.567"], [1234.5, 1234, 1234567]),
        (["1 234,5", "1\u202f234", "1'234"], [1234.5, 1234, 1234]),
        (["1.5", "2,5"], [1.5, 2.5]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["$1,200.50", "-$3.10", "$-2"], [1200.5, -3.1, -2]),
        (["5,5 €", "12 €"], [5.5, 12]),
        (["5.1 cm", "4cm"], [5.1, 4]),
        (["7%", "12.5 %"], [0.07, 0.125]),
        (["0.1", "0.30000000000000004", "5e-324"], [0.1, 0.1 + 0.2, 5e-324]),
    ],
)
def test_numbers_as_people_write_them(cells, expected):
    assert values(cells) == expected


def test_a_comma_before_three_digits_needs_evidence_or_the_option():
    cells = ["1,234", "5,678"]
    message = refusal(values, cells)
    assert all(part in message for part in ("“1,234”", "line 2", "1234 or 1.234", "Decimal option"))
    assert values(cells, decimal=",") == values(cells, other="2,5") == [1.234, 5.678]
    assert values(cells, decimal=".") == values(cells, other="2.5") == [1234, 5678]


def test_a_mark_that_may_group_thousands_is_reported():
    assert "“1,234” on line 2" in column(["1,234"], other="2.5").notes[0]
    assert "as 1.234" in column(["987", "1.234"]).notes[0]
    assert "as 1.234" in pasted("x;y;class\n1.234;2;A\n").notes[0]


@pytest.mark.parametrize(
    ("cells", "culprit"),
    [
        (["5 cm", "6 cm", "70 mm"], "70 mm"),
        (["1.5", "2.5", "1.2x"], "1.2x"),
        (["1.5", "2.5", "<0.5"], "<0.5"),
        (["1.5", "2.5", "1_0"], "1_0"),
        (["1.5", "2.5", "1.2.3"], "1.2.3"),
        (["1.5", "2,5", "1,234"], "1,234"),
        (["5%", "6%", "7"], "“7”"),
        (["1.5", "2.5", "1e91"], "1e+91"),
    ],
)
def test_a_doubtful_value_is_named_with_its_line(cells, culprit):
    message = refusal(values, cells)
    assert culprit in message and "line 4" in message.lower()


def test_the_decimal_option_is_not_overruled():
    assert "“1.5” on line 2" in refusal(values, ["1.5"], decimal=",")
