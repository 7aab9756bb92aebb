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
TOTAL = re.compile(r"(.{1,60} )?(sub-?)?totals?:?|total .{1,30}|sum:?|summe|gesamt", re.IGNORECASE)
STATISTIC = re.compile(
    r"(mean|average|avg|median|count|min|max|minimum|maximum|sd|std|stdev|std\.? dev\.?):?", re.IGNORECASE
)
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\x1a"))


def visible(text: str) -> str:
    """Without the marks that copying and joining files leave behind, and with one spelling of each accent."""
    if text.isascii():
        return text.replace("\x1a", "")
    return unicodedata.normalize("NFC", text.translate(_INVISIBLE))


def is_missing_label(cell: str) -> bool:
    folded = cell.lower()
    return folded in _MISSING_LABELS or folded in _SPREADSHEET_ERRORS


def is_missing_number(cell: str) -> bool:
    folded = cell.lower()
    return is_missing_label(cell) or folded in _MISSING_NUMBERS or bool(_NOT_FINITE.fullmatch(folded))


def plain_number(cell: str) -> float | None:
    """The value of a bare number such as -1, +1 or 2,5: the only kind that a class's name is taken for."""
    return float(cell.replace(",", ".").replace("−", "-")) if _PLAIN_NUMBER.fullmatch(cell) else None


def guarded(name: str, *, keep_number: bool = False) -> str:
    """A name as a CSV cell. A leading apostrophe keeps it from being run as a formula or misread on import."""
    if keep_number and plain_number(name) is not None:
        return name
    return "'" + name if _is_special(name) else name


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _is_special(cell) else cell


def _is_special(name: str) -> bool:
    name = name.lstrip("'")  # so that a name which already looks guarded is guarded again
    return (
        name.lstrip().startswith(("=", "+", "-", "@", "#"))
        or name[:1].isdigit()
        or plain_number(name) is not None
        or is_missing_number(name)
        or bool(TOTAL.fullmatch(name) or STATISTIC.fullmatch(name))
    )
