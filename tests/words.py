"""Small tables of words."""

from playground.engine import documents
from playground.tables.guessing import guess_columns
from playground.tables.importing import import_table
from playground.tables.reading import parse_text

WALKS = """sky,wind,hours,walk
clear,calm,1,yes
clear,gusty,2,no
grey,calm,3,yes
wet,gusty,1,no
wet,calm,2,no
grey,gusty,3,yes
clear,calm,4,yes
wet,calm,5,no
clear,still,2,yes
grey,gusty,6,no
grey,calm,1,yes
"""


def imported(text=WALKS, **columns):
    table = parse_text(text)
    guess = guess_columns(table, **columns)
    assert not guess.problem
    return import_table(table, guess.columns)


def walks(model="tree", text=WALKS, **columns):
    document = documents.with_dataset(documents.blank_document(), imported(text, **columns).dataset)
    return document.with_model(model).with_params({"n_estimators": 9} if model == "forest" else {})
