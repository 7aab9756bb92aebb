"""The worked solution of each model, and the view that shows it."""

from collections.abc import Callable, Iterator

import numpy as np

from playground.core.content import ViewContent
from playground.core.errors import UserError, as_sentence
from playground.core.fit import Fit
from playground.core.geometry import Point
from playground.core.marks import Mark, Points
from playground.core.messages import tr
from playground.core.params import Choice
from playground.core.text import Advice, Block, Styled
from playground.core.view import View, ViewContext
from playground.explain.worked.example import require_few_points
from playground.explain.worked.paper import Paper, part_label, strong, within
from playground.models.forest.worked import forest_paper
from playground.models.knn.worked import ALL_DISTANCES, knn_paper
from playground.models.knn.worked_kd_tree import KD_TREE
from playground.models.svm.worked import svm_paper
from playground.models.tree.worked import tree_paper

WRITERS: dict[str, Callable[[Fit, Point | None, tuple[int, int] | None], Paper]] = {
    "svm": svm_paper,
    "tree": tree_paper,
    "forest": forest_paper,
    "knn": knn_paper,
}
METHOD = Choice(
    "method", tr("Method"), tr("Measure every point, or build a KD-tree and search it."), ALL_DISTANCES,
    options={ALL_DISTANCES: tr("Every distance"), KD_TREE: tr("KD-tree")},
)  # fmt: skip
PADDING = 16.0  # of a sheet, on both sides together


def worked_paper(fit: Fit, probe: Point | None = None, pair: tuple[int, int] | None = None) -> Paper:
    if fit.adapter.name not in WRITERS:
        raise UserError(tr("There are worked solutions for the SVM, the tree, the forest and KNN only."))
    return WRITERS[fit.adapter.name](fit, probe, pair)


def _contents(context: ViewContext) -> Iterator[ViewContent]:
    try:
        require_few_points(len(context.fit.rows))
    except UserError as error:
        advice = tr("Clear the plane and place a few, or choose New problem in the Lessons menu.")
        yield ViewContent(text=[(as_sentence(error),), (Advice(advice),)])
        return
    probe = context.probe if context.selected is None else context.spot
    paper, method = worked_paper(context.fit, probe, context.pair), context.setting(METHOD)
    parts = [part for part in paper.parts if part.method in ("", method)]
    printing = Advice(tr("To print this as a PDF, choose Export the view in the File menu."))
    text: list[Block] = [paper.answer, (printing,), *paper.setting, paper.points]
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
        controls=[(METHOD, method)] if any(part.method for part in parts) else [],
    )


WORKED = View(
    "worked",
    tr("How is it worked by hand?"),
    tr("The whole calculation for a few points, as an exam would want it."),
    _contents,
    follows_probe=True,
)
WORKED_VIEWS: dict[str, tuple[View, ...]] = dict.fromkeys(WRITERS, (WORKED,))
