"""What the text of one cell can mean: nothing, a total, or a name that must stay text."""

import re
import unicodedata

_MISSING_LABELS = {"", "?", "na", "n/a", "n.a.", "<na>", "nan", "null", "\\n"}
_SPREADSHEET_ERRORS = {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#nv", "#na"}
DASHES = {"-", "--", "–", "—", "−"}
# These may well be the names of classes, so they are missing only among numbers.
_MISSING_NUMBERS = DASHES | {".", "..", "...", "none", "nil", "missing", "unknown", "nd", "n.d.", "n.a"}
_NOT_FINITE = re.compile(r"[-+−]?(inf|infinity|∞|nan|1\.#(inf|ind|qnan)0*)")

_PLAIN_NUMBER = re.compile(r"[-+−]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
TOTAL = re.compile(r"(.{1,60} )?(sub-?)?totals?:?|total \D{1,30}|sum:?|summe|gesamt", re.IGNORECASE)
STATISTIC = re.compile(
    r"(mean|average|avg|median|count|min|max|minimum|maximum|sd|std|stdev|std\.? dev\.?):?", re.IGNORECASE
)
_NUMPY_STYLE = re.compile(r"-?\d\.\d{6,}e[-+]\d\d")  # how savetxt spells the label 1
_BREAKS = re.compile(r" *[\x00-\x1f\xa0]+ *")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060\x1a]")


def visible(text: str) -> str:
    """Remove invisible characters left by copying or joining files, and normalise accents (NFC)."""
    if text.isascii():
        return text.replace("\x1a", "")
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def is_missing_label(cell: str) -> bool:
    folded = cell.lower()
    return folded in _MISSING_LABELS or folded in _SPREADSHEET_ERRORS


def is_missing_number(cell: str) -> bool:
    if cell[-1:].isdigit() and "#" not in cell:
        return False  # the usual case, kept quick
    folded = cell.lower()
    return is_missing_label(cell) or folded in _MISSING_NUMBERS or bool(_NOT_FINITE.fullmatch(folded))


def is_plain_number(cell: str) -> bool:
    return _PLAIN_NUMBER.fullmatch(cell) is not None


def plain_number(cell: str) -> float | None:
    """The value of a bare number such as -1, +1 or 2,5, or None. Only such class names count as numbers."""
    return float(cell.replace(",", ".").replace("−", "-")) if is_plain_number(cell) else None


def guarded(name: str, *, keep_number: bool = False) -> str:
    """Escape a name for CSV. A leading apostrophe stops a spreadsheet from running or converting it."""
    if keep_number and is_plain_number(name) and as_name(name) == name:
        return name
    return "'" + name if _is_special(name) else name


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _is_special(cell) else cell


def as_name(cell: str) -> str:
    """A cell as the name of a class or a column: unescaped and on one line."""
    if _NUMPY_STYLE.fullmatch(cell):
        return repr(float(cell)).removesuffix(".0")
    return _BREAKS.sub(" ", unguarded(cell)).strip() or cell.encode("unicode_escape").decode()


def _is_special(name: str) -> bool:
    name = name.lstrip("'")  # so that a name which already looks guarded is guarded again
    return (
        name.lstrip().startswith(("=", "+", "-", "@", "#"))
        or is_plain_number(name)
        or name[:1].isdigit()  # a spreadsheet would turn 1-2 into a date
        or is_missing_number(name)
        or bool(TOTAL.fullmatch(name) or STATISTIC.fullmatch(name))
    )
