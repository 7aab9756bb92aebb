"""The export dialog: one figure, previewed, to a file or the clipboard."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QCheckBox, QDialog, QFormLayout, QSpinBox, QWidget

from playground.core.messages import tr
from playground.core.sheet import Sheet
from playground.render import export
from playground.render.export import PRESETS, FigureOptions, Scene
from playground.render.theme import DARK, LIGHT
from playground.ui.dialogs.questions import ask_path_to_save
from playground.ui.store import Store
from playground.ui.tasks import Tasks
from playground.ui.widgets.basics import button, column, combo, describe, label, row
from playground.ui.widgets.picture import ImageView

PRESET_TITLES = {"slide": tr("Slide, 16:9"), "column": tr("Paper column"), "square": tr("Square")}
PREVIEW = (640, 440)


class Exporter:
    """The plane or the Inside view as it is now. Later edits do not reach it."""

    def __init__(self, store: Store, tasks: Tasks, inside: bool) -> None:
        self.inside = inside
        self._store, self._tasks, self._document = store, tasks, store.document
        self._known = [result.outcome for result in store.session.results if result]
        self._scene: Scene | None = None

    def sheet(self, options: FigureOptions) -> Sheet:
        self._scene = scene = self._scene or Scene(self._document, self._known)
        return scene.inside(options) if self.inside else scene.plane(options)

    def image(self, options: FigureOptions) -> QImage:
        return export.as_image(self.sheet(options), options)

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

    def save(self, options: FigureOptions, path: Path) -> None:
        self._tasks.export(path, partial(export.export_figure, self.sheet, options, path))


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, store: Store, exporter: Exporter, options: FigureOptions) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Export figure"))
        self._exporter, self._lane = exporter, store.workers.lane(until=self.finished)
        self.preview = ImageView(tr("Preview of the figure"))
        self.preview.setFixedSize(*PREVIEW)
        self.preset = combo(tr("Size"), tr("A paper column has larger type for its width."))
        for name, preset in PRESETS.items():
            self.preset.addItem(PRESET_TITLES[name], name)
            if (preset.layout_area, preset.width * options.height) == (
                options.layout_area,
                options.width * preset.height,
            ):
                self.preset.setCurrentIndex(self.preset.count() - 1)
        self.sides = _side(tr("Width"), options.width), _side(tr("Height"), options.height)
        self.format = combo(tr("Format"), tr("SVG and PDF keep points, lines and text as vectors."))
        self.format.addItems([suffix[1:].upper() for suffix in export.FORMATS])
        self.dark = _switch(tr("Dark background"), options.theme is DARK)
        self.legend = _switch(tr("Legend"), options.legend)
        self.caption = _switch(tr("Caption"), options.caption)
        self.problem = label(style="error", wrap=True)
        form = QFormLayout()
        for field in (self.preset, *self.sides, self.format):
            form.addRow(field.accessibleName(), field)
        copy = button(tr("Copy"), tr("Copy the figure to the clipboard."), self._copy)
        save = button(tr("Save…"), tr("Save the figure as a file."), self._save, "primary")
        save.setDefault(True)
        buttons = row(button(tr("Cancel"), "", self.reject), copy, save)
        choices = column(form, self.dark, self.legend, self.caption, self.problem, None, buttons, spacing=8)
        self.setLayout(row(self.preview, choices, spacing=16, margins=(14, 14)))
        self.caption.setHidden(exporter.inside)
        self.preset.activated.connect(self._use_preset)
        for signal in (
            *(side.valueChanged for side in self.sides),
            *(s.toggled for s in (self.dark, self.legend, self.caption)),
        ):
            signal.connect(self._refresh)
        self._refresh()

    def options(self) -> FigureOptions:
        return replace(
            PRESETS[self.preset.currentData()],
            width=self.sides[0].value(),
            height=self.sides[1].value(),
            theme=DARK if self.dark.isChecked() else LIGHT,
            legend=self.legend.isChecked(),
            caption=self.caption.isChecked(),
        )

    def _use_preset(self) -> None:
        preset = PRESETS[self.preset.currentData()]
        self.sides[0].setValue(preset.width)
        self.sides[1].setValue(preset.height)
        self._refresh()

    def _refresh(self) -> None:
        """The same layout as the export, at the preview's resolution."""
        options = self.options()
        shrink = min(PREVIEW[0] / options.width, PREVIEW[1] / options.height) * self.devicePixelRatioF()
        shrink = max(shrink, export.SMALLEST_SIDE / min(options.width, options.height))
        small = replace(options, width=round(options.width * shrink), height=round(options.height * shrink))
        self.problem.clear()
        self._lane.run(
            partial(self._exporter.image, small), self.preview.show_image, failed=self.problem.setText
        )

    def _copy(self) -> None:
        self._exporter.copy(self.options())
        self.accept()

    def _save(self) -> None:
        kind = self.format.currentText()
        save = partial(self._exporter.save, self.options())
        self.accept()
        ask_path_to_save(
            self.parentWidget() or self, tr("Export figure"), Path(f"figure.{kind.lower()}"), kind, save
        )


def _side(name: str, pixels: int) -> QSpinBox:
    box = QSpinBox(minimum=export.SMALLEST_SIDE, maximum=export.LARGEST_SIDE, suffix=tr(" px"), singleStep=50)
    box.setKeyboardTracking(False)
    box.setValue(pixels)
    describe(box, name)
    return box


def _switch(name: str, on: bool) -> QCheckBox:
    box = QCheckBox(name)
    box.setChecked(on)
    describe(box, name)
    return box
