"""The Lessons menu."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from playground.core.messages import tr
from playground.lessons import lesson_file
from playground.lessons.lesson import Lesson
from playground.render.theme import LIGHT
from playground.ui.answering import Answering
from playground.ui.commands.actions import Actions
from playground.ui.dialogs.questions import ask_lesson_to_open, ask_path_to_save
from playground.ui.progress import record_progress
from playground.ui.widgets.basics import caption

if TYPE_CHECKING:
    from playground.ui.dialogs.lesson_editor import LessonEditor


class LessonCommands:
    def __init__(self, actions: Actions) -> None:
        self._actions, self._window, self._store = actions, actions.window, actions.store
        self._reading = self._store.workers.queue()
        self._answering = Answering(self._store)
        self.editor: LessonEditor | None = None
        store, menu = self._store, actions.menu("lessons", tr("&Lessons"))
        add = partial(actions.add, menu)

        def in_lesson() -> bool:
            return store.session.lesson is not None

        def on_stage() -> bool:
            return in_lesson() and store.session.presenting

        for number, (name, path) in enumerate(lesson_file.builtin_lessons().items(), start=1):
            title = caption(lesson_file.builtin_title(path))
            add(
                f"lesson.start.{name}",
                f"{number // 10 or ''}&{number % 10}  {title}",
                partial(self.start, path),
            )
        menu.addSeparator()
        add("lesson.next", tr("&Next step"), self._forward, "Ctrl+Right", "PgDown", enabled=in_lesson)
        add("lesson.back", tr("&Previous step"), self._back, "Ctrl+Left", "PgUp", enabled=in_lesson)
        # At other times these keys belong to the plane and the controls.
        add(
            "lesson.next_slide", tr("Next step, when presenting"), self._forward,
            "Right", "Space", "Return", "Enter", enabled=on_stage,
        )  # fmt: skip
        add(
            "lesson.previous_slide",
            tr("Previous step, when presenting"),
            self._back,
            "Left",
            enabled=on_stage,
        )
        add("lesson.reset", tr("&Reset this step"), self._reset, "Ctrl+R", enabled=in_lesson)
        add("lesson.leave", tr("&Leave the lesson"), lambda: store.go_to(None), enabled=in_lesson)
        menu.addSeparator()
        add("lesson.handout", tr("Export a &handout…"), partial(self._export, False), enabled=in_lesson)
        add(
            "lesson.worksheet", tr("Export a handout without &answers…"), partial(self._export, True),
            enabled=in_lesson,
        )  # fmt: skip
        add("lesson.open", tr("&Open a lesson…"), lambda: ask_lesson_to_open(self._window, self.start))
        add("lesson.write", tr("&Write a lesson…"), self._write)
        store.watch(lambda: store.session.lesson, partial(record_progress, store), in_gestures=False)

    def start(self, path: Path, at_end: bool = False) -> None:
        def begin(lesson: Lesson) -> None:
            self._store.go_to(list(lesson.places())[-1 if at_end else 0])

        self._reading.run(partial(lesson_file.load_lesson, path), begin)

    def _forward(self) -> None:
        if place := self._store.session.lesson:
            if place.asking:
                self._answering.submit(place)
            elif following := place.following():
                self._store.go_to(following)
            elif place.lesson.practice:
                self._store.request(f"practice.new.{place.lesson.practice}")
            elif path := lesson_file.adjoining_lesson(place.lesson, 1):
                self.start(path)
            elif not self._store.session.presenting:  # an extra click in a talk must not expose other work
                self._store.go_to(None)

    def _back(self) -> None:
        if place := self._store.session.lesson:
            if preceding := place.preceding():
                self._store.go_to(preceding)
            elif not place.alone and (path := lesson_file.adjoining_lesson(place.lesson, -1)):
                self.start(path, at_end=True)

    def _reset(self) -> None:
        if place := self._store.session.lesson:
            self._store.edit(tr("Reset step"), lambda _: place.scene)
            if place.asking:
                self._store.set(lesson=place.unanswered)

    def _export(self, questions_only: bool) -> None:
        from playground.render.handout import export_handout

        if not (place := self._store.session.lesson):
            return

        def write(path: Path) -> None:
            self._actions.tasks.export(
                path, partial(export_handout, place.lesson, LIGHT, path, questions_only)
            )

        ask_path_to_save(self._window, tr("Export a handout"), Path(tr("handout") + ".pdf"), "PDF", write)

    def _write(self) -> None:
        from playground.ui.dialogs.lesson_editor import LessonEditor

        self.editor = self.editor or LessonEditor(
            self._actions.window, self._actions.store, self._actions.life_cycle
        )
        self.editor.show()
        self.editor.raise_()
