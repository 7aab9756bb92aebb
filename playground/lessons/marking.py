"""Checks a student's reply against the model, and draws it on the plane. It may fit, so use a worker."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from string import ascii_lowercase

import numpy as np

from algorithms.arrays import Floats, Ints
from playground.core.adapter import ModelAdapter
from playground.core.document import Document
from playground.core.errors import UserError, as_sentence
from playground.core.fit import Fit
from playground.core.marks import Label, Lines, Mark, Points
from playground.core.messages import tr, trn
from playground.core.text import Ink, number
from playground.engine.fitting import Outcome
from playground.explain.questions import (
    ALWAYS,
    ChoiceQuestion,
    ClassQuestion,
    Division,
    NumberQuestion,
    PlacedSplit,
    PointsQuestion,
    Question,
    Reply,
    Slip,
    SplitQuestion,
    Splitter,
    Verdict,
)
from playground.explain.worked.views import worked_paper, worked_view
from playground.lessons.lesson import Bookmark
from playground.lessons.narration import Narrator, is_share, known_names, shown_measure
from playground.lessons.typed_numbers import SAME, TypedNumber
from playground.models import ADAPTERS

TERM = r"(\{[^{}]+\}|-?\d+(?:\.\d+)?%?)"
COMPARISON = re.compile(rf"\s*{TERM}\s*([<=>])\s*{TERM}\s*")
HALO = 24.0
MOST_CALLED_MISSED = 12


def verdict_at(place: Bookmark, document: Document, known: Sequence[Outcome] = ()) -> Verdict:
    """Mark the reply on `document`, the answer's current scene. With no reply, it still finds the answer."""
    narrator, task = Narrator(document, known, place.step.scene), place.step.task
    try:
        verdict = _mark(place.step.question, place.reply, narrator, task.slips if task else ())
        if task and task.parts and place.revealed:
            parts = worked_paper(_fit(narrator), document.probe).parts
            verdict = replace(verdict, working=tuple(block for i in task.parts for block in parts[i].working))
    except UserError as error:
        return Verdict(None, tr("This question cannot be checked. {cause}", cause=as_sentence(error)))
    return verdict if verdict.correct is False else replace(verdict, slips=())


def _mark(
    question: Question | None, reply: Reply | None, narrator: Narrator, slips: Sequence[Slip]
) -> Verdict:
    match question:
        case ChoiceQuestion(conditions):
            return _among(reply, [i for i, condition in enumerate(conditions) if holds(condition, narrator)])
        case ClassQuestion():
            return _among(reply, _fit(narrator).predict(_probe(narrator.document)).tolist())
        case NumberQuestion():
            return _mark_number(question, "" if reply is None else str(reply), narrator, slips)
        case PointsQuestion(target):
            return _mark_points(
                target, reply if isinstance(reply, frozenset) else frozenset(), narrator, slips
            )
        case SplitQuestion(tolerance):
            return _mark_split(tolerance, reply if isinstance(reply, PlacedSplit) else None, narrator, slips)
    return Verdict(None)


def right_answer(question: Question | None, narrator: Narrator) -> str:
    """For a key, written so that a spreadsheet takes a number for one and a set of points for text."""
    fit, dataset = _fit(narrator), narrator.document.dataset
    match question:
        case NumberQuestion(measure):
            given = TypedNumber.read(measure)
            return f"{round(given.value if given else _measured(measure, narrator), 4) + 0.0:g}"
        case PointsQuestion(target):
            return "{" + ", ".join(map(str, np.sort(_target_rows(target, narrator)) + 1)) + "}"
        case SplitQuestion():
            feature, threshold, _ = splitter()[1].first_split(fit)
            return f"{(dataset.x_name, dataset.y_name)[feature]} ≤ {threshold:g}"
        case ClassQuestion():
            return fit.class_name(fit.predict(_probe(narrator.document))[0])
    (index,) = _mark(question, None, narrator, ()).right_options
    return ascii_lowercase[index]


def reply_marks(reply: Reply | None, document: Document) -> tuple[Mark, ...]:
    """A reply on the plane, before it is checked."""
    if isinstance(reply, frozenset):
        return _halos(document.dataset.points[document.dataset.rows_of(reply)], "own")
    if isinstance(reply, PlacedSplit) and reply.at:
        return (_cut(document, reply.feature, reply.at[reply.feature], "own"),)
    return ()


def comparisons(condition: str) -> list[tuple[str, str, str]]:
    """Parse a condition into its comparisons. Raises UserError if it is malformed."""
    if condition.strip() in ("", ALWAYS):
        return []
    parts = []
    for part in condition.split(" and "):
        if not (found := COMPARISON.fullmatch(part)):
            raise UserError(tr("“{condition}” does not compare two numbers with <, = or >.", condition=part))
        for term in (found[1], found[3]):
            if term.startswith("{"):
                require_measure(term[1:-1])
        parts.append((found[1], found[2], found[3]))
    return parts


def require_measure(request: str) -> None:
    name = next(iter(request.split()), "")
    if name not in known_names():
        raise UserError(tr("There is no measurement “{name}”.", name=name))


def holds(condition: str, narrator: Narrator) -> bool:
    def value(term: str) -> float:
        if term.startswith("{"):
            return _measured(term[1:-1], narrator)
        return float(term[:-1]) / 100 if term.endswith("%") else float(term)

    def relation(left: float, right: float) -> str:
        return "=" if math.isclose(left, right, rel_tol=SAME) else "<" if left < right else ">"

    parts = comparisons(condition)
    return bool(condition.strip()) and all(relation(value(a), value(b)) == sign for a, sign, b in parts)


def _measured(request: str, narrator: Narrator) -> float:
    require_measure(request)
    if (value := narrator.measure(request)) is None:
        raise UserError(tr("The scene as it stands has no “{name}”.", name=request.split()[0]))
    if isinstance(value, tuple):
        raise UserError(tr("“{name}” is a vector, not one number.", name=request.split()[0]))
    return value


def _fit(narrator: Narrator, *settings: str) -> Fit:
    if (fit := narrator.fit(*settings)) is None:
        raise UserError(tr("The model cannot be fitted to these points."))
    return fit


def _probe(document: Document) -> Floats:
    if document.probe is None:
        raise UserError(tr("The scene has no probe."))
    return np.array([document.probe])


def _among(reply: Reply | None, right: Sequence[int]) -> Verdict:
    if not right:
        return Verdict(None, tr("On the scene as it stands, none of the choices is right."))
    return Verdict(None if reply is None else reply in right, right_options=frozenset(right))


def _mark_number(question: NumberQuestion, reply: str, narrator: Narrator, slips: Sequence[Slip]) -> Verdict:
    measure, share = question.measure.strip(), is_share(question.measure)
    if given := TypedNumber.read(measure):
        target = given.value
        shown = measure.replace("sqrt", "√") if len(measure) <= 10 else number(target)
    else:
        value = _measured(measure, narrator)
        target, shown = 100 * value if share else value, shown_measure(measure, value)
        view = worked_view(ADAPTERS[narrator.document.pane.model])
        if view and measure in view.practice.slips:
            slips = view.practice.slips[measure](_fit(narrator))
    if (typed := TypedNumber.read(reply)) is None:
        return Verdict(None, tr("It is {value}.", value=shown))
    # A guess may have a wide tolerance, which would find a slip in any reply.
    found = [
        s for s in slips if typed.means(s.calculation, min(question.tolerance, abs(s.calculation) / 200))
    ]
    if typed.value and typed.is_rounding_of(target):
        found.append(Slip(tr("That is the answer rounded to one digit."), target, tr("Give at least two.")))
    said = reply.strip().rstrip("%％").replace("-", "−") + "%" * share
    right = typed.means(target, question.tolerance) or typed == TypedNumber.read(shown.replace(",", ""))
    return Verdict(
        right, tr("You said {reply}, and it is {value}.", reply=said, value=shown), slips=tuple(found)
    )


def _target_rows(target: str, narrator: Narrator) -> Ints:
    fit = _fit(narrator)
    if target == "mistakes":
        return fit.rows[fit.mistakes[fit.rows]]
    if find := ModelAdapter.of(fit).point_sets.get(target):
        return np.asarray(fit.rows[find(fit, partial(_probe, narrator.document))])
    raise UserError(tr("It is about another model."))


def _mark_points(target: str, reply: frozenset[int], narrator: Narrator, slips: Sequence[Slip]) -> Verdict:
    dataset = narrator.document.dataset
    right, picked = _target_rows(target, narrator), dataset.rows_of(reply)
    if not reply:
        return Verdict(None, marks=_halos(dataset.points[right], "best"))
    hits, wrong, missed = (
        dataset.points[rows]
        for rows in (np.intersect1d(picked, right), np.setdiff1d(picked, right), np.setdiff1d(right, picked))
    )
    marks, found = (*_halos(hits, "best"), *_halos(wrong, "danger"), *_missed(missed)), len(hits)
    if len(wrong):
        remark = trn(
            "You found {found} of {count} (green), and picked {n} other (red).",
            "You found {found} of {count} (green), and picked {n} others (red).",
            len(wrong), found=found, count=len(right),
        )  # fmt: skip
    else:
        remark = tr("You found {found} of {count} (green).", found=found, count=len(right))
    return Verdict(
        found == len(right) == len(picked),
        remark,
        marks=marks,
        slips=_giving(frozenset(picked.tolist()), slips),
    )


def _giving(answer: object, slips: Sequence[Slip]) -> tuple[Slip, ...]:
    return tuple(slip for slip in slips if slip.calculation == answer)


def splitter() -> tuple[str, Splitter]:
    """The model that a SplitQuestion is about."""
    return next((name, adapter) for name, adapter in ADAPTERS.items() if isinstance(adapter, Splitter))


def _mark_split(
    tolerance: float, reply: PlacedSplit | None, narrator: Narrator, slips: Sequence[Slip]
) -> Verdict:
    name, judge = splitter()
    fit, document = _fit(narrator, f"model={name}"), narrator.document
    feature, threshold, best = judge.first_split(fit)
    own = () if document.open_view == judge.split_view else reply_marks(reply, document)  # that view draws it
    marks = (_cut(document, feature, threshold, "best"), *own)
    if reply is None or reply.at is None:
        return Verdict(None, marks=marks)
    gain = judge.gain_of(fit, reply.feature, reply.at[reply.feature])
    remark = tr(
        "Your cut gains {gain}, and the best (green) gains {best}.",
        gain=number(gain),
        best=number(best),
    )
    division = Division(reply.feature, int((fit.points[:, reply.feature] <= reply.at[reply.feature]).sum()))
    right = gain >= best * (1 - tolerance / 100 - SAME)
    return Verdict(right, remark, marks=marks, slips=_giving(division, slips))


def _halos(points: Floats, ink: Ink) -> tuple[Mark, ...]:
    if not len(points):
        return ()
    return Points(points, ink, HALO, "circle", opacity=0.2), Points(points, ink, HALO, "circle", True, 2.0)


def _missed(points: Floats) -> tuple[Mark, ...]:
    """Rings for the points that the reply missed, labelled while there is room."""
    if not len(points):
        return ()
    words = [
        Label((x, y), tr("missed"), "text", 12, (0.5, 1), (0, -HALO / 2 - 2), bold=True, backdrop=True)
        for x, y in points.tolist()
        if len(points) <= MOST_CALLED_MISSED
    ]
    return Points(points, "text", HALO, "circle", True, 2.0), *words


def _cut(document: Document, feature: int, threshold: float, ink: Ink) -> Mark:
    box = document.limits.box.scaled(20, 20)
    ends = [[threshold, box.bottom], [threshold, box.top]], [[box.left, threshold], [box.right, threshold]]
    return Lines([np.array(ends[feature])], ink, 3.0)
