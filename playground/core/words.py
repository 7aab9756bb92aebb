"""Features that are words. Each word is stored as its code, 0, 1, 2, …, and is a band on an axis."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.scaling import Scaler
from playground.core.errors import UserError
from playground.core.messages import tr
from playground.core.text import shortened

MAX_WORDS = 32

Words = Mapping[int, tuple[str, ...]]  # for each feature of words, the word of each code


def snapped(values: Floats, words: Words) -> Floats:
    """Rows (..., d), with each place among bands moved to the middle of the nearest."""
    values = np.array(values, dtype=np.float64) if words else values
    for feature, own in words.items():
        values[..., feature] = np.ceil(values[..., feature] - 0.5).clip(0, len(own) - 1) + 0.0
    return values


def word_at(place: float, words: Sequence[str]) -> str:
    return words[min(max(math.ceil(place - 0.5), 0), len(words) - 1)]


def code_of(text: str, words: Sequence[str]) -> float:
    """Of a word as it was typed. Its capitals matter only where they tell two words apart."""
    text = text.strip()
    found = [text] if text in words else [word for word in words if word.casefold() == text.casefold()]
    if len(found) != 1:
        known = ", ".join(map(shortened, words))
        raise UserError(
            tr("“{text}” is not one of this feature’s words: {known}.", text=shortened(text), known=known)
        )
    return float(words.index(found[0]))


def with_commonest(row: Floats, values: Floats, words: Words) -> Floats:
    """A row of averages, given the commonest word of `values` in place of an average of codes."""
    for feature in words:
        codes = values[:, feature]
        row[feature] = np.bincount(codes[codes >= 0].astype(np.intp), minlength=1).argmax()
    return row


@dataclass(frozen=True, eq=False)
class WordScaler(Scaler):
    """Makes a model's columns from features, and scales only those that are numbers."""

    words: Words
    source: Ints  # (columns,) the feature that each comes from
    code: Ints  # (columns,) the word that a 0/1 column stands for; −1 for any other column

    @classmethod
    def around(cls, scaler: Scaler, words: Words, one_hot: bool) -> "WordScaler":
        """With `one_hot` each word gets a 0/1 column. Without, a feature of words stays a column of codes."""
        features = range(len(scaler.mean))
        codes = [range(len(words[j])) if one_hot and j in words else range(-1, 0) for j in features]
        source = np.repeat(features, [len(own) for own in codes])
        is_word = np.isin(source, list(words))
        mean, scale = (
            np.where(is_word, 0.0, scaler.mean[source]),
            np.where(is_word, 1.0, scaler.scale[source]),
        )
        return cls(mean, scale, words, source, np.concatenate(codes))

    def columns(self, values: Floats) -> Floats:
        """From (..., features) to (..., columns), unscaled."""
        taken = snapped(values, self.words)[..., self.source]
        return np.where(self.code < 0, taken, taken == self.code)

    def transform(self, X: Floats) -> Floats:
        return super().transform(self.columns(X))

    def names(self, features: Sequence[str]) -> tuple[str, ...]:
        return tuple(
            features[j] if code < 0 else f"{features[j]} = {self.words[j][code]}"
            for j, code in zip(self.source.tolist(), self.code.tolist(), strict=True)
        )
