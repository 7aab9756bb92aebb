"""Points as people type or paste them. Whatever could be read in two ways is refused."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from algorithms.control import checkpoint
from playground.core.dataset import MAX_COORDINATE, MAX_POINTS, Dataset, plain_name
from playground.core.errors import UserError, as_sentence
from playground.core.features import is_strip
from playground.core.messages import tr
from playground.core.text import shortened
from playground.core.words import Words, code_of
from playground.tables.cells import unguarded

LONGEST_LINE = 2_000
# NFKC normalisation is avoided, since it would turn 10² into 102.
_PUNCTUATION = str.maketrans("（），、；：＝\u3000\u00a0", "(),,;:=  ")
_DIGITS = str.maketrans("０１２３４５６７８９＋－−–．。／ｅＥ", "0123456789+---../eE")
_UNSIGNED = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_NUMBER = re.compile(rf"([-+]?{_UNSIGNED})(?:/({_UNSIGNED}))?")
_DECIMAL_COMMA = re.compile(r"[-+]?[0-9]+,[0-9]+(?:[eE][-+]?[0-9]+)?")
_PERHAPS_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
# Such as x1 = (3, 3)ᵀ. Brackets that do not open on a number belong to a class's name.
_BRACKETED = re.compile(r"(?:\b[A-Za-z]_?\w{0,3} *= *)?[(\[] *([-+−－.\d][^()\[\]]*)[)\]](?:\^T|ᵀ)?")
_AXIS_NAMES = (("x", "y"), ("x1", "x2"))
_LABEL_NAMES = ("class", "label", "target", "类别", "标签")


class TypedPoint(NamedTuple):
    at: tuple[float, ...]  # x and y, or else a value for each of the model's features
    name: str  # of its class; empty where none was given


@dataclass(frozen=True)
class TypedPoints:
    points: list[TypedPoint]
    had_heading: bool = False


def read_number(text: str, words: Sequence[str] = ()) -> float:
    """Parse a decimal, a fraction or a word. A comma is the decimal mark, unless it might group thousands."""
    if words:
        return code_of(unguarded(text.strip()), words)
    plain = text.strip() if text.isascii() else text.strip().translate(_DIGITS).replace("，", ",")
    if _PERHAPS_THOUSANDS.fullmatch(plain):
        raise UserError(
            tr(
                "“{text}” could be {small} or {large}. Write one of those.",
                text=plain, small=plain.replace(",", "."), large=plain.replace(",", ""),
            )
        )  # fmt: skip
    found = _NUMBER.fullmatch(plain.replace(",", ".") if _DECIMAL_COMMA.fullmatch(plain) else plain)
    if not found or float(found[2] or 1) == 0:
        raise UserError(tr("“{text}” is not a number.", text=shortened(text)))
    value = float(found[1]) / float(found[2] or 1)
    if not abs(value) <= MAX_COORDINATE:
        raise UserError(tr("A point cannot lie beyond ±{limit:g}.", limit=MAX_COORDINATE))
    return value


def read_place(text: str, dataset: Dataset) -> tuple[float, ...]:
    """x and y, or a value for each of the model's features."""
    count, cells = len(dataset.feature_names), _row_cells(text, dataset)
    if is_strip(dataset) and len(cells) > 1:
        return (read_number(text, dataset.words.get(0, ())),)
    if is_strip(dataset) or len(cells) == count > 2:
        return _values(cells, dataset)
    if count > 2 and len(cells) != 2:
        raise UserError(tr("Give x and y, or a value for each of the {count:,} features.", count=count))
    found = _read_line(text, dataset.bands)
    if len(found) != 1 or found[0].name:
        raise UserError(tr("Give two numbers, such as 3, 4.5."))
    return found[0].at


def read_points(text: str, dataset: Dataset) -> TypedPoints:
    """Parse typed points. A line holds x, y and perhaps a class, or several points in brackets."""
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    if not lines:
        raise UserError(tr("There are no points in that text."))
    if len(lines) > MAX_POINTS + 1:
        raise UserError(
            tr("That would be {n:,} points; the limit is {limit:,}.", n=len(lines), limit=MAX_POINTS)
        )
    heading = _heading(lines[0][1], dataset) if len(lines) > 1 else []
    width = 2 if is_strip(dataset) else 3
    points: list[TypedPoint] = []
    for number, line in lines[bool(heading) :]:
        if number % 500 == 0:
            checkpoint()
        try:
            own = "\t".join(line.split("\t")[:width]) if len(heading) > width else line
            points += _read_row(own, dataset) or _read_line(own, dataset.bands)
        except UserError as error:
            if len(lines) == 1:
                raise
            raise UserError(tr("Line {line}: {problem}", line=number, problem=as_sentence(error))) from None
    if len({bool(point.name) for point in points}) > 1:
        raise UserError(tr("Some of these points have a class and some have none. Give one to each."))
    if len({len(point.at) for point in points}) > 1:
        raise UserError(tr("Some of these points have every feature and some only x and y."))
    return TypedPoints(points, bool(heading))


def _heading(line: str, dataset: Dataset) -> list[str]:
    """The column names, if the line is a header. They must agree with the order x, y, class."""
    line = line[:LONGEST_LINE].translate(_PUNCTUATION)
    names = [plain_name(unguarded(cell)) for cell in _cells(line)]
    if len(names) < 2 or _BRACKETED.search(line) or any(re.match(r"[-+.]*\d", name) for name in names[:2]):
        return []
    if is_strip(dataset):
        return names if names[0] == plain_name(dataset.x_name) else []
    if len(names) > 3 and names[:-1] == [plain_name(name) for name in dataset.feature_names]:
        return names[:3]  # whole rows, so no column is cut off
    axes, own = (names[0], names[1]), (plain_name(dataset.x_name), plain_name(dataset.y_name))
    labels = (*_LABEL_NAMES, plain_name(dataset.label_name), plain_name(tr("class")))
    known, labelled = (own, *_AXIS_NAMES), len(names) > 2 and names[2] in labels
    if len(names) > 3:  # as copied from the Points table
        in_order = axes == own and labelled and names[3] == plain_name(tr("predicted"))
    else:
        in_order = axes in known or (axes[::-1] not in known and labelled)
    if dataset.bands and not in_order and axes[::-1] != own:
        return []  # a line of words
    if not in_order:
        raise UserError(
            tr("These columns may not be x, y and class. File ▸ Paste a table lets you choose among them.")
        )
    return names


def _row_cells(line: str, dataset: Dataset) -> list[str]:
    if len(line) > LONGEST_LINE:
        raise UserError(tr("A line can hold {limit:,} characters at most.", limit=LONGEST_LINE))
    if "\t" not in line:
        line = _BRACKETED.sub(r"\1,", line.translate(_PUNCTUATION), count=1).replace(",,", ",")
    return _cells(line, len(dataset.feature_names))


def _values(cells: list[str], dataset: Dataset) -> tuple[float, ...]:
    return tuple(read_number(cell, dataset.words.get(j, ())) for j, cell in enumerate(cells))


def _read_row(line: str, dataset: Dataset) -> list[TypedPoint]:
    """A point with all the model's features, unless the model has two or the line has only x and y."""
    count, cells = len(dataset.feature_names), _row_cells(line, dataset)
    if is_strip(dataset):
        if len(cells) > 2 or _DECIMAL_COMMA.fullmatch(line.strip()):
            raise UserError(tr("Here a point is one value and perhaps a class, such as 4.5, A."))
    elif count < 3 or len(_BRACKETED.findall(line)) > 1 or _is_on_plane(cells, dataset):
        return []
    elif len(cells) != count + 1:
        raise UserError(tr("Give x and y, or all {count:,} features, and then a class.", count=count))
    return [TypedPoint(_values(cells[:count], dataset), _unquoted("".join(cells[count:])))]


def _is_on_plane(cells: list[str], dataset: Dataset) -> bool:
    """A third number is a class only if there is such a class already."""
    if len(cells) != 3:
        return len(cells) < 3
    return dataset.class_id_named(cells[2]) is not None or not _NUMBER.fullmatch(cells[2])


def _read_line(line: str, bands: Words) -> list[TypedPoint]:
    if "\t" in line or bands:
        return [_point(_cells(line if "\t" in line else line.replace("，", ",")), bands)]
    line = line.translate(_PUNCTUATION).strip().rstrip("。")
    before, *rest = _BRACKETED.split(line)
    if not rest or re.match(r"[-+−－.\d][^:]*$", before):
        return [_point(_cells(line))]
    shared = before.strip()
    if shared and not shared.endswith(":"):
        raise UserError(tr("“{text}” is not a point. Write x, y, class.", text=shortened(line)))
    points = []
    for inside, after in zip(rest[::2], rest[1::2], strict=True):
        if after.rstrip(" ,;") == "T":
            raise UserError(tr("Leave out the T of a transpose, or put a space before a class named T."))
        names = [name for name in (shared[:-1].strip(), after.strip(" ,;:")) if name]
        if any(re.search(r"[()\[\],;:]", name) for name in names):
            raise UserError(tr("“{text}” is not a point. Write x, y, class.", text=shortened(line)))
        points.append(_point([*_cells(inside), *names]))
    return points


def _cells(line: str, values: int = 2) -> list[str]:
    if "\t" not in line:
        line = line.strip(" ,;")
    for separator in "\t;":
        if separator in line:
            return [cell.strip() for cell in line.rstrip().split(separator)]
    cells = [cell.strip() for cell in line.split(",")]
    if len(cells) == 1:
        return line.split(maxsplit=values)
    if len(cells) == values == 2 and len(last := cells[1].split(maxsplit=1)) == 2:
        # In “1,5 2” the comma may be a decimal mark.
        if last[1][0].isdigit() and _DECIMAL_COMMA.fullmatch(line.split()[0].translate(_DIGITS)):
            raise UserError(tr("“{text}” can be read in two ways. Write x, y, class.", text=shortened(line)))
        return [cells[0], *last]
    return cells


def _point(cells: list[str], bands: Words | None = None) -> TypedPoint:
    if not 2 <= len(cells) <= 3:
        raise UserError(tr("A point is two numbers and perhaps a class, such as 3, 4.5, A."))
    x, y = (read_number(cells[axis], (bands or {}).get(axis, ())) for axis in (0, 1))
    at, name = (x, y), cells[2] if len(cells) == 3 else ""
    if len(words := name.split()) > 1 and _NUMBER.fullmatch(words[0].translate(_DIGITS)):
        raise UserError(tr("A point is two numbers and perhaps a class, such as 3, 4.5, A."))
    return TypedPoint(at, _unquoted(name))


def _unquoted(name: str) -> str:
    quoted = len(name) > 2 and name[0] == name[-1] == '"'
    return unguarded(name[1:-1].replace('""', '"') if quoted else name)
