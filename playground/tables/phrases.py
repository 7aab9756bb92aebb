"""Values as the importer's messages quote them, kept short and on one line whatever the file holds."""

from collections.abc import Sequence

from playground.core.messages import tr, trc, trn
from playground.core.text import shortened


def quoted(text: str) -> str:
    return tr("“{text}”", text=shortened(text, 40))


def listed(items: Sequence[str], most: int = 12) -> str:
    shown = trc("between the items of a list", ", ").join(items[:most])
    if len(items) <= most:
        return shown
    return trn("{items} and {n:,} more", "{items} and {n:,} more", len(items) - most, items=shown)


def quoted_list(texts: Sequence[str], most: int = 12) -> str:
    return listed([quoted(text) for text in texts], most)


def line_list(lines: Sequence[int]) -> str:
    return listed([str(line) for line in lines], 10)
