"""The user's own models in the window: opening them, and loading them again when they are saved."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QDesktopServices

from playground.core.errors import UserError
from playground.core.messages import tr
from playground.core.writing import write_atomically
from playground.engine import documents
from playground.external.adapter import ExternalAdapter, is_unavailable, unavailable_model
from playground.external.host.stamps import stamp_of
from playground.external.process import HostProcess
from playground.external.reference import SESSION_NOTEBOOK, Reference
from playground.external.runner import TIME_LIMIT, Runner, parse_time_limit
from playground.external.templates import TEMPLATES, Template
from playground.external.views import CHECK
from playground.external.whereabouts import namesake
from playground.models import ADAPTERS, register
from playground.ui import edits
from playground.ui.commands.actions import Actions
from playground.ui.commands.recent import Recent
from playground.ui.commands.small_example import SmallExample
from playground.ui.dialogs.questions import ask, ask_path_to_open, ask_path_to_save, ask_text, last_folder
from playground.ui.panels.code import folder_of_work
from playground.ui.workers import JobQueue

GLANCE = 100  # ms between checks of the files
GLANCES_UNTIL_GONE = 7  # an editor that replaces a file removes it for a moment


@dataclass
class _Watched:
    runner: Runner  # the newest, which may still be loading
    queue: JobQueue
    missed: int = 0


class OwnModels:
    def __init__(self, actions: Actions) -> None:
        self._actions, self._store, self._window = actions, actions.store, actions.window
        self._watched: dict[str, _Watched] = {}
        self._recent = Recent(self._store.settings, "recent_models")
        for adapter in ADAPTERS.values():  # those that the command line has loaded
            if isinstance(adapter, ExternalAdapter) and adapter.runner and not adapter.runner.closed:
                self._watched[adapter.name] = _Watched(adapter.runner, self._store.workers.queue())
                if adapter.reference.short_source != SESSION_NOTEBOOK:
                    self._recent.remember(adapter.name)
        self._time_limit = next((own.runner.time_limit for own in self._watched.values()), TIME_LIMIT)
        self._spare: HostProcess | None = None
        self._starting = self._store.workers.queue()
        if self._watched:
            self._starting.run(self._start_spare, lambda _: self._greet_given_model())
        self._timer = QTimer(self._window, interval=GLANCE)
        self._timer.timeout.connect(self._look_at_files)
        self._timer.start()
        self._add_commands()
        self._moved: dict[str, str] = {}  # old name -> new name, for models whose files moved
        self._store.watch(lambda: self._store.document.models, lambda _: self._follow_moves())
        self._example = SmallExample(actions)

    def _add_commands(self) -> None:
        store, add, menu = self._store, self._actions.add, self._actions.menus["model.others"]
        add(menu, "own.open", tr("&Open my model…"), lambda: self._choose_file(self.open))
        recent = self._actions.menu("own.recent", tr("R&ecent models"), menu)
        recent.aboutToShow.connect(partial(self._recent.fill, recent, self._choose_named))
        templates = self._actions.menu("own.templates", tr("&New model from a template"), menu)
        for template in TEMPLATES:
            add(templates, f"own.new.{template.path.stem}", template.title, partial(self._copy, template))
        add(menu, "own.module", tr("From an &installed package…"), self._choose_module)

        def running() -> bool:
            return isinstance(store.adapter, ExternalAdapter) and store.adapter.runner is not None

        def is_file() -> bool:
            return (
                running() and isinstance(store.adapter, ExternalAdapter) and store.adapter.reference.is_file
            )

        menu.addSeparator()
        check = partial(edits.open_view, store, CHECK.name)
        add(menu, "own.check", tr("&Check it against ours"), check, visible=running)
        add(menu, "own.folder", tr("Show its &folder"), self._show_folder, visible=is_file)
        add(menu, "own.time_limit", tr("&Time limit…"), self._choose_time_limit, visible=running)
        for name, text, run in (
            ("own.permit", tr("&Run its code"), self._permit),
            ("own.locate", tr("&Locate its file…"), self._locate),
        ):
            add(menu, name, text, run, visible=lambda: unavailable_model(store.document) is not None)

    def open(self, path: Path) -> None:
        self.choose(Reference(str(path)).absolute())

    def choose(self, reference: Reference) -> None:
        self._store.tell(tr("Loading {file}…", file=reference.short_source))
        self._load(reference, self._chosen)

    def close(self) -> None:
        """Stop every model's process, and revoke the permission to run it."""
        self._timer.stop()
        if self._spare:
            self._spare.stop()
        for name, watched in self._watched.items():
            adapter = ADAPTERS.get(name)
            for runner in filter(None, {watched.runner, getattr(adapter, "runner", None)}):
                runner.close()
                runner.join()
            if adapter:
                register(ExternalAdapter(watched.runner.reference))

    def _load(self, reference: Reference, then: Callable[[ExternalAdapter], None] = lambda _: None) -> None:
        spare, self._spare = self._spare, None
        name, runner = str(reference), Runner(reference, self._time_limit, spare)
        former = self._watched.get(name)
        if former and former.runner is not getattr(ADAPTERS.get(name), "runner", None):
            former.queue.cancel()
            former.runner.close()  # it was still loading
        self._watched[name] = watched = _Watched(
            runner, former.queue if former else self._store.workers.queue()
        )

        def loaded(adapter: ExternalAdapter) -> None:
            old = ADAPTERS.get(name)
            register(adapter)
            self._store.notify()
            if isinstance(old, ExternalAdapter) and old.runner:
                old.runner.close()
            then(adapter)
            self._starting.run(self._start_spare, lambda _: None)

        watched.queue.run(lambda: ExternalAdapter(reference, runner), loaded)

    def _start_spare(self) -> None:
        """Start a process in advance, so that the next reload need not wait for Python and NumPy."""
        if self._spare is None:
            self._spare = HostProcess()

    def _chosen(self, adapter: ExternalAdapter) -> None:
        store, reference = self._store, adapter.reference
        store.set(message=None)
        if adapter.error and adapter.error.classes:
            choices = {
                name: partial(self.choose, replace(reference, class_name=name))
                for name in adapter.error.classes
            }
            question = tr("Which class of {file} is the model?", file=reference.short_source)
            ask(self._window, tr("Open my model"), question, choices)
            return
        self._recent.remember(adapter.name)
        if not store.session.lesson:
            edits.explore(store)
        edits.choose_model(store, adapter.name)
        self._greet(reference)

    def _greet_given_model(self) -> None:
        session, adapter = self._store.session, self._store.adapter
        if (
            isinstance(adapter, ExternalAdapter)
            and adapter.runner
            and not (session.message or session.lesson)
        ):
            self._greet(adapter.reference)

    def _greet(self, reference: Reference) -> None:
        if reference.is_file and reference.short_source != SESSION_NOTEBOOK:
            self._store.tell(
                tr("Edit {file} in any editor: each save redraws the picture.", file=reference.short_source),
                (tr("Check it against ours"), partial(edits.open_view, self._store, CHECK.name)),
            )

    def _look_at_files(self) -> None:
        for name in self._store.document.models:
            if (watched := self._watched.get(name)) and (saved := watched.runner.saved_files()):
                watched.missed += 1
                if all(saved.values()) or watched.missed >= GLANCES_UNTIL_GONE:
                    self._load(watched.runner.reference)

    def _permit(self) -> None:
        if adapter := unavailable_model(self._store.document):
            if beside := namesake(adapter.reference, folder_of_work(self._store)):
                self._move(adapter, beside.source)
            else:
                self._load(adapter.reference)

    def _locate(self) -> None:
        if lost := unavailable_model(self._store.document):
            self._choose_file(lambda path: self._move(lost, str(path)), folder_of_work(self._store))

    def _move(self, lost: ExternalAdapter, source: str) -> None:
        def found(adapter: ExternalAdapter) -> None:
            self._moved[lost.name] = adapter.name
            self._follow_moves()

        self._load(replace(lost.reference, source=source).absolute(), found)

    def _follow_moves(self) -> None:
        """Rename moved models in the current document.

        Other lesson steps and undo states keep the old name.
        """
        for name in self._store.document.models:
            new = self._moved.get(name)
            if new and is_unavailable(ADAPTERS[name]) and not is_unavailable(ADAPTERS[new]):
                self._store.amend(partial(documents.renaming_model, old=name, new=new))

    def _choose_file(self, then: Callable[[Path], None], folder: Path | None = None) -> None:
        ask_path_to_open(
            self._window, tr("Open my model"), [tr("Python files and notebooks (*.py *.ipynb)")], then, folder
        )

    def _choose_named(self, text: str) -> None:
        if reference := Reference.parse(text.strip()):
            self.choose(reference.absolute())
        else:
            self._store.complain(tr("Write it as package.module:Class, not “{text}”.", text=text))

    def _choose_module(self) -> None:
        prompt = tr("The model, as package.module:Class")
        ask_text(
            self._window, tr("Open my model"), prompt, "sklearn.naive_bayes:GaussianNB", self._choose_named
        )

    def _choose_time_limit(self) -> None:
        def typed(text: str) -> None:
            try:
                self._time_limit = parse_time_limit(text)
            except UserError as error:
                self._store.complain(str(error))
                return
            for name, watched in list(self._watched.items()):
                watched.runner.time_limit = self._time_limit
                if name in self._store.document.models:
                    self._load(watched.runner.reference)

        prompt = tr("Seconds that one call of your code may take")
        ask_text(self._window, tr("Time limit"), prompt, f"{self._time_limit:g}", typed)

    def _copy(self, template: Template) -> None:
        def write(path: Path) -> None:
            self._actions.tasks.run(
                tr("Writing {file}…", file=path.name),
                lambda: write_atomically(path, template.path.read_bytes()),
                lambda _: self.open(path),
            )

        endings = itertools.chain([""], (f"_{number}" for number in itertools.count(2)))
        paths = (last_folder() / f"my_{template.path.stem}{ending}.py" for ending in endings)
        suggestion = next(path for path in paths if stamp_of(str(path)) is None)
        ask_path_to_save(self._window, tr("New model"), suggestion, tr("Python file"), write)

    def _show_folder(self) -> None:
        if isinstance(adapter := self._store.adapter, ExternalAdapter):
            QDesktopServices.openUrl(QUrl.fromLocalFile(str(Path(adapter.reference.source).parent)))
