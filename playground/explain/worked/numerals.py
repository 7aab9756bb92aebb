"""Numbers as a hand calculation writes them. All are Fractions, so what is printed is what is used."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from playground.core.messages import trc

Vector = tuple[Fraction, ...]
MOST_PLACES = 24
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def as_typed(value: float) -> Fraction:
    """The shortest decimal that gives this float: 0.1 is 1/10."""
    return Fraction(repr(float(value)))


def rounded(value: Fraction | float, places: int) -> Fraction:
    """Halves go away from zero, as they do at school."""
    size = Fraction(int(abs(Fraction(value)) * 10**places + Fraction(1, 2)), 10**places)
    return -size if value < 0 else size


def fraction(value: Fraction) -> str:
    return str(value).replace("-", "−")


def fixed(value: Fraction | float, places: int) -> str:
    scaled = int(rounded(value, places) * 10**places)
    whole, part = divmod(abs(scaled), 10**places)
    return "−" * (scaled < 0) + (f"{whole}.{part:0{places}}" if places else str(whole))


def decimal(value: Fraction) -> str:
    """A terminating decimal, written in full."""
    return fixed(value, 2 * MOST_PLACES).rstrip("0").rstrip(".")


def vector(values: Iterable[Fraction], write: Callable[[Fraction], str] = decimal) -> str:
    return "({})".format(",\N{NO-BREAK SPACE}".join(map(write, values)))


def factor(text: str) -> str:
    """The number, bracketed if it could be misread in a product."""
    return f"({text})" if text.startswith("−") or "/" in text else text


def added(terms: Iterable[str]) -> str:
    """“3 − 2 + 1”, from terms that carry their own minus."""
    return " + ".join(terms).replace("+ −", "− ") or "0"


def combination(terms: Iterable[tuple[Fraction, str]], write: Callable[[Fraction], str] = decimal) -> str:
    """“3w₁ − w₂ + b”, from coefficients and symbols."""
    return added(
        "−" * (size < 0) + ("" if abs(size) == 1 and symbol else factor(write(abs(size)))) + symbol
        for size, symbol in terms
        if size
    )


def indexed(symbol: str, number: int) -> str:
    return symbol + str(number).translate(_SUBSCRIPTS)


def dot(a: Sequence[Fraction], b: Sequence[Fraction]) -> Fraction:
    return sum((p * q for p, q in zip(a, b, strict=True)), Fraction())


def series(items: Iterable[object]) -> str:
    return trc("between the items of a list", ", ").join(map(str, items))


def solve(equations: Sequence[Sequence[Fraction]], guess: Sequence[Fraction]) -> tuple[list[Fraction], bool]:
    """Gauss-Jordan elimination, and whether its answer is the only one. Open unknowns keep their guess.

    Each equation is its coefficients and then its right side. One that contradicts the others is ignored.
    """
    rest, pivots = [list(row) for row in equations], dict[int, list[Fraction]]()
    for column in range(len(guess)):
        if pivot := next((row for row in rest if row[column]), None):
            rest.remove(pivot)
            pivot = [value / pivot[column] for value in pivot]
            for row in (*rest, *pivots.values()):
                row[:] = [value - row[column] * own for value, own in zip(row, pivot, strict=True)]
            pivots[column] = pivot
    kept = [Fraction() if column in pivots else value for column, value in enumerate(guess)]
    found = [pivots[c][-1] - dot(pivots[c][:-1], kept) if c in pivots else v for c, v in enumerate(kept)]
    return found, len(pivots) == len(guess)
