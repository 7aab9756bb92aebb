"""The one-versus-one vote at a place on the plane."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Ints
from playground.core.fit import Fit
from playground.core.geometry import Box, Point, View
from playground.core.marks import Boxes, Label, Mark
from playground.core.sheet import Axis, Chart
from playground.core.text import Block, Span, Styled, shortened
from playground.families.svm.pairs import Pair

MOST_BARS = 8
LETTERS_PER_NAME = 7  # of room in the line, on average, with its count


@dataclass(frozen=True, eq=False)
class Vote:
    fit: Fit
    scores: dict[tuple[int, int], float]  # each pair's f, positive for its second class
    tally: Ints  # (classes,) contests won
    winner: int

    @classmethod
    def at(cls, fit: Fit, probe: Point) -> "Vote":
        values = fit.model.decision_function(fit.to_model(probe))[0].tolist()
        scores = dict(zip(fit.model.machines_, values, strict=True))
        tally = np.bincount([j if f > 0 else i for (i, j), f in scores.items()], minlength=len(fit.slots))
        winner = int(tally.argmax())
        if np.count_nonzero(tally == tally[winner]) > 1:
            winner = fit.slots.tolist().index(fit.predict(np.array([probe]))[0])
        return cls(fit, scores, tally, winner)

    @property
    def ranking(self) -> list[int]:
        return sorted(range(len(self.tally)), key=lambda index: (index != self.winner, -self.tally[index]))

    @property
    def tied(self) -> bool:
        return bool(np.count_nonzero(self.tally == self.tally.max()) > 1)

    @property
    def closest_contest(self) -> Pair:
        """The winner's narrowest win."""
        won = (pair for pair, f in self.scores.items() if self.winner == (pair[1] if f > 0 else pair[0]))
        return Pair(self.fit, *min(won, key=lambda pair: abs(self.scores[pair])))

    def line(self, most: int) -> Block:
        """The leading classes with their votes, in about the room of `most` short names."""
        spans: list[Span] = ["Tie, settled by summed f: " if self.tied else "Votes of the pairs: "]
        room = LETTERS_PER_NAME * (most - self.tied)
        for place, index in enumerate(self.ranking):
            entry = f"{shortened(self.fit.class_name(index), 8)} {self.tally[index]}"
            room -= len(entry) + 3
            if room < 0 and place:
                return (*spans, " …")
            spans += [", "] * bool(place) + [Styled(entry, int(self.fit.slots[index]), bold=not place)]
        return tuple(spans)

    def chart(self) -> Chart:
        shown = sorted(self.ranking[:MOST_BARS])
        marks: list[Mark] = []
        for place, index in enumerate(shown):
            votes, won = int(self.tally[index]), index == self.winner
            bar = np.array([[place - 0.3, place + 0.3, 0, votes]])
            marks += [
                Boxes(bar, int(self.fit.slots[index]), 1.0 if won else 0.5),
                Label((place, votes), str(votes), anchor=(0.5, 0), offset=(0, 1), bold=won),
            ]
        names = {float(place): shortened(self.fit.class_name(index), 8) for place, index in enumerate(shown)}
        return Chart(
            marks,
            View(Box(-0.6, len(shown) - 0.4, 0, 1.35 * self.tally.max()), None),
            Axis(ticks=names),
            Axis("votes", integer=True),
            title="One versus one",
            note=f"{len(self.scores)} pairs" + f", top {MOST_BARS} classes" * (len(self.tally) > MOST_BARS),
            weight=0.6,
        )
