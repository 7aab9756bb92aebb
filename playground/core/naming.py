"""Shortening a set of names so that they can still be told apart."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

from playground.core.text import shortened


def distinct_names(names: Sequence[str], length: int = 24) -> list[str]:
    """Names that would be cut to the same text keep their start and the part where they differ."""
    whole = [" ".join(name.split()) for name in names]
    short = _told_apart(sorted(set(whole)), length)
    return [short[name] for name in whole]


def _told_apart(names: Sequence[str], length: int) -> dict[str, str]:
    alike: dict[str, list[str]] = defaultdict(list)
    for name in names:
        alike[shortened(name, length)].append(name)
    short = {group[0]: text for text, group in alike.items() if len(group) == 1}
    for group in (group for group in alike.values() if len(group) > 1):
        same = takewhile(lambda column: len(set(column)) == 1, zip(*group, strict=False))
        shared, head = "".join(column[0] for column in same), group[0][: length // 3].rstrip()
        room = max(length - len(head) - 1, 8)
        start = min(len(shared), max(map(len, group)) - room)  # as much of the end as there is room for
        start = max(start, len(shared) - room // 2, 1)
        word = shared.find(" ", start - 1) + 1 or shared.rfind(" ", max(len(shared) - room // 2, 0)) + 1
        start = word or start
        tails = _told_apart([name[start:] for name in group], room)
        short |= {name: f"{head}…{tails[name[start:]]}" for name in group}
    taken = list(short.values())
    return {name: name if taken.count(text) > 1 else text for name, text in short.items()}
