"""Counting votes: the winner, ties, and the confidence that a share of the vote gives."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Floats, Ints
from playground.core.fit import Fit
from playground.core.messages import tr
from playground.core.text import Span, Styled, number, spans
from playground.explain.highlights import class_span

MOST_LISTED = 4  # classes, where a tally is shown as a variable


@dataclass(frozen=True, eq=False)
class Tally:
    """The votes for each class. Of classes with equally many, the first wins, as it does in the models."""

    class_ids: Ints
    votes: Floats | Ints

    @classmethod
    def of(cls, class_ids: Ints, choices: Ints, weights: Floats | None = None) -> "Tally":
        """`choices` holds each voter's index into `class_ids`."""
        return cls(class_ids, np.bincount(choices, weights, len(class_ids)))

    @property
    def ranking(self) -> Ints:
        """Indices into `class_ids`, the winner's first."""
        return np.argsort(np.negative(self.votes), kind="stable")

    @property
    def winner(self) -> int:
        return int(self.votes.argmax())

    @property
    def leaders(self) -> int:
        """How many classes have the most votes."""
        return int((self.votes == self.votes.max()).sum())

    def winner_name(self, fit: Fit) -> Styled:
        return class_span(fit, self.class_ids[self.winner])

    def verdict(self, name: Styled, template: str, **values: Span | int) -> tuple[Span, ...]:
        """The template filled in with the winner's `name`, unless there is a tie to report."""
        if self.leaders > 1:
            template = tr("The vote is tied, and the first of the leaders, {name}, takes it.")
        return spans(template, name=name, **values)

    def as_variable(self, fit: Fit) -> str:
        """Such as “{A: 3, B: 2}”, for the leading classes."""
        entries = [
            f"{class_span(fit, self.class_ids[index], 8).text}: {number(self.votes[index])}"
            for index in sorted(self.ranking[:MOST_LISTED])
            if self.votes[index]
        ]
        return "{" + ", ".join(entries + ["…"] * int(np.count_nonzero(self.votes) > len(entries))) + "}"


def confidence_of(share: NDArray[Any], n_classes: int) -> NDArray[Any]:
    """The winner's share of the vote, rescaled so that an even split is 0 and a unanimous vote is 1."""
    even = 1 / max(n_classes, 2)
    return (share.astype(np.float32) - even) / (1 - even)
