from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from playground.core.dataset import Dataset
from playground.core.errors import UserError
from playground.core.geometry import AxisLimits, Box
from playground.core.notes import Note
from playground.core.text import Math
from playground.engine.documents import blank_document
from playground.engine.guides import grid_marks, number_marks, snapped
from playground.engine.notes import note_marks
from playground.engine.viewport import Viewport
from playground.files.saved_notes import decode_notes

BOX = Box(-0.05, 1.05, -0.05, 1.05)
RULED = replace(blank_document(), layers=frozenset({"grid", "numbers"}), limits=AxisLimits(BOX))


def test_a_point_snaps_to_the_decimal_that_one_would_type_on_a_drawn_line():
    assert snapped(RULED, (0.31, 0.68)) == (0.3, 0.7)
    assert snapped(blank_document(), (0.31, 0.68)) == (0.31, 0.68)
    lines = np.concatenate([mark.paths for mark in grid_marks(RULED, Viewport(BOX, 400, 400))])
    assert sorted(a[0] for a, b in lines if a[0] == b[0]) == approx(np.arange(11) / 10)


def test_points_in_view_are_numbered_by_row_and_share_a_label_where_they_coincide():
    dataset = Dataset.of([[0, 0], [9, 9], [1, 1], [0, 0]], [0, 0, 1, 1], "AB")
    labels = number_marks(replace(RULED, dataset=dataset), Viewport(BOX, 400, 400))
    assert [(label.at, label.text) for label in labels] == [((0, 0), "1, 4"), ((1, 1), "3")]


def test_a_note_has_formulas_but_money_stays_text():
    notes = Note("text", ((0, 0),), "$5 or $6"), Note("text", ((0, 0),), "so $w_1$")
    marks = note_marks(replace(RULED, notes=notes), Viewport(BOX, 400, 400))
    assert [mark.spans for mark in marks] == [("$5 or $6",), ("so ", Math("w_1"))]


@pytest.mark.parametrize("typed", ["$x_{正}$", "$$ x_{正} $$", r"\(x_{正}\)", "\\[\nx_{正}\n\\]"])
def test_a_note_takes_a_formula_as_course_notes_write_it(typed):
    notes = (Note("text", ((0, 0),), f"点{typed}在此"),)
    (mark,) = note_marks(replace(RULED, notes=notes), Viewport(BOX, 400, 400))
    assert mark.spans == ("点", Math("x_{正}"), "在此")


@pytest.mark.parametrize(
    "note",
    [
        3,
        {"kind": "star", "path": [[0, 0]]},
        {"kind": "arrow", "path": [[0, 0]]},
        {"kind": "pen", "path": []},
        {"kind": "pen", "path": [[0, 0], [1e300, 0]]},
        {"kind": "text", "path": [[0, 0]], "text": " "},
    ],
)
def test_a_damaged_note_is_refused(note):
    with pytest.raises(UserError):
        decode_notes([note])
