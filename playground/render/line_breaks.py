"""Where a line may end, in text with spaces and in Chinese, which has none."""

import re
import unicodedata
from itertools import accumulate

from PySide6.QtCore import QTextBoundaryFinder

# These patterns match text in which each wide letter is replaced by 字. Avoid a break after a match.
SHORT_EQUATION = re.compile(r"(?<![A-Za-z0-9])[^ 字]{1,3} [=≈≤≥<>] ")  # α = 0
COUNT = re.compile(r"(\d|(?<![A-Za-z])[A-Za-z]) (?=字)")  # 12 个, B 类
COORDINATE = re.compile(r"\d, (?=[−\d][−\d., ]{0,24}\))")  # (7, 2)
LAST_WORD = re.compile(r"字(?=字\W*$)")  # avoids a last line of one character


def is_wide(character: str) -> bool:
    """Whether the character is full-width, as Chinese characters and punctuation are."""
    return unicodedata.east_asian_width(character) in ("W", "F")


def allowed_breaks(text: str) -> list[int]:
    """The indices at which Unicode lets a line start, except inside a word such as k-d or 1e-5."""
    units = accumulate((1 + (character > "\uffff") for character in text), initial=0)  # Qt counts in UTF-16
    index_at = {unit: index for index, unit in enumerate(units)}
    finder = QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Line, text)
    found = (index_at[unit] for unit in iter(finder.toNextBoundary, -1))
    return [
        at
        for at in found
        if at < len(text) and (text[at - 1] == " " or any(map(is_wide, text[at - 1 : at + 1])))
    ]


def awkward_breaks(text: str) -> set[int]:
    """Indices at which a line should start only if there is no other way."""
    shape = "".join("字" if is_wide(c) and c.isalpha() else c for c in text)
    awkward = {match.end() for pattern in (COUNT, COORDINATE, LAST_WORD) for match in pattern.finditer(shape)}
    for match in SHORT_EQUATION.finditer(shape):
        awkward |= {match.end() - 2, match.end()}
    return awkward
