"""The import that the command line makes, and a small table to write in many ways."""

from pathlib import Path

import pytest

from playground.core.errors import UserError
from playground.tables.guessing import guess_columns
from playground.tables.importing import import_table
from playground.tables.reading import parse_text
from playground.tables.table import ReadOptions

SAMPLES = Path(__file__).parent / "samples"
ROWS = [(1.5, -2.25, "red fox"), (-3.75, 1200.5, "owl"), (0.5, 6.0, "red fox"), (7.25, 8.5, "owl")]
HEADER = "width,mass,kind\n"
BODY = "".join(f"{x},{y},{label}\n" for x, y, label in ROWS)


def imported(table, **overrides):
    guess = guess_columns(table, **overrides)
    if guess.problem:
        raise UserError(guess.problem)
    return import_table(table, guess.columns)


def pasted(text, **options):
    return imported(parse_text(text, ReadOptions(**options)))


def rows_of(dataset):
    labels = [dataset.classes[class_id] for class_id in dataset.labels.tolist()]
    return [(x, y, label) for (x, y), label in zip(dataset.points.tolist(), labels, strict=True)]


def names_of(dataset):
    return dataset.x_name, dataset.y_name, dataset.label_name


def refusal(action, *args, **kwargs):
    """The message, which must be one line that ends as a sentence does."""
    with pytest.raises(UserError) as caught:
        action(*args, **kwargs)
    message = str(caught.value)
    assert "\n" not in message and message.endswith(".")
    return message
