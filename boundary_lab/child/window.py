"""The window that `show` opens. It tells the caller of every edit, and closes when asked to."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtWidgets import QApplication

from boundary_lab.child.documents import document_of
from boundary_lab.protocol import Channel, Message
from playground.cli.arguments import parse_arguments
from playground.cli.models import own_model, with_model_flags
from playground.core.dataset import Dataset
from playground.core.document import Document
from playground.core.errors import UserError, as_sentence
from playground.core.messages import tr
from playground.engine import documents
from playground.render.startup import start_with_display
from playground.ui.application import Opening, run_window
from playground.ui.window import Window


def serve(caller: Channel, request: Message) -> int:
    try:
        start_with_display()
    except UserError as error:
        text = tr("{cause} From Python, boundary_lab.plot needs no display.", cause=as_sentence(error))
        caller.send({"error": "machine", "text": text})
        return 1
    with requested_document(request) as document:
        return run_window(Opening(document), partial(connect, caller))


@contextmanager
def requested_document(request: Message) -> Iterator[Document]:
    """The document to open. A user's model runs in a process that lasts until the block ends."""
    document = document_of(request["data"]) if request["data"] else documents.opening_example()
    flags = []
    if model := request["model"]:
        flags = [f"--model={model['name']}", *(f"--set={k}={v}" for k, v in model["settings"].items())]
    with own_model(arguments := parse_arguments(flags)):
        yield with_model_flags(document, arguments)


def connect(caller: Channel, window: Window) -> None:
    """Sends the caller the points after each edit. Those of an open lesson are not sent."""
    store = window.store
    queue = store.workers.queue(saves=True)

    def tell(dataset: Dataset) -> None:
        message = {
            "points": dataset.points,
            "class_ids": dataset.labels,
            "classes": [*dataset.classes.items()],
        }
        queue.run(partial(caller.send, message), lambda _: None)

    def listen() -> None:
        if caller.receive():
            store.workers.post(close)

    def close() -> None:
        window.close_without_asking()
        QApplication.exit()  # an open dialog would keep the process alive

    store.watch(lambda: store.own_work.content.dataset, tell, in_gestures=False)
    threading.Thread(target=listen, daemon=True).start()
