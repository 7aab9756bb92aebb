"""The window that `show` opens. It tells the caller of every edit, and closes when asked to."""

import json
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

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
from playground.external.reference import SESSION_NOTEBOOK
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
    with ExitStack() as stack:
        flags = []
        if model := request["model"]:
            name = model["name"]
            if "cells" in model:
                name = f"{_notebook(model['cells'], stack.enter_context(TemporaryDirectory()))}:{name}"
            flags = [f"--model={name}", *(f"--set={k}={v}" for k, v in model["settings"].items())]
        stack.enter_context(own_model(arguments := parse_arguments(flags)))
        yield with_model_flags(document, arguments)


def _notebook(cells: list[str], folder: str) -> Path:
    """The caller's cells as a file. They find their modules and data where the caller does."""
    here = f"import os, sys; os.chdir({str(Path.cwd())!r}); sys.path.append({str(Path.cwd())!r})"
    path = Path(folder, SESSION_NOTEBOOK)
    path.write_text(json.dumps({"cells": [{"cell_type": "code", "source": text} for text in (here, *cells)]}))
    return path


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
