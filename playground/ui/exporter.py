"""Takes the window's picture to the clipboard or a file, as a task that can be cancelled."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from playground.core.messages import tr
from playground.core.sheet import Sheet
from playground.render.export import Scene, as_image, export_figure
from playground.render.film import Film, Motion, export_film, shots_of
from playground.render.fonts import missing_font_note
from playground.render.options import FigureOptions
from playground.ui.store import Store
from playground.ui.tasks import Tasks


class Exporter:
    """The plane or the Inside view as it is now. Later edits do not reach it."""

    def __init__(self, store: Store, tasks: Tasks, inside: bool) -> None:
        self.inside, self.document = inside, store.document
        self._store, self._tasks = store, tasks
        self._scene = Scene(self.document, [result.outcome for result in store.session.results if result])

    def sheet(self, options: FigureOptions) -> Sheet:
        return self._scene.inside(options) if self.inside else self._scene.plane(options)

    def image(self, options: FigureOptions, motion: Motion | None = None, position: float = 0.0) -> QImage:
        """Of an animation, the frame at a position from 0 to 1."""
        if motion is None:
            return as_image(self.sheet(options), options)
        shots = shots_of(self._scene, motion, options)
        return Film(self._scene, [shots[round(position * (len(shots) - 1))]], motion, options).image(0)

    def note(self, options: FigureOptions) -> str:
        return missing_font_note(options.words(self.document))

    def copy(self, options: FigureOptions) -> None:
        def copied(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self._store.tell(
                tr(
                    "Copied the figure, {width} × {height} pixels.",
                    width=image.width(),
                    height=image.height(),
                )
            )

        self._tasks.run(tr("Drawing the figure…"), partial(self.image, options), copied)

    def save(self, options: FigureOptions, path: Path, motion: Motion | None = None) -> None:
        if motion is None:
            write = partial(export_figure, self.sheet, options, path)
        else:
            write = partial(export_film, self._scene, motion, options, path)
        self._tasks.export(path, write, self.note(options))
