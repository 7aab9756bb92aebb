"""“Find a small example”, and the line that then says what each model answers at its spot."""

from functools import partial

import numpy as np

from playground.core.document import Document
from playground.core.errors import ModelError
from playground.core.fit import Fit
from playground.core.geometry import Point
from playground.core.messages import tr
from playground.core.text import coordinate, shortened
from playground.external.adapter import ExternalAdapter
from playground.external.checking import Counterpart
from playground.external.views import CHECK, FIND
from playground.models import ADAPTERS, BUILT_IN
from playground.ui.commands.actions import Actions
from playground.ui.session import Message

Question = tuple[Point, tuple[Fit | None, ...]]  # the spot, and the fits that are up to date


class SmallExample:
    def __init__(self, actions: Actions) -> None:
        self._tasks, self._store = actions.tasks, actions.store
        self._queue = self._store.workers.queue()
        self._before: Document | None = None  # the points that Undo brings back
        self._said: Message | None = None  # the message; once dismissed or replaced, it is not updated
        self._store.watch(lambda: self._store.document.options.get(CHECK.name, {}).get(FIND), self._find)
        self._store.watch(self._question, self._ask, in_gestures=False)

    def _find(self, model: object) -> None:
        """Start the search. A view's button can only set an option, so that option is the trigger."""
        store = self._store
        if model is None:
            return
        store.amend(lambda document: document.with_options(CHECK.name, {FIND: None}))
        document, fit, result = store.document, store.current_fit, store.result
        if not (fit and result and isinstance(fit.adapter, ExternalAdapter) and model in BUILT_IN):
            return

        def found(example: Document) -> None:
            if store.document.spec() != document.spec():
                store.tell(tr("The points or the model changed during the search. Search again."))
                return
            store.edit(tr("Find a small example"), lambda _: example)
            self._before = document
            self._say(tr("Asking both models about the marked spot…"))

        from playground.external.small_example import small_example

        ours = Counterpart(str(model), document.options[CHECK.name])
        search = partial(small_example, document, fit, ours, result.request.viewport.box)
        self._tasks.run(tr("Looking for a small example…"), search, found)

    @property
    def _speaking(self) -> bool:
        return self._said is not None and self._store.session.message is self._said

    def _question(self) -> Question | None:
        """The spot and the fits to report on, or None once the user has left the example."""
        document = self._store.document
        if not (self._speaking and self._before and document.probe and len(document.panes) == 2):
            return None
        own, ours = (pane.model for pane in document.panes)
        if not (isinstance(ADAPTERS[own], ExternalAdapter) and ours in BUILT_IN):
            return None
        if document.dataset is self._before.dataset:
            return None
        results = enumerate(self._store.session.results[:2])
        current = (r.outcome.fit for i, r in results if r and r.request.spec == document.spec(i))
        return document.probe, tuple(current)

    def _ask(self, question: Question | None) -> None:
        self._queue.cancel()
        if question is None:
            if self._speaking:
                self._store.set(message=None)
        elif len(question[1]) < 2:
            self._say(tr("Asking both models about the marked spot…"))
        else:
            verdict = partial(_verdict, *question, self._store.document)
            self._queue.run(verdict, lambda text: self._say(text) if self._speaking else None)

    def _say(self, text: str) -> None:
        self._said = Message(text)
        self._store.set(message=self._said)


def _verdict(spot: Point, fits: tuple[Fit | None, ...], document: Document) -> str:
    box = document.limits.box
    place = {"x": coordinate(spot[0], box.width / 500), "y": coordinate(spot[1], box.height / 500)}
    try:
        class_ids = [int(fit.predict(np.array([spot]))[0]) for fit in fits if fit]
    except ModelError:  # its pane shows the error
        class_ids = []
    if len(class_ids) < 2:
        return tr(
            "One of the models has no answer at ({x}, {y}). Undo brings the other points back.", **place
        )
    yours, ours = (shortened(document.dataset.classes[class_id]) for class_id in class_ids)
    if class_ids[0] == class_ids[1]:
        return tr("At ({x}, {y}) both now say {name}. Undo brings the other points back.", name=ours, **place)
    return tr(
        "At ({x}, {y}) yours says {yours}, ours says {ours}. Undo brings the other points back.",
        yours=yours,
        ours=ours,
        **place,
    )
