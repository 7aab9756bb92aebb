"""Text with formulas. A plain `str` is never parsed, so a user's words can be put anywhere."""

from collections.abc import Sequence
from dataclasses import dataclass

Ink = int | str
"""A class's slot, or a role that the theme colours: text, muted, faint, paper, accent, second, danger."""


@dataclass(frozen=True)
class Math:
    """A formula in TeX. Setting one is slow the first time, so keep changing numbers outside it."""

    tex: str


@dataclass(frozen=True)
class Styled:
    text: str
    ink: Ink = "text"
    bold: bool = False


@dataclass(frozen=True)
class Advice(Styled):
    """What to do with the mouse. Exported figures leave it out."""

    ink: Ink = "muted"


Span = str | Math | Styled


@dataclass(frozen=True)
class Table:
    """The first column is aligned left and the others right."""

    header: Sequence[Span]
    rows: Sequence[Sequence[Span]]


Block = tuple[Span, ...] | Table  # a tuple is a paragraph, which wraps


def without_advice(blocks: Sequence[Block]) -> list[Block]:
    kept: list[Block] = []
    for block in blocks:
        if isinstance(block, Table):
            if rows := [row for row in block.rows if not isinstance(row[0], Advice)]:
                kept.append(Table(block.header, rows))
        elif spans := tuple(span for span in block if not isinstance(span, Advice)):
            kept.append(spans)
    return kept


def number(value: float, digits: int = 3) -> str:
    """`digits` significant digits and a true minus sign."""
    plain = 10**digits <= abs(value) < 1e7
    text = f"{value:,.0f}" if plain else f"{value + 0.0:.{digits}g}"
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")


def coordinate(value: float, resolution: float) -> str:
    """A position with as many digits as tell it from one `resolution` away, however large its offset."""
    digits = len(f"{abs(value) / resolution:.0f}") if resolution > 0 else 6
    return number(value, min(max(digits, 1), 16))


def percent(share: float) -> str:
    """Rounded, except that only all is 100%."""
    text = f"{share:.1%}".replace(".0%", "%")
    return ">99.9%" if text == "100%" and share < 1 else text


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def shortened(name: str, length: int = 24) -> str:
    name = " ".join(name.split())
    return name if len(name) <= length else name[: length - 1] + "…"
