"""Takes the window's picture to the clipboard or a file, as a task that can be cancelled."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from playground.core.content import ViewContent
from playground.core.messages import tr
from playground.core.text import sentences
from playground.external.adapter import watch_for_coarseness
from playground.models import ADAPTERS
from playground.render.export import as_image, export_figure
from playground.render.film import Film, Motion, export_film, shots_of
from playground.render.fonts import missing_font_note
from playground.render.options import FigureOptions
from playground.render.scene import Scene, remarks_on
from playground.ui.store import Store
from playground.ui.tasks import Tasks


class Drawn(NamedTuple):
    image: QImage
    note: str  # what the figure leaves out or cannot show


class Exporter:
    """Exports a snapshot of the plane or of the open view. Later edits do not affect it."""

    def __init__(self, store: Store, tasks: Tasks, of_view: bool) -> None:
        self.of_view, self.document = of_view, store.document
        self._store, self._tasks = store, tasks
        results = [result for result in store.session.results[: len(self.document.panes)] if result]
        self._scene = Scene(self.document, screen=results)

    def content(self, options: FigureOptions) -> ViewContent:
        return self._scene.view_figure(options) if self.of_view else self._scene.plane(options)

    def picture(self, options: FigureOptions, motion: Motion | None = None, position: float = 0.0) -> Drawn:
        """Draw the figure or, with `motion`, the animation's frame at a position from 0 to 1."""
        options = options.colouring(self.document)
        if motion is None:
            content = self.content(options)
            image, remarks = as_image(content, options), remarks_on(content)
        else:
            shots = shots_of(self._scene, motion, options)
            film = Film(self._scene, [shots[round(position * (len(shots) - 1))]], motion, options)
            image, remarks = film.image(0), film.remarks
        return Drawn(image, sentences(remarks, self._font_note(options)))

    def _font_note(self, options: FigureOptions) -> str:
        return missing_font_note(options.words(self.document))

    def copy(self, options: FigureOptions) -> None:
        coarse = self._watch_for_coarseness()

        def copied(drawn: Drawn) -> None:
            QApplication.clipboard().setImage(drawn.image)
            news = tr(
                "Copied the figure, {width} × {height} pixels.",
                width=drawn.image.width(),
                height=drawn.image.height(),
            )
            self._store.tell(sentences(news, drawn.note, coarse()))

        self._tasks.run(tr("Drawing the figure…"), partial(self.picture, options), copied)

    def save(self, options: FigureOptions, path: Path, motion: Motion | None = None) -> None:
        """The path's suffix chooses the format."""
        if motion is None and path.suffix.lower() == ".gif":
            self._store.complain(
                tr("Nothing was saved: a GIF is an animation. Export again, and choose one under Show.")
            )
            return
        options = options.colouring(self.document)
        if motion is None:
            write = partial(export_figure, self.content, options, path)
        else:
            write = partial(export_film, self._scene, motion, options, path)
        coarse = self._watch_for_coarseness()
        self._tasks.export(path, write, lambda: sentences(self._font_note(options), coarse()))

    def _watch_for_coarseness(self) -> Callable[[], str]:
        return watch_for_coarseness(ADAPTERS[name] for name in self.document.models)
