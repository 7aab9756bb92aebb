"""The Lessons menu."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from playground.core.lesson import Bookmark, Lesson
from playground.core.messages import tr
from playground.files import lessons
from playground.render.handout import export_handout
from playground.render.theme import LIGHT
from playground.ui.commands.actions import Actions
from playground.ui.dialogs.lesson_editor import LessonEditor
from playground.ui.dialogs.questions import ask_path_to_open, ask_path_to_save
from playground.ui.widgets.basics import caption


class LessonCommands:
    def __init__(self, actions: Actions) -> None:
        self._window, self._store = actions.window, actions.store
        self._reading, self._writing = self._store.workers.lane(), self._store.workers.lane(keeps_all=True)
        self.editor: LessonEditor | None = None
        store, add, menu = self._store, actions.add, actions.menu("lessons", tr("&Lessons"))

        def in_lesson() -> bool:
            return store.session.lesson is not None

        for number, (name, path) in enumerate(lessons.builtin_lessons().items(), start=1):
            add(
                menu,
                f"lesson.start.{name}",
                f"&{number}  {caption(lessons.builtin_title(path))}",
                partial(self.start, path),
            )
        menu.addSeparator()
        add(menu, "lesson.next", "&Next step", self._forward, "PgDown", enabled=in_lesson)
        add(menu, "lesson.back", "&Previous step", self._back, "PgUp", enabled=in_lesson)
        add(menu, "lesson.reset", "&Reset this step", self._reset, "Ctrl+R", enabled=in_lesson)
        add(menu, "lesson.leave", "&Leave the lesson", lambda: store.go_to(None), "Ctrl+L", enabled=in_lesson)
        add(menu, "lesson.handout", "Export a &handout…", self._export_handout, enabled=in_lesson)
        menu.addSeparator()
        filters = [f"Lessons (*{lessons.SUFFIX})"]
        add(
            menu,
            "lesson.open",
            "&Open a lesson…",
            lambda: ask_path_to_open(self._window, "Open", filters, self.start),
        )
        add(menu, "lesson.write", "&Write a lesson…", self._write)

    def start(self, path: Path, at_end: bool = False) -> None:
        def begin(lesson: Lesson) -> None:
            last = len(lesson.steps) - 1
            self._store.go_to(
                Bookmark(lesson, last, bool(lesson.steps[last].answer)) if at_end else Bookmark(lesson)
            )

        self._reading.run(partial(lessons.load_lesson, path), begin)

    def after_saving(self, proceed: Callable[[], None]) -> None:
        if self.editor:
            self.editor.after_saving(proceed)
        else:
            proceed()

    def _forward(self) -> None:
        if place := self._store.session.lesson:
            if following := place.following():
                self._store.go_to(following)
            elif path := lessons.adjoining_lesson(place.lesson, 1):
                self.start(path)
            elif not self._store.session.presenting:  # one click too many must not show the class other work
                self._store.go_to(None)

    def _back(self) -> None:
        if place := self._store.session.lesson:
            if preceding := place.preceding():
                self._store.go_to(preceding)
            elif path := lessons.adjoining_lesson(place.lesson, -1):
                self.start(path, at_end=True)

    def _reset(self) -> None:
        if place := self._store.session.lesson:
            self._store.edit("Reset step", lambda _: place.scene)

    def _export_handout(self) -> None:
        store, place = self._store, self._store.session.lesson

        def write(path: Path) -> None:
            if place:
                store.tell(f"Writing {path.name}…")
                job = partial(export_handout, place.lesson, LIGHT, path)
                self._writing.run(job, lambda _: store.tell(f"Exported {path.name}."))

        ask_path_to_save(self._window, "Export a handout", Path("handout.pdf"), "PDF", write)

    def _write(self) -> None:
        self.editor = self.editor or LessonEditor(self._window, self._store)
        self.editor.show()
        self.editor.raise_()
