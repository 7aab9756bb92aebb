"""A step's sentences stay true after the edits that it invites."""

import re
from dataclasses import replace

import pytest

from playground.engine.documents import with_setting, with_standardize
from playground.lessons.lesson import Bookmark
from playground.lessons.lesson_file import builtin_lessons
from playground.lessons.narration import passage_at
from tests.lessons.course import fit_of, lesson, measure, speaking, step, words


def said(name, title, edit, code, revealed=False):
    place = Bookmark(lesson(name), lesson(name).steps.index(step(name, title)), revealed)
    with speaking(code):
        passage = passage_at(place, edit(place.scene))
    return words([*passage.setting, *passage.explanation])


def dragged(scene, row, to):
    return replace(scene, dataset=scene.dataset.moving(row, to))


@pytest.mark.parametrize(
    ("code", "before", "now"),
    [("en", "left it 1.34 wide", "now: {:.3g}."), ("zh", "改变 1.34 的", "宽度：{:.3g}。")],
)
def test_the_old_width_and_the_new_are_told_apart_after_a_drag(code, before, now):
    scene = step("margin", "Which points matter?").revealed
    row = fit_of(scene).model.support_[0]
    moved = dragged(scene, row, scene.dataset.points[row] * 0.3)
    text = said("margin", "Which points matter?", lambda _: moved, code, revealed=True)
    assert measure(moved, "margin") < 1.2
    assert before in text
    assert text.endswith(now.format(measure(moved, "margin")))


@pytest.mark.parametrize("code", ["en", "zh"])
@pytest.mark.parametrize(
    ("name", "title", "edit", "en", "zh"),
    [
        ("margin-by-hand", "The whole solution", lambda scene: dragged(scene, 1, (2.5, 2)),
         "With point 2 at (4, 3), its y f = 1.5", "位于 (4, 3) 时，y f = 1.5"),
        ("soft-margin", "Bias and variance", lambda scene: with_setting(scene, "C", 1000),
         "At C = 0.01 this SVM is too stiff", "C = 0.01 时，边界太僵硬"),
        ("scaling", "Standardise", lambda scene: with_standardize(scene, False),
         "With it on, both features count alike", "开启标准化时，两个特征同等重要"),
        ("dimensions", "Lifting the curse", lambda scene: scene.with_options("curse", {"scale": 1}),
         "At a scale of 0.4", "噪声尺度为 0.4"),
        ("forests", "A majority vote", lambda scene: with_setting(scene, "n_estimators", 1),
         "In a forest of many trees, most agree", "树足够多时"),
        ("kernels", "A sum of bumps", lambda scene: with_setting(scene, "gamma", 0.01),
         "The larger \\gamma is", "\\gamma 越大"),
    ],
)  # fmt: skip
def test_a_claim_names_the_setting_at_which_it_holds(code, name, title, edit, en, zh):
    assert {"en": en, "zh": zh}[code] in said(name, title, edit, code)


@pytest.mark.parametrize("name", builtin_lessons())
def test_no_live_number_is_called_unchanged_where_a_step_invites_a_change(name):
    for one in lesson(name).steps:
        if one.controls or re.search(r"\b(drag|move|erase|press)\b", one.text + one.answer, re.IGNORECASE):
            chinese = one.translation("zh")
            assert not re.search(
                r"(still|仍.) \{\w+\}", one.text + one.answer + chinese.text + chinese.answer
            )
