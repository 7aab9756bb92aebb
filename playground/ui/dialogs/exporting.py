"""The export dialog: one figure or animation, previewed, to a file or the clipboard."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QLineEdit, QSlider, QSpinBox, QWidget

from playground.core.errors import UserError
from playground.core.messages import tr
from playground.core.text import number
from playground.engine.animation import SWEEP_FRAMES, Sweep, step_view
from playground.models import ADAPTERS
from playground.render import export, film
from playground.render.film import Motion
from playground.render.options import LARGEST_SIDE, PRESETS, SMALLEST_SIDE, FigureOptions, figure_options
from playground.render.theme import DARK
from playground.ui.dialogs.questions import ask_path_to_save
from playground.ui.exporter import Drawn, Exporter
from playground.ui.store import Store
from playground.ui.widgets.basics import button, column, combo, describe, holding, label, row
from playground.ui.widgets.picture import ImageView

PRESET_TITLES = {"slide": tr("Slide, 16:9"), "column": tr("Paper column"), "square": tr("Square")}
STYLE_TITLES = {
    "colour": tr("Colour"),
    "print": tr("Print: black and white"),
    "exam": tr("Exam: numbered points, no model"),
}
PREVIEW = (640, 440)
FORM_WIDTH = 340
# A file name that ends in one of these is written or refused; it never gets a second suffix.
PICTURE_SUFFIXES = (*export.FORMATS, *film.FORMATS, ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".eps", ".mp4")


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, store: Store, exporter: Exporter, options: FigureOptions) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Export figure"))
        self._exporter, self._queue = exporter, store.workers.queue(until=self.finished)
        self._document = document = exporter.document
        self._sliders = ADAPTERS[document.pane.model].sliders(document.pane.params)
        self.preview = ImageView(tr("Preview of the figure"))
        self.preview.setFixedSize(*PREVIEW)
        self.frame = QSlider(Qt.Orientation.Horizontal)
        self.frame.setMaximum(SWEEP_FRAMES - 1)
        self.frame.setValue(SWEEP_FRAMES // 2)
        describe(self.frame, tr("Frame"), tr("Look through the frames of the animation."))
        self.problem, self.page = label(style="error", wrap=True), label(style="credit")
        self._make_choices(options)
        self._make_words(options)
        self._copy_button = button(tr("Copy"), tr("Copy the figure to the clipboard."), self._copy)
        self._save_button = button(tr("Save…"), tr("Save the figure as a file."), self._save, "primary")
        self._save_button.setDefault(True)
        buttons = row(button(tr("Cancel"), "", self.reject), self._copy_button, self._save_button)
        choices = holding(column(self._make_form(), self.problem, None, buttons, spacing=8))
        self.setLayout(row(column(self.preview, self.frame, None), choices, spacing=16, margins=(14, 14)))
        self.ensurePolished()
        choices.setFixedWidth(max(round(FORM_WIDTH * store.session.zoom), choices.minimumSizeHint().width()))
        self.preset.activated.connect(self._use_preset)
        self.motion.activated.connect(self._use_motion)
        self.look.activated.connect(self._use_look)
        for signal in (
            *(box.valueChanged for box in (*self.sides, self.frame)),
            *(box.toggled for box in (self.dark, self.legend, self.caption)),
            *(
                box.textEdited
                for box in (self.title, self.caption_text, *self.names, self.values, self.limits)
            ),
        ):
            signal.connect(self._refresh)
        for side in self.sides:
            store.typing_ends.connect(side.interpretText)
        self._finish_typing = store.finish_typing
        self._use_motion()

    def options(self) -> FigureOptions:
        style = self.look.currentData()
        options = figure_options(
            self.preset.currentData(),
            style,
            dark=self.dark.isChecked() and style == "colour",
            legend=self.legend.isChecked(),
            caption=self.caption.isChecked() and (self.caption_text.text().strip() or True),
            title=self.title.text(),
            x_name=self.names[0].text() or None,
            y_name=self.names[1].text() or None,
            limits=self.limits.text().strip() or None,
        )
        return replace(options, width=self.sides[0].value(), height=self.sides[1].value())

    def _make_choices(self, options: FigureOptions) -> None:
        self.motion = combo(tr("Show"), tr("A still picture, or an animation."))
        self.motion.addItem(tr("A still picture"))
        for param in self._sliders:
            self.motion.addItem(tr("A sweep of {name}", name=param.label), param.name)
        if step_view(self._document):
            self.motion.addItem(tr("The steps of training"), "steps")
        self.values = _text(tr("Values"), tr("a range, 1:100, or a list, 1, 5, 25"))
        self.values.setToolTip(self.values.placeholderText())
        self.look = combo(tr("Style"), tr("In print, shapes and hatching tell the classes apart."))
        for name, title in STYLE_TITLES.items():
            if name != "exam" or not self._exporter.of_view:
                self.look.addItem(title, name)
        self.look.setCurrentIndex(min(list(STYLE_TITLES).index(options.style), self.look.count() - 1))
        self.preset = combo(tr("Size"), tr("A paper column has larger type for its width."))
        for name, preset in PRESETS.items():
            self.preset.addItem(PRESET_TITLES[name], name)
            if preset.inches == options.inches:
                self.preset.setCurrentIndex(self.preset.count() - 1)
        self.sides = _side(tr("Width"), options.width), _side(tr("Height"), options.height)
        self.format = combo(tr("Format"), tr("SVG and PDF keep points, lines and text as vectors."))
        self.dark = _switch(tr("Dark background"), options.theme is DARK)
        self.legend = _switch(tr("Legend"), options.legend)

    def _make_words(self, options: FigureOptions) -> None:
        dataset = self._document.dataset
        self.title = _text(tr("Title"), tr("formulas go in $…$"), options.title)
        self.caption = _switch(tr("Caption"), bool(options.caption) or self._exporter.of_view)
        self.caption.setEnabled(not self._exporter.of_view)
        own = options.caption if isinstance(options.caption, str) else ""
        self.caption_text = _text(tr("A caption of your own"), tr("automatic"), own)
        self.names = (
            _text(tr("The horizontal axis's name"), dataset.x_name, options.x_name),
            _text(tr("The vertical axis's name"), dataset.y_name, options.y_name),
        )
        limits = ", ".join(f"{side:.12g}" for side in options.limits or ())
        self.limits = _text(tr("Limits"), tr("left, right, bottom, top"), limits)

    def _make_form(self) -> QFormLayout:
        self._form = form = QFormLayout()
        axes = holding(row(*self.names))
        form.addRow(tr("Show"), self.motion)
        form.addRow(tr("Values"), self.values)
        form.addRow(tr("Style"), self.look)
        form.addRow("", row(self.legend, self.dark, None, spacing=14))
        form.addRow(tr("Title"), self.title)
        form.addRow(self.caption, self.caption_text)
        form.addRow(tr("Axes"), axes)
        form.addRow(tr("Limits"), self.limits)
        form.addRow(tr("Size"), self.preset)
        form.addRow("", row(self.sides[0], label("×"), self.sides[1], None))
        form.addRow("", self.page)
        form.addRow(tr("Format"), self.format)
        for field in (self.motion, axes, self.limits):
            form.setRowVisible(field, not self._exporter.of_view)
        return form

    def _swept(self) -> Sweep | None:
        return next((Sweep(p) for p in self._sliders if p.name == self.motion.currentData()), None)

    def _chosen_motion(self) -> Motion | None:
        if sweep := self._swept():
            return Sweep.over(sweep.param, self.values.text())
        return "steps" if self.motion.currentData() else None

    def _use_preset(self) -> None:
        preset = PRESETS[self.preset.currentData()]
        self.sides[0].setValue(preset.width)
        self.sides[1].setValue(preset.height)
        self._refresh()

    def _use_look(self) -> None:
        if self.look.currentData() == "exam":
            self.motion.setCurrentIndex(0)
            self._use_motion()
        self._refresh()

    def _use_motion(self) -> None:
        moving, sweep = self.motion.currentIndex() > 0, self._swept()
        if moving and self.look.currentData() == "exam":  # which has no model to animate
            self.look.setCurrentIndex(self.look.findData("print"))
        if sweep:
            ends = (sweep.value_at(end, len(self._document.dataset.train_rows)) for end in (0, 1))
            self.values.setText(" : ".join(f"{end:.10g}" for end in ends))
        self._form.setRowVisible(self.values, sweep is not None)
        self.frame.setVisible(moving)
        chosen = self.format.currentText()
        self.format.clear()
        self.format.addItems([suffix[1:].upper() for suffix in (film.FORMATS if moving else export.FORMATS)])
        self.format.setCurrentText(chosen)
        self._refresh()

    def _refresh(self) -> None:
        """Update the preview, which has the export's layout at a lower resolution."""
        try:
            options, motion = self.options(), self._chosen_motion()
        except UserError as error:
            self._queue.cancel()
            self._refuse(str(error))
            return
        self.dark.setEnabled(options.style == "colour")
        self.caption_text.setEnabled(self.caption.isChecked())
        width, height = map(number, options.page)
        self.page.setText(
            tr("{width} × {height} inches at {dpi:.0f} dpi", width=width, height=height, dpi=options.dpi)
        )
        shrink = min(PREVIEW[0] / options.width, PREVIEW[1] / options.height) * self.devicePixelRatioF()
        shrink = max(shrink, SMALLEST_SIDE / min(options.width, options.height))
        small = replace(options, width=round(options.width * shrink), height=round(options.height * shrink))
        self._save_button.setEnabled(True)
        self._copy_button.setEnabled(motion is None)
        position = self.frame.value() / self.frame.maximum()
        self._queue.run(
            partial(self._exporter.picture, small, motion, position), self._show, failed=self._refuse
        )

    def _show(self, drawn: Drawn) -> None:
        self.preview.show_image(drawn.image)
        self.problem.setText(drawn.note)

    def _refuse(self, message: str) -> None:
        self.problem.setText(message)
        self._save_button.setEnabled(False)
        self._copy_button.setEnabled(False)

    def _copy(self) -> None:
        self._finish_typing()
        self._exporter.copy(self.options())
        self.accept()

    def _save(self) -> None:
        self._finish_typing()
        kind = self.format.currentText()
        save = partial(self._exporter.save, self.options(), motion=self._chosen_motion())
        self.accept()
        ask_path_to_save(
            self.parentWidget() or self,
            tr("Export figure"),
            Path(f"figure.{kind.lower()}"),
            kind,
            save,
            PICTURE_SUFFIXES,
        )


def _side(name: str, pixels: int) -> QSpinBox:
    box = QSpinBox(minimum=SMALLEST_SIDE, maximum=LARGEST_SIDE, suffix=tr(" px"), singleStep=50)
    box.setKeyboardTracking(False)
    box.setValue(pixels)
    describe(box, name)
    return box


def _switch(name: str, on: bool) -> QCheckBox:
    box = QCheckBox(name)
    box.setChecked(on)
    describe(box, name)
    return box


def _text(name: str, placeholder: str = "", text: str | None = None) -> QLineEdit:
    box = QLineEdit(text or "", placeholderText=placeholder, maxLength=1_000)
    describe(box, name)
    return box
