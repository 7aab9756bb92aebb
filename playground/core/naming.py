"""Shortening a set of names so that they can still be read and told apart."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile

from playground.core.text import shortened

ROOMY = 30  # letters; at this length or more, a name cut in the middle keeps its start


def distinct_names(names: Sequence[str], length: int = 24) -> list[str]:
    """Shorten names to `length`. Names that would become equal drop their common words instead."""
    whole = [" ".join(name.split()) for name in names]
    short = _told_apart(sorted(set(whole)), length)
    return [isolated(short[name]) for name in whole]


def isolated(name: str) -> str:
    """Wrap a right-to-left name in Unicode isolates, so that it does not reorder the text around it."""
    turns = any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in name)
    return f"\N{FIRST STRONG ISOLATE}{name}\N{POP DIRECTIONAL ISOLATE}" if turns else name


def _told_apart(names: Sequence[str], length: int) -> dict[str, str]:
    alike: dict[str, list[str]] = defaultdict(list)
    for name in names:
        alike[_cut(name, length)].append(name)
    short = {group[0]: text for text, group in alike.items() if len(group) == 1}
    tails: dict[str, str] = {}
    for group in (group for group in alike.values() if len(group) > 1):
        start = _shared_start(group)
        rests = _told_apart([name[start:] for name in group], max(length - 1, 5))
        tails |= {name: rests[name[start:]].removeprefix("…") for name in group}
    uses = Counter(tails.values())
    for name, tail in tails.items():
        room = max(length - len(tail), 4)
        head = _cut(name, room).removesuffix("…") if length >= ROOMY or uses[tail] > 1 else ""
        short[name] = f"{head}…{tail}"
    taken = Counter(short.values())
    return {name: name if taken[text] > 1 else text for name, text in short.items()}


def _cut(name: str, length: int) -> str:
    """Truncate at a word boundary, unless that would waste half of `length`."""
    end = name.rfind(" ", length // 2, length)
    return name[:end] + "…" if len(name) > length and end > 0 else shortened(name, length)


def _shared_start(names: Sequence[str]) -> int:
    """The length of the names' common prefix, in whole words where possible."""
    same = takewhile(lambda column: len(set(column)) == 1, zip(*names, strict=False))
    shared = "".join(column[0] for column in same)[: min(map(len, names)) - 1]
    words = re.match(r".*[\W_]", shared)
    return words.end() if words else max(len(shared), 1)
