"""LIBSVM text: a label, then index:value pairs. An omitted feature is 0; indices start at 0 or 1."""

import json
import re
from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from math import nan

import numpy as np

from algorithms.control import checkpoint
from playground.core.errors import UserError
from playground.core.messages import tr, trn
from playground.core.projection import MAX_FEATURES
from playground.tables.cells import guarded, is_missing_number, is_plain_number, plain_number
from playground.tables.limits import check_features, check_size
from playground.tables.numbers import size_problem
from playground.tables.phrases import line_list, quoted
from playground.tables.table import Column, RawTable

_ROW = re.compile(r"([^\s;]+ )?(qid:\d+ )?\d+:[^\s:;]+( \d+:[^\s:]*)*")
_PAIR = re.compile(r"(^|\s)\d+[:=][-+.\d][^\s:]*(\s|$)")
_CLASS_NAME = re.compile(r'#\s*class (".*")\s*$')  # as earlier versions exported the names
_SAMPLE_LINES = 50


def is_libsvm(lines: Sequence[str]) -> bool:
    """Whether the lines look like LIBSVM. A bare label (a point at the origin) is no evidence either way."""
    top = (text for _, text in islice(_statements(lines), _SAMPLE_LINES))
    starts = [" ".join(text.split(None, 6)[:6]) for text in top if not is_plain_number(text)]
    rows = sum(bool(_ROW.fullmatch(text)) and text.split()[0].count(",") < 2 for text in starts)
    return rows > 0 and 2 * rows >= len(starts)


def read_libsvm(lines: Sequence[str]) -> RawTable:
    check_size(sum(1 for _ in _statements(lines)), 1)
    labels, numbers, titles, class_names = [], list[int](), [], {}
    counts, indices, values = [], array("q"), array("d")
    highest = 0
    for line, text in _statements(lines):
        if len(numbers) % 256 == 0:
            checkpoint()
        label, *pairs = text.split()
        if not is_plain_number(label) and not _PAIR.search(text):
            titles.append(line)
            continue
        features = _features(line, label, pairs)
        if named := _CLASS_NAME.search(lines[line - 1]):
            with suppress(json.JSONDecodeError):  # then it is an ordinary comment
                class_names[label] = guarded(json.loads(named[1]))
        labels.append(label)
        numbers.append(line)
        counts.append(len(features))
        indices.extend(features)
        values.extend(features.values())
        highest = max(highest, max(features, default=0))
        check_size(len(numbers), highest)

    if not numbers:
        raise UserError(
            tr(
                "Line {line} should be a label and then index:value pairs, such as “+1 1:0.5 2:3”.",
                line=titles[0],
            )
        )
    first = min(min(indices, default=1), 1)
    check_features(highest + 1 - first)
    dense = np.zeros((highest + 1, len(numbers)))
    dense[np.asarray(indices), np.repeat(np.arange(len(numbers)), counts)] = values
    dense[~np.isfinite(dense)] = nan
    names = [f"feature {index}" for index in range(first, highest + 1)]
    columns = [
        Column(None, column, size_problem(name, column, numbers))
        for name, column in zip(names, dense[first:], strict=True)
    ]
    # The label goes last, so that column 3 is feature 3.
    columns.append(Column([class_names.get(label, label) for label in labels]))
    left_out = trn(
        "Left out line {lines} as not data.",
        "Left out lines {lines} as not data.",
        len(titles),
        lines=line_list(titles),
    )
    notes = (left_out,) if titles else ()
    return RawTable((*names, "label"), tuple(columns), numbers, False, notes, declared_label=len(names))


def _statements(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    for line, text in enumerate(lines, 1):
        if text := text.partition("#")[0].strip():
            yield line, text.replace(": ", ":").replace(" :", ":")


def _features(line: int, label: str, pairs: Sequence[str]) -> dict[int, float]:
    if ":" in label:
        raise UserError(
            tr(
                "Line {line} starts with {text}; each LIBSVM line must start with a label.",
                line=line,
                text=quoted(label),
            )
        )
    if "," in label:
        raise UserError(
            tr(
                "Line {line} has several labels, {text}; give each point just one.",
                line=line,
                text=quoted(label),
            )
        )
    features = {}
    for pair in pairs:
        digits, _, value = pair.partition(":")
        if digits == "qid":
            continue
        number = nan if value and is_missing_number(value) else plain_number(value)
        if not digits.isdecimal() or number is None or "," in value:
            raise UserError(
                tr(
                    "Line {line} has {text}; write each feature as index:value, such as 2:0.5.",
                    line=line,
                    text=quoted(pair),
                )
            )
        if len(digits) > 9 or int(digits) > MAX_FEATURES:
            raise UserError(
                tr(
                    "Line {line} has the feature index {index}; the limit is {limit:,} features.",
                    line=line,
                    index=quoted(digits),
                    limit=MAX_FEATURES,
                )
            )
        if int(digits) in features:
            raise UserError(
                tr("Line {line} gives feature {index} twice; remove one.", line=line, index=digits)
            )
        features[int(digits)] = number
    return features
