"""One class's precision and recall, and how a threshold on the model's score trades one for the other."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.scores import ClassScores, ThresholdCurve
from playground.core.adapter import GridPrediction
from playground.core.content import Axis, Change, Chart, ViewContent
from playground.core.evaluation import Evaluation, class_score, is_unequal
from playground.core.fit import Fit
from playground.core.geometry import AxisLimits, Box, Grid, Point
from playground.core.marks import Lines, Mark, Points
from playground.core.messages import tr
from playground.core.params import Choice, Param, Value
from playground.core.text import Block, Styled, Table, number, percent, sentences, spans
from playground.core.view import ViewContext
from playground.explain.highlights import SENTENCE_LINES, class_span
from playground.explain.names import short_names
from playground.explain.quality.held_out import points_control

CELLS = 200  # along each side of the plane
MOST_RINGED = 800
SEEN = tr("These are the training points. On new ones it may miss many more.")
CURVE = Choice(
    "curve", tr("Curve"),
    tr("Where a class is rare, a ROC curve can look good while most alarms are false."), "roc",
    options={"roc": tr("ROC"), "precision": tr("Precision–recall")},
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Tradeoff:
    """A curve as the chart shows it."""

    curve: ThresholdCurve
    is_roc: bool

    @property
    def places(self) -> Floats:
        """Of each threshold. Where nothing is named there is no precision, so the next one's stands in."""
        curve = self.curve
        if self.is_roc:
            return np.column_stack([curve.false_positive_rate, curve.recall])
        return np.column_stack([curve.recall, np.append(curve.precision[1], curve.precision[1:])])

    def choose(self, at: Point) -> Change:
        """A threshold halfway between two scores, so that no point lies on the boundary."""
        nearest = int(np.hypot(*(self.places - at).T).argmin())
        scores = self.curve.thresholds[1:]
        beyond = 0.01 * (float(scores[0] - scores[-1]) or 1.0)
        cuts = [scores[0] + beyond, *(scores[:-1] + scores[1:]) / 2, scores[-1] - beyond]
        return Change({"threshold": (float(cuts[nearest]),)})


def contents(context: ViewContext) -> Iterator[ViewContent]:
    fit = context.fit
    if len(fit.class_ids) < 2:
        yield ViewContent(text=[(tr("This needs training points of two classes."),)])
        return
    offered = _class_control(fit), replace(CURVE, default="precision") if is_unequal(fit.y) else CURVE
    controls: list[tuple[Param, Value]] = [
        (control, context.setting(control))
        for control in (*offered, points_control(fit))
        if len(control.options) > 1
    ]
    sought, shape = int(context.setting(offered[0])), context.setting(offered[1])
    index = fit.class_ids.tolist().index(sought)
    evaluation = Evaluation.of(fit, context.setting(points_control(fit)))
    key = (fit.model_key, fit.recipe, evaluation.kind, index)
    scores = context.remember(("class scores", key), lambda: class_score(fit, evaluation.X, index))
    is_sought = evaluation.truth == sought
    has_curve = scores is not None and 0 < is_sought.sum() < len(is_sought)
    threshold = context.numbers("threshold", 1) if has_curve else None
    named = scores > threshold[0] if scores is not None and threshold else evaluation.predicted == sought
    tally = ClassScores(np.bincount(2 * is_sought + named, minlength=4).reshape(2, 2))

    plane = _boundary(context, index, threshold[0]) if threshold else []
    if evaluation.kind != "unseen":
        missed = evaluation.points[is_sought & ~named][:MOST_RINGED]
        plane.append(Points(missed, "own", 19, "ring", True, 1.8, legend=tr("missed")))
    is_seen = evaluation.kind == "training"
    content = ViewContent(
        text=[_answer(fit, sought, tally, threshold), *([(Styled(SEEN, "muted"),)] if is_seen else [])],
        details=_details(evaluation, tally),
        plane=plane,
        text_lines=SENTENCE_LINES,
    )
    if scores is None or not has_curve:
        reason = (
            tr("This model gives no score for one class against the rest, so there is no curve.")
            if scores is None
            else tr("A curve needs points of this class and of another.")
        )
        text = [*content.text, (Styled(reason, "muted"),)]
        yield replace(content, text=text, controls=[controls[0], *controls[2:]])
        return
    tradeoff = Tradeoff(ThresholdCurve.of(is_sought, scores), shape == "roc")
    flat = tr("Every point has the same score, so no threshold can tell them apart.")
    yield replace(
        content,
        charts=[_chart(tradeoff, is_sought, tally, "training" if is_seen else "unseen")],
        text=[*content.text, *([] if np.ptp(scores) else [(Styled(flat, "muted"),)])],
        controls=controls,
        offer=(tr("Back to the model’s threshold"), Change({"threshold": None})) if threshold else None,
    )


def _class_control(fit: Fit) -> Choice:
    """By default the rarest class where they are unequal, and otherwise the positive one."""
    class_ids, names = fit.class_ids.tolist(), short_names(fit.dataset.classes, 20)
    rarest = min(class_ids, key=np.bincount(fit.y).__getitem__)
    default = rarest if is_unequal(fit.y) else fit.dataset.positive_of(*class_ids[-2:])
    options = {str(class_id): names[class_id] for class_id in class_ids}
    return Choice(
        "class", tr("Find"), tr("The class that counts as positive."), str(default), options=options
    )


def _share(value: float) -> str:
    return "–" if math.isnan(value) else percent(value)


def _answer(fit: Fit, sought: int, tally: ClassScores, threshold: tuple[float, ...] | None) -> Block:
    # The score of an SVM's class −1 is −f, and the user is told f.
    is_negative = fit.adapter.works_in_pairs and sought != fit.dataset.positive_of(
        *fit.class_ids.tolist()[:2]
    )
    template = sentences(
        tr("The threshold is at {threshold}.") if threshold else "",
        tr("It finds {found} of the {size} points of {name}: recall {recall}.")
        if tally.sizes[1]
        else tr("None of these points is {name}, so there is no recall."),
        tr("Of the {named} that it calls {name}, {found} are: precision {precision}. F1 is {f1}.")
        if tally.named[1]
        else tr("It never says {name}, so there is no precision."),
    )
    return spans(
        template,
        threshold=number(-threshold[0] if is_negative else threshold[0], 3) if threshold else "",
        name=class_span(fit, sought),
        found=f"{tally.found[1]:,}",
        size=f"{tally.sizes[1]:,}",
        named=f"{tally.named[1]:,}",
        **{
            name: Styled(_share(getattr(tally, name)[1]), bold=True) for name in ("recall", "precision", "f1")
        },
    )


def _details(evaluation: Evaluation, tally: ClassScores) -> list[Block]:
    (_, false_alarms), (missed, found) = tally.counts.tolist()
    counts = tr(
        "TP = {found:,} are found, FN = {missed:,} are missed and FP = {alarms:,} are false alarms. "
        "Recall is TP ÷ (TP + FN), precision is TP ÷ (TP + FP), and F1 is their harmonic mean.",
        found=found,
        missed=missed,
        alarms=false_alarms,
    )
    scores = evaluation.scores
    rows = [
        [name, *(_share(column[class_id]) for column in (scores.precision, scores.recall, scores.f1))]
        for class_id, name in short_names(evaluation.fit.dataset.classes, 16).items()
    ]
    return [
        (counts,),
        (tr("Every class, at the model’s own threshold:"),),
        Table([tr("class"), tr("precision"), tr("recall"), "F1"], rows),
    ]


def _chart(tradeoff: Tradeoff, is_sought: Bools, tally: ClassScores, ink: str) -> Chart:
    curve, places, recall = tradeoff.curve, tradeoff.places, Axis(tr("recall"), percent=True)
    if tradeoff.is_roc:
        axes = Axis(tr("false positive rate"), percent=True), recall
        now, chance = (1 - tally.recall[0], tally.recall[1]), [0.0, 1.0]
        title = tr("ROC curve, with area {area:.3f}", area=curve.roc_auc)
    else:
        axes = recall, Axis(tr("precision"), percent=True)
        now = tally.recall[1], tally.precision[1] if tally.named[1] else places[0, 1]
        chance = [float(is_sought.mean())] * 2
        title = tr("Average precision {area:.3f}", area=curve.average_precision)
        # Steps, whose area is the average precision; a slope between two thresholds cannot be reached.
        places = np.column_stack([places[:, 0].repeat(2)[:-1], places[:, 1].repeat(2)[1:]])
    marks: list[Mark] = [
        Lines([np.column_stack([[0.0, 1.0], chance])], "muted", 1.2, dashed=True, legend=tr("guessing")),
        Lines([places], ink, 2.2),
        Points(np.array([now]), "own", 12, "circle", hollow=not tally.named[1], legend=tr("threshold")),
    ]
    return Chart(
        marks,
        AxisLimits(Box(-0.04, 1.04, -0.04, 1.04), None),
        *axes,
        title=title,
        advice=tr("Drag the dot"),
        on_press=tradeoff.choose,
        on_drag=lambda _, to: tradeoff.choose(to),
    )


def _boundary(context: ViewContext, index: int, threshold: float) -> list[Mark]:
    """Where the class's score crosses the threshold."""
    fit, grid = context.fit, Grid.covering(context.box, CELLS, CELLS)
    cells = np.stack(np.meshgrid(grid.xs, grid.ys), axis=-1).reshape(-1, 2)
    scores = context.remember(
        ("score grid", fit.key, grid, index), lambda: class_score(fit, fit.lift(cells), index)
    )
    assert scores is not None
    lead = scores.reshape(grid.rows, grid.columns) - threshold
    stepped = hasattr(fit.model, "predict_proba")  # shares of a vote jump, so nothing lies between cells
    prediction = GridPrediction((lead > 0).astype(np.uint8), abs(lead), abs(lead), square_corners=stepped)
    return [Lines(prediction.outline(grid), "own", 2.6, legend=tr("boundary at this threshold"))]
