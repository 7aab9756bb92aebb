"""Importing tables, in three steps: read a `RawTable`, guess its `Columns`, make a data set of them."""
