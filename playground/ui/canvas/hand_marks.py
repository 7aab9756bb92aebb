"""What the user's hand puts on the plane: the selection, the held points, the probe, grips and the brush."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.core.content import ViewContent
from playground.core.dataset import Dataset
from playground.core.geometry import Point
from playground.core.marks import Lines, Mark, Points
from playground.engine.points import point_marks, point_size, probe_marks
from playground.engine.viewport import Viewport
from playground.ui.canvas.tools import TOOLS
from playground.ui.store import Store


def grip_marks(places: Sequence[Point], size: float = 13) -> list[Mark]:
    grip = Points(np.array(places), "paper", size, "circle")
    return [grip, replace(grip, ink="own", hollow=True, width=2.5)]


@dataclass(frozen=True)
class Hand:
    dataset: Dataset | None  # only where some of its points are held or selected
    held: tuple[int, ...]
    selection: frozenset[int]
    lasso: tuple[Point, ...]
    probe: Point | None
    grips: tuple[Point, ...]
    brush: tuple[Point, int] | None
    aim: Point | None
    answers: tuple[Mark, ...]
    holds_mistake: bool

    @classmethod
    def of(cls, store: Store, content: ViewContent | None) -> "Hand":
        session, document = store.session, store.document
        return cls(
            document.dataset if session.held or document.selection else None,
            session.held,
            document.selection,
            session.lasso,
            document.probe,
            tuple(handle.at for handle in content.handles) if content else (),
            (session.cursor, session.radius) if TOOLS[session.tool].has_radius and session.cursor else None,
            session.cursor if session.aiming else None,
            session.answer_marks,
            _holds_mistake(store),
        )

    def marks(self, viewport: Viewport) -> list[Mark]:
        marks = [*self.answers, *probe_marks(self.probe)]
        if self.grips:
            marks += grip_marks(self.grips)
        if (dataset := self.dataset) is not None:
            size = point_size(len(dataset), viewport)
            if len(rows := dataset.rows_of(self.selection)):
                halo = Points(dataset.points[rows], "own", 2.6 * size, "circle", opacity=0.22)
                marks += [halo, replace(halo, hollow=True, width=size / 6, opacity=1.0)]
            if len(self.held) == 1:  # as below, without the search for stacks
                row = self.held[0]
                class_id, is_test = int(dataset.labels[row]), bool(dataset.is_test[row])
                width = point_size(1, viewport) / 6
                marks.append(Points(dataset.points[[row]], class_id, 1.4 * size, hollow=is_test, width=width))
                if self.holds_mistake:  # the enlarged point would hide the model's own cross
                    marks.append(Points(dataset.points[[row]], "danger", 1.8 * size, "cross", width=1.5))
            elif self.held:
                held = dataset.keeping(np.isin(np.arange(len(dataset)), self.held))
                marks += [replace(mark, size=1.4 * size) for mark in point_marks(held, viewport)]
        if self.lasso:
            marks.append(Lines([np.array([*self.lasso, self.lasso[0]])], "own", 1.4, dashed=True))
        if self.brush:
            marks.append(
                Points(np.array([self.brush[0]]), "text", 2 * self.brush[1], "circle", True, 1.2, 0.7)
            )
        if self.aim:
            marks.append(Points(np.array([self.aim]), "own", 22, "plus", width=2.0))
        return marks


def _holds_mistake(store: Store) -> bool:
    held, document, fit = store.session.held, store.document, store.result and store.result.outcome.fit
    if len(held) != 1 or len(document.panes) > 1 or "mistakes" not in document.layers or not fit:
        return False
    if store.session.model_is_covered or len(fit.dataset) != len(document.dataset):
        return False
    return bool(fit.predictions[held[0]] != fit.dataset.labels[held[0]])
