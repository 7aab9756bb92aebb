"""Takes a student's clicks while a question waits, and has the reply checked once it is revealed."""

from dataclasses import replace
from functools import partial

import numpy as np

from playground.core.document import Document
from playground.core.geometry import Point
from playground.core.messages import tr
from playground.explain.questions import (
    PlacedSplit,
    PointsQuestion,
    Reply,
    SplitQuestion,
    Verdict,
    is_complete,
)
from playground.lessons.lesson import Bookmark
from playground.lessons.marking import reply_marks, splitter, verdict_at
from playground.ui.store import Store

REACH = 0.04  # of the view: how far from a point a click may land


def give_reply(store: Store, reply: Reply | None) -> None:
    if (place := store.session.lesson) and place.asking:
        store.set(lesson=replace(place, reply=reply))


def reveal(store: Store, place: Bookmark) -> None:
    """The answer is about the scene that the student was looking at, changes and all."""
    if store.document.probe is None and (probe := place.step.scene.probe):
        store.amend(lambda document: replace(document, probe=probe))  # the question may be about it
    asked = store.document
    store.go_to(replace(place, revealed=True, asked=asked))
    if place.step.revealed:
        store.edit(
            tr("Keep the question's changes"),
            partial(place.step.carried_over, asked, replied=is_complete(place.reply)),
        )
    if isinstance(split := place.reply, PlacedSplit) and split.at:
        _, judge = splitter()
        if store.document.open_view == judge.split_view:
            options = judge.split_options(split.feature, split.at)
            store.amend(lambda document: document.with_options(judge.split_view, options))


class Answering:
    def __init__(self, store: Store) -> None:
        self._store, self._queue, self._counting = store, store.workers.queue(), store.workers.queue()
        self._checked: object = None  # what the verdict's marks are true of
        store.watch_beside(
            self._wants_click, lambda wanted: store.set(on_click=self._click if wanted else None)
        )
        store.watch(self._unchecked, lambda _: self._check(), in_gestures=False)
        store.watch_beside(self._drawn, lambda _: self._draw())

    def submit(self, place: Bookmark) -> None:
        """Reveal the answer. In practice the reply is counted first, and a wrong one may get a second try."""
        store, task = self._store, place.step.task

        def counted(verdict: Verdict) -> None:
            if store.session.lesson != place:
                return
            if verdict.correct:
                reveal(store, place.tried(True))
            elif task and task.hint and place.reply is not None and not place.tries_at(place.index):
                store.set(lesson=replace(place.tried(False), missed=(place.reply, verdict)))
            else:
                reveal(store, place.tried(False, False))

        if task and place.has_new_reply:
            self._counting.run(partial(verdict_at, place, store.document), counted)
        else:
            reveal(store, place.tried(False, False) if task else place)

    def _wants_click(self) -> bool:
        place = self._store.session.lesson
        return bool(
            place and place.asking and isinstance(place.step.question, PointsQuestion | SplitQuestion)
        )

    def _click(self, at: Point) -> None:
        if not (place := self._store.session.lesson):
            return
        reply = place.reply
        if isinstance(place.step.question, SplitQuestion):
            give_reply(self._store, PlacedSplit(reply.feature if isinstance(reply, PlacedSplit) else 0, at))
        else:
            picked = reply if isinstance(reply, frozenset) else frozenset[int]()
            give_reply(self._store, picked ^ _point_at(self._store.document, at))

    def _scene_key(self) -> object:
        document = self._store.document
        return document.spec(), document.probe

    def _unchecked(self) -> object:
        place = self._store.session.lesson
        waits = place and place.revealed and place.step.question and place.verdict is None
        return (place, self._scene_key()) if waits else None

    def _check(self) -> None:
        store, place, job = self._store, self._store.session.lesson, self._unchecked()
        if place is None or job is None:
            self._queue.cancel()
            return

        def checked(verdict: Verdict) -> None:
            if self._unchecked() == job:
                self._checked = self._scene_key()
                store.set(lesson=replace(place, verdict=verdict))

        known = [result.outcome for result in store.session.results if result]
        self._queue.run(partial(verdict_at, place, store.document, known), checked)

    def _drawn(self) -> object:
        place = self._store.session.lesson
        return place and place.step.question and (place, self._scene_key())

    def _draw(self) -> None:
        store, place = self._store, self._store.session.lesson
        if place and place.verdict:
            store.set(answer_marks=place.verdict.marks if self._checked == self._scene_key() else ())
        else:
            store.set(answer_marks=reply_marks(place.reply, store.document) if place else ())


def _point_at(document: Document, at: Point) -> frozenset[int]:
    """The id of the training point under a click, if any."""
    dataset, box = document.dataset, document.limits.filling(1, 1)
    rows = dataset.train_rows
    distances = np.hypot(*((dataset.points[rows] - at) / (box.width, box.height)).T)
    near = len(rows) and distances.min() <= REACH
    return frozenset([int(dataset.ids[rows[distances.argmin()]])] if near else [])
