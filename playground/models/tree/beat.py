"""Beat the greedy tree: the user's own tree, with each cut and its scores beside the algorithm's."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.arrays import Bools
from algorithms.trees import DecisionTree, Tree
from playground.core.content import Change, ViewContent
from playground.core.evaluation import is_unequal, point_kinds
from playground.core.fit import Fit
from playground.core.geometry import Point
from playground.core.marks import Lines, Points
from playground.core.messages import tr, trn
from playground.core.text import Advice, Block, Span, Styled, Table, percent, spans
from playground.core.view import ViewContext
from playground.models.tree.board import Board, box_under, hint
from playground.models.tree.building import THRESHOLD, Builder
from playground.models.tree.built import BuiltTree, decoded, folded
from playground.models.tree.cards import Faces
from playground.models.tree.diagram import WHOLE, about_leaf, drawing_of, key_to, lineage
from playground.models.tree.plane import cuts_of, lit, node_edges, tree_marks
from playground.models.tree.wording import Wording

TEXT_LINES = 13
FIGURE_WIDTH = 560  # narrower is the panel, where the sentences under the diagram must stay in sight
MOST_LISTED = 8  # cuts
SAME_GAIN = 1e-9
KINDS = {"training": tr("training"), "test": tr("test"), "unseen": tr("unseen")}


def contents(context: ViewContext[DecisionTree]) -> Iterator[ViewContent]:
    fit, chosen = context.fit, context.options.get("node")
    built = BuiltTree.of(fit, decoded(context.options.get("tree")))
    tree, words = built.tree, Wording(fit, built.tree)
    node = built.node_at(tuple(map(int, chosen)) if isinstance(chosen, tuple) else ())
    builder = Builder(context, built, node)
    region, wrong = lit(node_edges(fit, tree)[node]), fit.points[_wrong(fit, tree)]
    plane = [
        *tree_marks(fit, tree, context.box),
        region
        if tree.feature[node] < 0
        else replace(region, outline=None),  # its walls would pass for the cut
        Lines(cuts_of(fit, tree, [node], context.box), "own", 3.0),
        Points(wrong if len(tree.feature) > 1 else wrong[:0], "danger", 15, "cross", legend=tr("mistakes")),
    ]
    charts, text, details = [], [], []
    if not context.plane_only:
        route = lineage(tree, node)
        faces = Faces(words, np.ones(len(tree.feature)), partial(_card_note, context, built, words))
        board = Board.above(TEXT_LINES, context)
        drawing = drawing_of(faces, board, 0, route, WHOLE if board.width > FIGURE_WIDTH else WHOLE // 2)

        def pressed(at: Point) -> Change | None:
            under = box_under(drawing.edges, at)
            return None if under is None else builder.choose(drawing.nodes[under])

        charts = [drawing.board.chart(drawing.marks(faces, route), pressed)]
        greedy = _greedy(context, int(tree.depth.max()))
        text = [_about_node(context, built, words, node), _scores(fit, tree, greedy)]
        text += _verdict(context, built, words, greedy)
        about_cards = tr("A card's last line is its cut's gain, out of the greedy choice's gain there.")
        details = [*_gains(context, built, words), *key_to(words, drawing, about_cards)]
    yield ViewContent(
        charts,
        text,
        details=details,
        text_lines=TEXT_LINES,
        plane=plane,
        covers_model=True,
        plane_title=tr("Your tree (the settings and scores are the fitted tree's)"),
        handles=builder.handles,
        controls=builder.controls,
        setters={"feature": builder.with_feature, THRESHOLD.name: builder.with_threshold},
        on_click=(
            tr("Click a region to cut it there. Click a cut to choose it, and drag it."),
            builder.clicked,
        ),
        actions=builder.actions,
    )


def _greedy(context: ViewContext[DecisionTree], depth: int) -> Tree:
    """What the algorithm grows to this depth, unpruned."""
    fit = context.fit
    if not depth:
        return fit.model.tree_.truncated(0)
    return context.remember(
        ("greedy", fit.model_key, depth), lambda: fit.again(max_depth=depth, ccp_alpha=0.0).model.tree_
    )


def _gains_at(context: ViewContext[DecisionTree], built: BuiltTree, node: int) -> tuple[float, float, Tree]:
    """The gain of the user's cut, and that of the greedy choice there, with that choice."""
    above = tuple(built.cuts[built.routes[own]] for own in lineage(built.tree, node)[:-1])
    key, criterion = ("best cut", built.fit.model_key, built.routes[node], above), built.fit.model.criterion
    best = context.remember(key, lambda: built.greedy_split(node))
    return built.tree.gain(node, criterion), best.gain(0, criterion), best


def _figure(gain: float) -> str:
    return f"{gain:.1g}" if SAME_GAIN < gain < 0.001 else f"{gain:.3f}"


def _card_note(context: ViewContext[DecisionTree], built: BuiltTree, words: Wording, node: int) -> str:
    if built.tree.feature[node] < 0:
        return words.impurity(node)
    return " / ".join(map(_figure, _gains_at(context, built, node)[:2]))


def _gains(context: ViewContext[DecisionTree], built: BuiltTree, words: Wording) -> list[Block]:
    rows, splits = [], np.flatnonzero(built.tree.feature >= 0).tolist()
    for node in splits[:MOST_LISTED]:
        gain, most, best = _gains_at(context, built, node)
        theirs = Wording(built.fit, best).test(0, 8) if best.n_leaves > 1 else "–"
        rows.append([words.test(node, 8), _figure(gain), theirs, _figure(most)])
    if (rest := len(splits) - MOST_LISTED) > 0:
        rows.append([trn("{n:,} other", "{n:,} others", rest), "", "", ""])
    return [Table([tr("your cut"), tr("gain"), tr("greedy choice"), tr("gain")], rows)] if rows else []


def _about_node(context: ViewContext[DecisionTree], built: BuiltTree, words: Wording, node: int) -> Block:
    fit, tree, unfolded = built.fit, built.tree, decoded(context.options.get("unfolded"))
    if unfolded and tree.feature[node] < 0:
        return _about_fold(fit, BuiltTree.of(fit, unfolded).tree, tree, done=True)
    if len(tree.feature) == 1:
        return (*about_leaf(words, 0), " ", Advice(tr("Click the plane to make your first cut.")))
    if tree.feature[node] < 0:
        return about_leaf(words, node)
    gain, most, best = _gains_at(context, built, node)
    if best.n_leaves == 1:
        template = tr("**{test}** gains {gain}. The algorithm would not cut here.")
    elif abs(gain - most) < SAME_GAIN:
        template = tr("**{test}** gains {gain}, as much as the greedy choice here.")
    else:
        template = tr("**{test}** gains {gain}; the greedy choice here, {best}, gains {most}.")
    theirs = Wording(fit, best).test(0) if best.n_leaves > 1 else ""
    sentence = spans(template, test=words.test(node), gain=_figure(gain), best=theirs, most=_figure(most))
    after = BuiltTree.of(fit, folded(built.cuts, built.routes[node])).tree
    return (*sentence, " ", *_about_fold(fit, tree, after, done=False))


def _about_fold(fit: Fit[DecisionTree], before: Tree, after: Tree, done: bool) -> tuple[Span, ...]:
    if (kind := point_kinds(fit)[0]) == "training":
        return (hint(tr("Hold out test points to see whether folding a node helps.")),)
    was, now = _score(fit, before, kind), _score(fit, after, kind)
    if was == now:
        template = tr("Folded or not, the {kind} score is {before}.")
    elif done:
        template = tr("Folding this node took the {kind} score from **{before}** to **{after}**.")
    else:
        template = tr("Folding it would take the {kind} score from {before} to {after}.")
    return spans(template, kind=KINDS[kind], before=was, after=now)


def _wrong(fit: Fit[DecisionTree], tree: Tree) -> Bools:
    return np.asarray(fit.class_ids[tree.majority[tree.apply(fit.X)]] != fit.y)


def _score(fit: Fit[DecisionTree], tree: Tree, kind: str) -> str:
    """The accuracy, which is balanced where the classes are unequal."""
    if kind == "unseen" and (unseen := fit.unseen):
        X, truth = fit.lift(unseen.points), unseen.labels
    else:
        rows = np.flatnonzero(fit.dataset.is_test) if kind == "test" else fit.rows
        X, truth = fit.inputs(rows), fit.dataset.labels[rows]
    right = fit.class_ids[tree.majority[tree.apply(X)]] == truth
    groups = [right[truth == label] for label in np.unique(truth)] if is_unequal(fit.y) else [right]
    return percent(float(np.mean([group.mean() for group in groups])))


def _scores(fit: Fit[DecisionTree], yours: Tree, greedy: Tree) -> Table:
    kinds = list(dict.fromkeys(["training", point_kinds(fit)[0]]))
    rivals: list[tuple[Span, Tree]] = [
        (Styled(tr("Your tree"), "own", bold=True), yours),
        (tr("Greedy, as deep"), greedy),
        (tr("Fitted tree"), fit.model.tree_),
    ]
    rows = [
        [name, str(tree.depth.max()), f"{tree.n_leaves:,}", *(_score(fit, tree, kind) for kind in kinds)]
        for name, tree in rivals
    ]
    measure = tr("balanced accuracy") if is_unequal(fit.y) else tr("accuracy")
    return Table([measure, tr("depth"), tr("leaves"), *(KINDS[kind] for kind in kinds)], rows)


def _verdict(
    context: ViewContext[DecisionTree], built: BuiltTree, words: Wording, greedy: Tree
) -> list[Block]:
    tree = built.tree
    if len(tree.feature) == 1:
        return []
    yours, theirs = _wrong(built.fit, tree), _wrong(built.fit, greedy)
    counts = {"yours": int(yours.sum()), "theirs": int(theirs.sum())}
    if counts["yours"] >= counts["theirs"]:
        template = tr("Training mistakes at this depth: you make {yours}, and the greedy tree {theirs}.")
        return [spans(template, **counts)]
    template = tr("**You beat the greedy tree** at this depth on training mistakes, {yours} to {theirs}.")
    verdict = spans(template, **counts)
    for node in np.flatnonzero(
        tree.feature >= 0
    ).tolist():  # the highest cut that gave up gain, and won by it
        if yours[own := built.members[node]].sum() >= theirs[own].sum():
            continue
        gain, most, _ = _gains_at(context, built, node)
        if gain < most - SAME_GAIN:
            reason = tr(
                "It never looks ahead, so it passes over your {test}, which gains only {gain} against {most} "
                "but pays off in the cuts below."
            )
            if (tree.feature[tree.children(node)] < 0).all():
                reason = tr("It goes by gain, not by mistakes, and your {test} gains {gain} against {most}.")
            return [
                (*verdict, " ", *spans(reason, test=words.test(node), gain=_figure(gain), most=_figure(most)))
            ]
    return [
        (*verdict, " ", tr("It takes the first of equal cuts, keeps to its settings and never looks ahead."))
    ]
