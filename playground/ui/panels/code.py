"""The panel under the plane that asks to run a file's code, and shows its output and errors."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QWidget

from playground.core.document import FitSpec
from playground.core.messages import tr
from playground.external.adapter import ExternalAdapter, unavailable_model
from playground.external.whereabouts import is_missing, namesake
from playground.models import ADAPTERS
from playground.ui.store import Store
from playground.ui.widgets.basics import button, column, describe, heading, holding, label, row

GLANCE = 200  # ms between checks for new output
LINES = 7


def folder_of_work(store: Store) -> Path | None:
    """The folder of the open lesson or saved file."""
    if store.session.lesson:
        return store.session.lesson.lesson.folder
    return store.work.path.absolute().parent if store.work.path else None


def _is_current(spec: FitSpec) -> bool:
    adapter = ADAPTERS.get(spec.model)
    if not (isinstance(adapter, ExternalAdapter) and adapter.runner):
        return True
    return spec.revision == adapter.revision and not adapter.runner.saved_files()


class CodePanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.question = label(wrap=True)
        self._run = button(tr("Run it"), "", lambda: store.request("own.permit"), "primary")
        self._locate = button(tr("Locate the file…"), "", lambda: store.request("own.locate"))
        self._asking = holding(column(self.question, row(self._run, self._locate, None)))
        self.output = QPlainTextEdit(readOnly=True)
        self.output.setFrameShape(QFrame.Shape.NoFrame)
        self.output.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        self.output.setStyleSheet(f'font-family: "{fixed}";')
        describe(self.output, tr("Output of your code"))
        self._printing = holding(column(heading(tr("Output of your code")), self.output, spacing=3))
        self.adapted = label(wrap=True)
        self.setLayout(column(self._asking, self.adapted, self._printing, margins=(12, 7)))
        self.setObjectName("footer")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._printing.hide()
        self._text = ""
        self._timer = QTimer(self, interval=GLANCE)
        self._timer.timeout.connect(self._show)
        store.watch(lambda: (self._adapters(), self._tracebacks()), lambda _: self._show(), in_gestures=False)

    def _adapters(self) -> list[ExternalAdapter]:
        named = (ADAPTERS[name] for name in self._store.document.models)
        return [adapter for adapter in named if isinstance(adapter, ExternalAdapter)]

    def _tracebacks(self) -> list[str]:
        """The tracebacks of the current code. Those of earlier revisions are left out."""
        outcomes = (result.outcome for result in self._store.session.results if result)
        return list(dict.fromkeys(o.traceback for o in outcomes if o.traceback and _is_current(o.spec)))

    def _ask_about(self, waiting: ExternalAdapter) -> None:
        reference = waiting.reference
        missing, beside = is_missing(reference), namesake(reference, folder_of_work(self._store))
        if beside:
            text = tr(
                "{name} is missing, but there is a {file} beside this work. Run it only if you trust it.",
                name=reference.source,
                file=beside.short_source,
            )
        elif missing:
            text = tr("This work uses the Python code in {name}, which is missing.", name=reference.source)
        elif waiting.runner is None:
            text = tr(
                "This work uses the Python code in {name}. Run it only if you trust it.", name=waiting.name
            )
        else:
            text = str(waiting.error)
        self.question.setText(text)
        self._run.setVisible(beside is not None or (waiting.runner is None and not missing))
        self._locate.setVisible(reference.is_file)

    def _show(self) -> None:
        adapters = self._adapters()
        if not adapters:
            self._timer.stop()
        elif self._store.gesture:
            return  # the plane must not change size under the mouse
        else:
            self._timer.start()
        if waiting := unavailable_model(self._store.document):
            self._ask_about(waiting)
        printed = [adapter.runner.printed for adapter in adapters if adapter.runner]
        text = "\n".join(filter(None, (part.rstrip() for part in (*printed, *self._tracebacks()))))
        if text != self._text:
            bar = self.output.verticalScrollBar()
            at_end, position = bar.value() == bar.maximum(), bar.value()
            self._text = text
            self.output.setFixedHeight(LINES * self.fontMetrics().lineSpacing() + 10)
            self.output.setPlainText(text)
            bar.setValue(bar.maximum() if at_end else position)
        # Once it is open it stays, or every save would resize the plane.
        self._printing.setVisible(bool(text or (adapters and not self._printing.isHidden())))
        self._asking.setVisible(waiting is not None)
        self.adapted.setText(" ".join(dict.fromkeys(s for adapter in adapters for s in adapter.adaptations)))
        self.adapted.setVisible(bool(self.adapted.text()))
        wanted = waiting is not None or bool(self.adapted.text()) or not self._printing.isHidden()
        if self.parentWidget() or not wanted:  # without a parent it would open as a window
            self.setVisible(wanted)
