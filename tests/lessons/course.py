"""The built-in lessons, as the tests look at them."""

from contextlib import contextmanager
from importlib import import_module
from pkgutil import walk_packages

import numpy as np

from playground import explain, models
from playground.core import messages
from playground.engine.fitting import attempt
from playground.lessons.lesson_file import builtin_lessons, load_lesson
from playground.lessons.narration import Narrator, passage_at
from playground.lessons.scenes import with_scene

LANGUAGES = [code for code in messages.languages() if code != messages.ENGLISH]
OTHER_SEEDS = range(100, 106)


def lesson(name):
    return load_lesson(builtin_lessons()[name])


@contextmanager
def speaking(code):
    """Constants that were translated on import stay English."""
    for package in (explain, models):
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    messages.choose_language(code)
    try:
        yield
    finally:
        messages.choose_language(messages.ENGLISH)


def step(name, title):
    (found,) = (step for step in lesson(name).steps if step.title == title)
    return found


def blocks_at(place):
    passage = passage_at(place, place.scene)
    options = (block for option in passage.options.values() for block in option)
    return [*passage.setting, *passage.question, *options, *passage.explanation]


def fit_of(scene, pane=1):
    return attempt(scene.spec(pane - 1)).fit


def measure(scene, request):
    return Narrator(scene).measure(request)


def samples(scene):
    """The scene on other samples of its generator: a claim must not rest on a lucky one."""
    return [with_scene(scene, {"seed": seed}) for seed in OTHER_SEEDS]


def here_and_in_general(scene, *requests):
    """The measurements on the lesson's own sample, then their means over other samples."""
    table = np.array([[measure(one, request) for request in requests] for one in (scene, *samples(scene))])
    return table[0], table[1:].mean(axis=0)


def words(blocks):
    spans = (span for block in blocks for span in block)
    return "".join(
        span if isinstance(span, str) else getattr(span, "text", None) or span.tex for span in spans
    )
