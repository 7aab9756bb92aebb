"""The one-versus-one vote at a place on the plane."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Ints
from algorithms.svm import SVM
from playground.core.fit import Fit
from playground.core.geometry import Point
from playground.core.messages import tr
from playground.core.text import Block, Span, spans
from playground.explain.highlights import class_span, listed
from playground.models.svm.pairs import Pair

MOST_LISTED = 6


@dataclass(frozen=True, eq=False)
class Vote:
    fit: Fit[SVM]
    scores: dict[tuple[int, int], float]  # each pair's f, positive for its second class
    tally: Ints  # (classes,) contests won
    winner: int

    @classmethod
    def at(cls, fit: Fit[SVM], probe: Point) -> "Vote":
        values = fit.model.decision_function(fit.to_model(probe))[0].tolist()
        scores = dict(zip(fit.model.machines_, values, strict=True))
        tally = np.bincount([j if f > 0 else i for (i, j), f in scores.items()], minlength=len(fit.class_ids))
        winner = int(tally.argmax())
        if np.count_nonzero(tally == tally[winner]) > 1:
            winner = fit.class_ids.tolist().index(fit.predict(np.array([probe]))[0])
        return cls(fit, scores, tally, winner)

    @property
    def ranking(self) -> list[int]:
        return sorted(range(len(self.tally)), key=lambda index: (index != self.winner, -self.tally[index]))

    @property
    def tied(self) -> bool:
        return bool(np.count_nonzero(self.tally == self.tally.max()) > 1)

    @property
    def closest_contest(self) -> Pair:
        """Of the pairs that the winner won, the one with the smallest |f|."""
        won = (pair for pair, f in self.scores.items() if self.winner == (pair[1] if f > 0 else pair[0]))
        return Pair.of(self.fit, *min(won, key=lambda pair: abs(self.scores[pair])))

    @property
    def line(self) -> Block:
        """The leading classes with their votes."""
        entries: list[tuple[Span, ...]] = [
            (class_span(self.fit, self.fit.class_ids[index]), f" {self.tally[index]}")
            for index in self.ranking[:MOST_LISTED]
        ]
        votes = listed(entries + [("…",)] * (len(self.tally) > MOST_LISTED))
        if self.tied:
            return spans(
                tr("Each pair of classes votes, and summed f settles the tie: {votes}."), votes=votes
            )
        return spans(tr("Each pair of classes votes: {votes}."), votes=votes)
