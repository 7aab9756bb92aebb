"""The main window. It only puts the parts together."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow

from playground.core.messages import tr
from playground.render.theme import LIGHT, THEMES
from playground.ui.commands import keys
from playground.ui.commands.actions import Actions
from playground.ui.commands.exports import ExportCommands
from playground.ui.commands.files import FileCommands
from playground.ui.commands.language import add_language_menu
from playground.ui.commands.menus.compare import add_compare_menu
from playground.ui.commands.menus.data import add_data_menu
from playground.ui.commands.menus.edit import add_edit_menu
from playground.ui.commands.menus.help import add_help_menu
from playground.ui.commands.menus.model import add_model_menu
from playground.ui.commands.menus.view import add_view_menu
from playground.ui.commands.own_models import OwnModels
from playground.ui.commands.practice import add_practice_commands
from playground.ui.commands.recovery import Recovery
from playground.ui.commands.restart import restart
from playground.ui.commands.teaching import LessonCommands
from playground.ui.dialogs.questions import ask
from playground.ui.panels.status import StatusBar
from playground.ui.store import Store
from playground.ui.style import apply_style, icon
from playground.ui.toolbar import ToolBar
from playground.ui.workspace import Workspace

SLIDE = (960, 560)  # presenting lays the window out at about this size, and magnifies it
SMALLEST_ZOOM = 1.2


class Window(QMainWindow):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self._may_close = False
        self.may_restart = True  # unless a Python program is talking to it
        settings = store.settings
        store.set(theme=THEMES.get(str(settings.value("theme")), LIGHT))
        store.watch_beside(lambda: store.session.theme.name, lambda name: settings.setValue("theme", name))
        store.watch_beside(
            lambda: (store.session.theme.plain, store.session.zoom), lambda look: apply_style(self, *look)
        )

        self.workspace = Workspace(store)
        self.commands = actions = Actions(self, store)
        self.files = FileCommands(actions, lambda path: self.own_models.open(path))
        ExportCommands(actions)
        actions.add(actions.menus["file"], "file.quit", tr("&Quit"), self.close, "Ctrl+Q")
        add_edit_menu(actions)
        add_data_menu(actions, self.workspace.data.features)
        add_model_menu(actions, self.workspace.stage, self.workspace.model)
        self.own_models = OwnModels(actions)
        add_compare_menu(actions)
        add_view_menu(actions, self.workspace.stage.legend.menu)
        self.lessons = LessonCommands(actions)
        add_practice_commands(actions)
        add_help_menu(actions)
        add_language_menu(actions, self._restart)
        if keys.MAC:  # every Mac window answers to these, and Qt supplies neither
            QShortcut(QKeySequence(keys.MINIMISE), self).activated.connect(self.showMinimized)
            QShortcut(QKeySequence(keys.CLOSE), self).activated.connect(self.close)

        self.tools, self.status = ToolBar(store, actions), StatusBar(store)
        self.addToolBar(self.tools)
        self.setCentralWidget(self.workspace)
        self.setStatusBar(self.status)
        self.recovery = Recovery(actions)
        self.setWindowIcon(icon("app", LIGHT))
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.workspace.stage.panes[0].plot.setFocus()
        store.watch(
            lambda: (store.own_work.path, store.own_work.modified),
            lambda state: self._show_title(*state),
            in_gestures=False,
        )
        store.watch_beside(lambda: store.session.presenting, self._present)

    def _show_title(self, path: Path | None, modified: bool) -> None:
        name = path.name if path else tr("Untitled")
        self.setWindowTitle(f"{name}[*] – Boundary Lab")
        self.setWindowModified(modified)

    def _present(self, presenting: bool) -> None:
        for bar in (self.menuBar(), self.tools, self.status):
            bar.setVisible(not presenting)
        screen = self.screen().size()
        fitting = min(screen.width() / SLIDE[0], screen.height() / SLIDE[1])
        self.store.set(zoom=max(round(fitting, 1), SMALLEST_ZOOM) if presenting else 1.0)
        if presenting != self.isFullScreen():
            self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def open_file(self, path: Path) -> None:
        self.files.open(path)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        if not urls:
            self.files.import_text(event.mimeData().text())
        elif len(urls) == 1 and urls[0].isLocalFile():
            self.open_file(Path(urls[0].toLocalFile()))
        else:
            self.store.complain(tr("Drop one file from this computer at a time."))

    def focusNextPrevChild(self, forwards: bool) -> bool:
        self.workspace.set_tab_order()  # only now, since it walks every widget
        return super().focusNextPrevChild(forwards)

    def closeEvent(self, event: QCloseEvent) -> None:
        """The questions do not block, so a close that needs one is refused now and repeated after it."""
        if not self._may_close:
            self._after_exports(lambda: self.commands.life_cycle.before_quitting(self.close_without_asking))
        event.setAccepted(self._may_close)

    def _restart(self, language: str) -> None:
        if not self.may_restart:
            self.store.tell(tr("The language that you chose applies the next time that Boundary Lab starts."))
            return
        self._after_exports(lambda: restart(self.commands, self.close_without_asking, language))

    def _after_exports(self, proceed: Callable[[], None]) -> None:
        if path := self.commands.tasks.unwritten:
            text = tr("{file} is still being written.", file=path.name)
            ask(self, tr("Quit"), text, {tr("Quit without it"): proceed})
        else:
            proceed()

    def close_without_asking(self) -> None:
        self._may_close = True
        self.store.finish_gesture()
        self.store.workers.shut_down()
        self.own_models.close()
        self.recovery.close()
        self.close()
