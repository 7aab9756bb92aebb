"""Importing tables, in three steps: read a `RawTable`, guess its `Columns`, make a data set of them."""

from playground.tables.guessing import Guess, guess_columns
from playground.tables.importing import Imported, import_table
from playground.tables.reading import FILE_SUFFIXES, parse_text, read_table
from playground.tables.table import Columns, OptionNeeded, RawTable, ReadOptions

__all__ = [
    "FILE_SUFFIXES",
    "Columns",
    "Guess",
    "Imported",
    "OptionNeeded",
    "RawTable",
    "ReadOptions",
    "guess_columns",
    "import_table",
    "parse_text",
    "read_table",
]
