"""Pieces of the importer's messages, kept short and on one line whatever the file holds."""

from collections.abc import Sequence

from playground.core.text import shortened


def quoted(text: str) -> str:
    return f"“{shortened(text, 40)}”"


def listed(items: Sequence[str], most: int = 12) -> str:
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest


def quoted_list(texts: Sequence[str], most: int = 12) -> str:
    return listed([quoted(text) for text in texts], most)


def on_lines(lines: Sequence[int]) -> str:
    return ("line " if len(lines) == 1 else "lines ") + listed([str(line) for line in lines], 10)
