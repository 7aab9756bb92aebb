"""The view that shows a model's worked solution."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from playground.core.adapter import ModelAdapter
from playground.core.content import Change, ViewContent
from playground.core.errors import UserError, as_sentence
from playground.core.fit import Fit
from playground.core.geometry import Point
from playground.core.marks import Mark, Points
from playground.core.messages import tr
from playground.core.params import Choice
from playground.core.text import Advice, Block, Styled
from playground.core.view import View, ViewContext
from playground.explain.beat import BY_HAND
from playground.explain.worked.example import require_few_points
from playground.explain.worked.paper import Paper, part_label, strong, within
from playground.explain.worked.problems import Practice

PADDING = 16.0  # of the panel, on both sides together


WORKED = "worked"  # the view's name
INSTEAD = {"steps": tr("Watch it step by step"), BY_HAND: tr("Build your own")}  # for many points
PaperWriter = Callable[[Fit[Any], Point | None, tuple[int, int] | None], Paper]  # (fit, probe, pair)


@dataclass(frozen=True, kw_only=True)
class WorkedView(View):
    """A model that has this view also has printed solutions and practice problems."""

    paper: PaperWriter
    practice: Practice

    @classmethod
    def of(
        cls, paper: PaperWriter, practice: Practice, method: Choice | None = None, any_features: bool = False
    ) -> "WorkedView":
        """`method` chooses among the paper's parts, where there are two ways to the answer."""
        return cls(
            WORKED,
            tr("How is it worked by hand?"),
            tr("The whole calculation for a few points, as an exam would want it."),
            partial(_contents, paper, method),
            follows_probe=True,
            group="by_hand",
            any_features=any_features,
            paper=paper,
            practice=practice,
        )


def worked_view(adapter: ModelAdapter) -> WorkedView | None:
    return next((view for view in adapter.views if isinstance(view, WorkedView)), None)


def worked_paper(fit: Fit, probe: Point | None = None, pair: tuple[int, int] | None = None) -> Paper:
    if (view := worked_view(ModelAdapter.of(fit))) is None:
        raise UserError(tr("There are worked solutions for the built-in models only."))
    if fit.dataset.fitted and not view.any_features:
        raise UserError(
            tr("This model is worked by hand only when it is fitted on the plane’s two features.")
        )
    return view.paper(fit, probe, pair)


def _contents(write: PaperWriter, choice: Choice | None, context: ViewContext) -> Iterator[ViewContent]:
    try:
        require_few_points(len(context.fit.rows))
    except UserError as error:
        advice = tr("Clear the plane and place a few, or open a solved example.")
        offered = {view.name for view in ModelAdapter.of(context.fit).views_for(context.fit.dataset)}
        actions = [(text, Change(view=name)) for name, text in INSTEAD.items() if name in offered]
        yield ViewContent(text=[(as_sentence(error),), (Advice(advice),)], actions=actions)
        return
    probe = context.probe if context.selected is None else context.spot
    paper, method = write(context.fit, probe, context.pair), context.setting(choice) if choice else ""
    parts = [part for part in paper.parts if part.method in ("", method)]
    text: list[Block] = [paper.answer, *paper.setting, paper.points]
    for index, part in enumerate(parts):
        text += [(Styled(" "),), (strong(f"{part_label(index)} {part.heading}"),), *part.working]
    plane: list[Mark] = [mark for part in parts for mark in part.plane or ()]
    if paper.probe and not probe:
        at = np.array([paper.probe])
        plane += [Points(at, "paper", 16, "diamond"), Points(at, "own", 11, "diamond", legend=tr("probe"))]
    yield ViewContent(
        [part.diagram for part in parts if part.diagram],
        list(within(text, context.size[0] - PADDING, ViewContent.type_size)),
        plane=plane,
        controls=[(choice, method)] if choice and any(part.method for part in parts) else [],
    )
