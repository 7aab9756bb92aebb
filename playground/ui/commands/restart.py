"""Starting again in another language. The next window takes over the work, saved or not."""

import contextlib
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QProcess

from playground.core.document import Document
from playground.core.messages import tr
from playground.external.process import app_command
from playground.lessons.lesson import Bookmark
from playground.lessons.lesson_file import builtin_lessons, builtin_name, load_lesson
from playground.lessons.practice import ProblemCode, practice_lesson
from playground.ui.commands.actions import Actions
from playground.ui.store import Store
from playground.ui.work import DOCUMENT, Work

SETTING = "handed_over"  # what the copy of the work does not hold


def _copy_path(store: Store) -> Path:
    """Among the crash copies, so that it is offered if it is not taken over."""
    return store.home / "unsaved" / f"handed-over{DOCUMENT.suffix}"


def _scene_path(store: Store) -> Path:
    """For a drag that a lesson asked for, which is never offered for saving."""
    return store.home / f"handed-over-scene{DOCUMENT.suffix}"


def _save_all(copies: dict[Path, Document]) -> None:
    for path, document in copies.items():
        DOCUMENT.save(document, path)


def restart(actions: Actions, close: Callable[[], None], language: str) -> None:
    store, queue = actions.store, actions.store.workers.queue(saves=True)

    def write() -> None:
        content, shown = store.own_work.content, store.work
        copies = {_copy_path(store): content}
        if with_scene := store.session.lesson is not None and shown.modified and not shown.worth_saving:
            copies[_scene_path(store)] = shown.content
        with contextlib.suppress(OSError):  # the write then names the cause
            _copy_path(store).parent.mkdir(parents=True, exist_ok=True)
        queue.run(partial(_save_all, copies), lambda _: start(content, with_scene))

    def start(written: Document, with_scene: bool) -> None:
        work, place = store.own_work, store.session.lesson
        if not written.same_work(work.content):  # edited during the write
            write()
            return
        state = {
            "path": work.path and str(work.path.absolute()),
            "source": work.source and str(work.source.absolute()),
            "stamp": work.stamp,
            "modified": work.modified,
            "learning": store.session.learning,
            "lesson": place and builtin_name(place.lesson),
            "problem": place and place.lesson.code,
            "place": place and {"index": place.index, "revealed": place.revealed, "alone": place.alone},
            "scene": with_scene,
        }
        store.settings.setValue(SETTING, json.dumps(state))
        store.settings.sync()
        program, *arguments = app_command()
        if QProcess.startDetached(program, [*arguments, "--language", language])[0]:
            close()
        else:
            store.settings.remove(SETTING)
            store.complain(tr("Boundary Lab could not start itself. Quit, and start it again."))

    actions.life_cycle.after_saving_lessons(write)


def take_over(store: Store) -> None:
    """Take over the work of the window that started this one, if one did."""
    if not (kept := store.settings.value(SETTING)):
        return
    state, copy = json.loads(str(kept)), _copy_path(store)
    store.settings.remove(SETTING)
    if not copy.exists():
        return
    content = DOCUMENT.load(copy)
    path, source = (state[name] and Path(state[name]) for name in ("path", "source"))
    store.open_work(
        Work(DOCUMENT, content, None if state["modified"] else content, path, state["stamp"], source)
    )
    store.set(learning=state["learning"])
    if state["lesson"]:
        store.go_to(Bookmark(load_lesson(builtin_lessons()[state["lesson"]]), **state["place"]))
    elif state["problem"]:
        store.go_to(Bookmark(practice_lesson(ProblemCode.typed(state["problem"], "")), **state["place"]))
    if state["scene"] and store.session.lesson:
        store.amend(lambda _: DOCUMENT.load(_scene_path(store)))
    _scene_path(store).unlink(missing_ok=True)
    copy.unlink()
