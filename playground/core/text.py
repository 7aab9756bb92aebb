"""Text with formulas. A plain `str` is never parsed, so a user's words can be put anywhere."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

Ink = int | str
"""A class's id, or a role that the theme colours: see `render/theme.py`."""


@dataclass(frozen=True)
class Math:
    """A formula in TeX. Each new one is slow to typeset, so keep changing numbers outside it."""

    tex: str


@dataclass(frozen=True)
class Styled:
    text: str
    ink: Ink = "text"
    bold: bool = False


@dataclass(frozen=True)
class Advice(Styled):
    """A hint on what to do with the mouse. Exported figures leave it out."""

    ink: Ink = "muted"


Span = str | Math | Styled


@dataclass(frozen=True)
class Table:
    """The first column is aligned left and the others right."""

    header: Sequence[Span]
    rows: Sequence[Sequence[Span]]


Block = tuple[Span, ...] | Table  # a tuple is a paragraph, which wraps


# A dollar sign in a bracket that opened before it, or that closes after it, is money: “cost ($/kg)”.
_NOT_IN_BRACKETS = (
    r"(?![^$\\(\[（【]*[)\]）】])"  # the first bracket does not close
    r"(?![^$]*(?<!\\left)[(\[（【][^$\\()\[\]（）【】]*\$)"  # and the last does not open
)
TYPED_FORMULA = (  # $$…$$, \(…\), \[…\] or $…$
    rf"\$\${_NOT_IN_BRACKETS}\s*[^\s$][^$]*\$\$"
    r"|\\\((?!\s*\\\))(?:[^\\]|\\[^(])+?\\\)"
    r"|\\\[(?!\s*\\\])(?:[^\\]|\\[^[])+?\\\]"
    # “$5 or $6” and “5$/kg, in US$” are money too, but “m$^2$” is not.
    rf"|(?:(?<![0-9A-Za-z])\$|\$(?=[\\^_{{a-zA-Z])){_NOT_IN_BRACKETS}"
    r"[^\s$/,;，、。](?:[^$\n]*[^\s$/])?(?<!\bUS)(?<!\bHK)\$(?!\d)"
)
_FIELD = re.compile(r"(\$[^$]+\$|\*\*.+?\*\*|\{\w+\})")


def spans(template: str, /, **values: Span | int | tuple[Span, ...]) -> tuple[Span, ...]:
    """A paragraph from one translated template, with `$TeX$`, `**bold**` and `{name}` fields.

    Only the template is parsed, never a value.
    """
    filled: list[Span] = []
    for index, part in enumerate(_FIELD.split(template)):
        if index % 2 == 0:
            filled += [part] if part else []
        elif part.startswith("$"):
            filled.append(Math(part[1:-1]))
        elif part.startswith("*"):
            inner = spans(part[2:-2], **values)
            filled += [Styled(span, bold=True) if isinstance(span, str) else span for span in inner]
        elif isinstance(value := values[part[1:-1]], tuple):
            filled += value
        else:
            filled.append(f"{value:,}" if isinstance(value, int) else value)
    return tuple(filled)


def typed_spans(text: str) -> tuple[str | Math, ...]:
    """Split a user's text into plain strings and formulas."""
    parts = enumerate(re.split(f"({TYPED_FORMULA})", text))
    return tuple(typed_formula(part) if index % 2 else part for index, part in parts if part)


def typed_formula(marked: str) -> Math:
    """The formula in a match of `TYPED_FORMULA`, without its delimiters."""
    fence = 2 if marked.startswith(("$$", "\\")) else 1
    return Math(" ".join(marked[fence:-fence].split()))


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
    """Format with `digits` significant digits and a true minus sign."""
    plain = 10**digits <= abs(value) < 1e7
    text = f"{value:,.0f}" if plain else f"{value + 0.0:.{digits}g}"
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")


def coordinate(value: float, resolution: float) -> str:
    """Format a coordinate with enough digits to show a change of `resolution`, at any offset."""
    digits = len(f"{abs(value) / resolution:.0f}") if resolution > 0 else 6
    return number(value, min(max(digits, 1), 16))


def percent(share: float) -> str:
    """Format a share as a percentage. A share below 1 is never rounded up to 100%."""
    text = f"{share:.1%}".replace(".0%", "%")
    return ">99.9%" if text == "100%" and share < 1 else text


def sentences(*parts: str) -> str:
    """Join sentences with spaces, except after Chinese punctuation, which includes its own."""
    return re.sub("(?<=[。？！]) ", "", " ".join(filter(None, parts)))


def symbol(feature: int) -> str:
    """x₁ for the first feature."""
    return "x" + "".join("₀₁₂₃₄₅₆₇₈₉"[int(digit)] for digit in str(feature + 1))


def shortened(name: str, length: int = 24) -> str:
    name = " ".join(name.split())
    return name if len(name) <= length else name[: length - 1] + "…"
