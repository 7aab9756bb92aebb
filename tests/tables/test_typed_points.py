import pytest

from playground.core.dataset import Dataset
from playground.core.errors import UserError
from playground.core.typing_in import with_classes
from playground.tables.typed_points import read_points

BLANK = Dataset.of([], [], "AB")


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("3,3", [(3, 3, "")]),
        ("3 -4.5 big cat", [(3, -4.5, "big cat")]),
        ("3, 3 +1", [(3, 3, "+1")]),
        ("（３，－１。５）正。", [(3, -1.5, "正")]),
        ("(1/2, −2e1, A)", [(0.5, -20, "A")]),
        ("x1=(3,3)ᵀ, x2 = (4,3)^T", [(3, 3, ""), (4, 3, "")]),
        ("正：(3,3)、(4,3)\n负: (1,1)", [(3, 3, "正"), (4, 3, "正"), (1, 1, "负")]),
        ("(3,3) A; (1,1) B", [(3, 3, "A"), (1, 1, "B")]),
        ("1, 2, dose (5 mg)", [(1, 2, "dose (5 mg)")]),
        ("1,5\t2,25\ta, b\r\n", [(1.5, 2.25, "a, b")]),
        ("1,5;2;A", [(1.5, 2, "A")]),
        ("height\tweight\tlabel\n1\t2\t0", [(1, 2, "0")]),
    ],
)
def test_points_are_read_as_people_write_them(text, points):
    assert [(*point.at, point.name) for point in read_points(text, BLANK).points] == points


@pytest.mark.parametrize(
    "text",
    [
        "", "3", "1,5 2", "1,5 2,5", "1,234\t5", "10², 3", "1/0, 2", "nan, 1", "1e999, 1", "1, 2, 3, 4",
        "1 2 3 4", "(3,3)T", "(3,3), (4,3) A", "A(1,2)", "(1,2) A (3,4", "\t1\t2", "1\t\t2",
        "label,x,y\n1,3,3", "y,x,class\n1,2,A", "id\tx\ty\tclass\n1\t2\t3\tA", "1,2,A\n3,4",
    ],
)  # fmt: skip
def test_what_could_be_misread_is_refused(text):
    with pytest.raises(UserError):
        read_points(text, BLANK)


def test_new_names_take_over_unused_letters_only():
    dataset, class_ids = with_classes(BLANK, ["cat", "a", "A"])
    assert (dataset.classes, class_ids) == ({0: "A", 1: "cat", 2: "a"}, {"A": 0, "cat": 1, "a": 2})
    dataset, class_ids = with_classes(Dataset.of([[0, 0]], [0], ("A", "−1")), ["-1", "dog"])
    assert class_ids == {"-1": 1, "dog": 2}
