"""Which steps of the built-in lessons the student has been through, remembered between launches."""

from playground.lessons.lesson import Bookmark
from playground.lessons.lesson_file import builtin_lessons, builtin_name, builtin_outline
from playground.ui.store import Store


def steps_done(store: Store, name: str) -> set[int]:
    kept = str(store.settings.value(f"progress/{name}", "")).split()
    return {index for index in range(builtin_outline(builtin_lessons()[name]).steps) if str(index) in kept}


def step_to_resume(store: Store, name: str) -> int:
    """The first step that is not done, or step 0 if all are."""
    count = builtin_outline(builtin_lessons()[name]).steps
    return min(set(range(count)) - steps_done(store, name), default=0)


def record_progress(store: Store, place: Bookmark | None) -> None:
    """Mark a step as done. A question counts once its answer has been seen."""
    if place and not place.asking and (name := builtin_name(place.lesson)):
        done = sorted(steps_done(store, name) | {place.index})
        store.settings.setValue(f"progress/{name}", " ".join(map(str, done)))
