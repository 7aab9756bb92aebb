"""The colours that a class can be given, by the user or by its name."""

import re
from collections.abc import Mapping
from functools import lru_cache

from playground.core.messages import tr

COLOURS = {
    "blue": tr("Blue"), "orange": tr("Orange"), "green": tr("Green"), "purple": tr("Purple"),
    "red": tr("Red"), "teal": tr("Teal"), "yellow": tr("Yellow"), "brown": tr("Brown"),
    "pink": tr("Pink"), "black": tr("Black"), "grey": tr("Grey"),
}  # fmt: skip
OTHER_NAMES = {
    "violet": "purple", "cyan": "teal", "gray": "grey",
    "蓝": "blue", "藍": "blue", "橙": "orange", "橘": "orange", "绿": "green", "綠": "green", "紫": "purple",
    "红": "red", "紅": "red", "青": "teal", "黄": "yellow", "黃": "yellow", "棕": "brown", "褐": "brown",
    "粉": "pink", "粉红": "pink", "黑": "black", "灰": "grey",
}  # fmt: skip

ClassColours = tuple[tuple[int, str | None], ...]  # each class's id, and its colour unless that is automatic


@lru_cache(maxsize=256)
def colour_named(name: str) -> str | None:
    """The colour of a class such as Red, “red team”, 红色 or 红球."""
    word = re.sub(r"(s|[ _-](class|team|points?|balls?)|色?[类点球方队组]?)$", "", name.strip().casefold())
    return word if word in COLOURS else OTHER_NAMES.get(word)


def class_colours(classes: Mapping[int, str], chosen: Mapping[int, str]) -> ClassColours:
    return tuple((class_id, chosen.get(class_id) or colour_named(name)) for class_id, name in classes.items())
