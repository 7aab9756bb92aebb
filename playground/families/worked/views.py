"""The worked solution of each model, and the view that shows it."""

from collections.abc import Callable, Iterator

import numpy as np

from playground.core.errors import UserError, as_sentence
from playground.core.fit import Fit
from playground.core.geometry import Point
from playground.core.inspector import Inquiry, Inspector
from playground.core.marks import Mark, Points
from playground.core.messages import tr
from playground.core.params import Choice
from playground.core.sheet import Sheet
from playground.core.text import Advice, Block, Styled
from playground.families.worked.example import require_few_points
from playground.families.worked.forest import forest_paper
from playground.families.worked.kd_tree import KD_TREE
from playground.families.worked.knn import ALL_DISTANCES, knn_paper
from playground.families.worked.paper import Paper, part_label, strong, within
from playground.families.worked.svm import svm_paper
from playground.families.worked.tree import tree_paper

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
    if fit.family.name not in WRITERS:
        raise UserError(tr("There are worked solutions for the SVM, the tree, the forest and KNN only."))
    return WRITERS[fit.family.name](fit, probe, pair)


def _sheets(inquiry: Inquiry) -> Iterator[Sheet]:
    try:
        require_few_points(len(inquiry.fit.rows))
    except UserError as error:
        advice = tr("Clear the plane and place a few, or choose New problem in the Lessons menu.")
        yield Sheet(text=[(as_sentence(error),), (Advice(advice),)])
        return
    probe = inquiry.probe if inquiry.selected is None else inquiry.spot
    paper, method = worked_paper(inquiry.fit, probe, inquiry.pair), inquiry.setting(METHOD)
    parts = [part for part in paper.parts if part.method in ("", method)]
    printing = Advice(tr("To print this as a PDF, choose Export the view in the File menu."))
    text: list[Block] = [paper.answer, (printing,), *paper.setting, paper.points]
    for index, part in enumerate(parts):
        text += [(Styled(" "),), (strong(f"{part_label(index)} {part.heading}"),), *part.working]
    plane: list[Mark] = [mark for part in parts for mark in part.plane or ()]
    if paper.probe and not probe:
        at = np.array([paper.probe])
        plane += [Points(at, "paper", 16, "diamond"), Points(at, "own", 11, "diamond", legend=tr("probe"))]
    yield Sheet(
        [part.diagram for part in parts if part.diagram],
        list(within(text, inquiry.size[0] - PADDING, Sheet.type_size)),
        plane=plane,
        controls=[(METHOD, method)] if any(part.method for part in parts) else [],
    )


WORKED = Inspector(
    "worked",
    tr("How is it worked by hand?"),
    tr("The whole calculation for a few points, as an exam would want it."),
    _sheets,
    follows_probe=True,
)
WORKED_VIEWS: dict[str, tuple[Inspector, ...]] = dict.fromkeys(WRITERS, (WORKED,))
