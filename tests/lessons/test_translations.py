"""A lesson's words in other languages: the built-in ones, the fallback, and the file."""

import json
import re
import shutil
import subprocess
from dataclasses import astuple, replace

import pytest

from playground.core.errors import UserError
from playground.core.text import TYPED_FORMULA, Math
from playground.engine.documents import blank_document
from playground.explain.questions import ChoiceQuestion
from playground.lessons.lesson import Lesson, LessonStep, LessonWords, StepWords
from playground.lessons.lesson_file import builtin_lessons, builtin_outline, load_lesson, save_lesson
from playground.lessons.narration import MARKUP, Narrator
from playground.render.fonts import missing_font_note
from playground.render.formulas import formula
from playground.render.handout import export_handout
from playground.render.theme import LIGHT
from tests.lessons.course import LANGUAGES, blocks_at, lesson, speaking, words

STEP = LessonStep(
    "One", "Text.", blank_document(), "Answer.", None, (), "Why?", ("Yes", "No"),
    ChoiceQuestion(("always", "")),
    {"zh": StepWords("一", "正文。", choices=("", "否")), "fr": StepWords(answer="Réponse.")},
)  # fmt: skip
TRIAL = Lesson("Trial", (STEP,), "About.", {"zh": LessonWords("试讲")})


def text_pairs(one, code):
    """Each of a lesson's own texts, with its translation."""
    yield from zip((one.title, one.description), astuple(one.translation(code)), strict=True)
    for step in one.steps:
        other = step.translation(code)
        yield from (
            (getattr(step, name), getattr(other, name)) for name in ("title", "text", "prompt", "answer")
        )
        yield from zip(step.choices, other.choices, strict=True)


def placeholders(text):
    return {part for part in MARKUP.findall(text) if part.startswith("{")}


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.parametrize("name", builtin_lessons())
def test_every_built_in_text_is_translated_with_the_same_numbers_and_sound_markup(qapp, name, code):
    for own, translated in text_pairs(lesson(name), code):
        assert bool(translated) == bool(own), own
        assert translated != own or not re.search("[a-z]{3}", own), own
        assert placeholders(translated) == placeholders(own), own
        assert not set(MARKUP.sub("", translated)) & set("{}$*\\"), translated
        unmeasured = MARKUP.sub(lambda part: "1" if part[0].startswith("{") else part[0], translated)
        spans = (span for block in Narrator(blank_document()).paragraphs(unmeasured) for span in block)
        assert all(formula(span.tex) for span in spans if isinstance(span, Math)), translated


@pytest.mark.parametrize("name", builtin_lessons())
def test_the_chinese_has_full_width_punctuation_and_spaces_round_latin(name):
    for _, text in text_pairs(lesson(name), "zh"):
        plain = re.sub(rf"{TYPED_FORMULA}|\{{.*?\}}", "x", text).replace("**", "")
        assert not re.search(r"[一-鿿][!-~]|[!-~][一-鿿]| [，。：；（）]|[，。：；（）] ", plain), text


def test_what_is_not_translated_shows_in_the_lessons_own_words():
    asked, answered = TRIAL.places()
    with speaking("zh"):
        assert (STEP.words.title, TRIAL.words) == ("一", LessonWords("试讲", "About."))
        assert (words(blocks_at(asked)), words(blocks_at(answered))) == (
            "正文。Why?Yes否",
            "Why?Yes否Answer.",
        )
        assert replace(STEP, text="").words.text == ""
        assert builtin_outline(builtin_lessons()["kernels"]).title == "核技巧"
    assert words(blocks_at(asked)) == "Text.Why?YesNo"
    assert builtin_outline(builtin_lessons()["kernels"]).title == "The kernel trick"


def test_a_choice_that_is_removed_takes_its_translations_with_it():
    shorter = STEP.with_question(ChoiceQuestion(("always",)), ("Yes",))
    again = shorter.with_question(STEP.question, ("Yes", "Perhaps"))
    assert again.translation("zh") == StepWords("一", "正文。", choices=("", ""))


def test_a_saved_lesson_keeps_every_language_whatever_the_windows(tmp_path):
    save_lesson(TRIAL, first := tmp_path / "first.lesson")
    with speaking("zh"):
        loaded = load_lesson(first)
        save_lesson(loaded, second := tmp_path / "second.lesson")
    assert (loaded.translations, loaded.steps[0].translations) == (TRIAL.translations, STEP.translations)
    assert second.read_bytes() == first.read_bytes()


@pytest.mark.parametrize(
    ("translations", "complaint"),
    [
        ([], "“translations” must be an object"),
        ({"Chinese": {}}, "“Chinese” is not a language code"),
        ({"zh": "一"}, "“zh” must be an object"),
        ({"zh": {"scene": {}}}, "“zh” has no field “scene”"),
        ({"zh": {"title": 1}}, "“title” must be text"),
        ({"zh": {"choices": ["是"]}}, "“choices”"),
    ],
)
@pytest.mark.parametrize("in_step", [False, True])
def test_a_damaged_translation_is_refused(tmp_path, translations, complaint, in_step):
    save_lesson(TRIAL, path := tmp_path / "trial.lesson")
    saved = json.loads(path.read_text(encoding="utf-8"))
    (saved["steps"][0] if in_step else saved)["translations"] = translations
    path.write_text(json.dumps(saved), encoding="utf-8")
    with pytest.raises(UserError, match=complaint):
        load_lesson(path)


def test_a_chinese_handout_can_be_searched(qapp, tmp_path):
    if not shutil.which("pdftotext") or missing_font_note(["手"]):
        pytest.skip("needs pdftotext and a Chinese font")
    with speaking("zh"):
        export_handout(lesson("margin-by-hand"), LIGHT, path := tmp_path / "handout.pdf")
    text = subprocess.run(["pdftotext", path, "-"], capture_output=True, encoding="utf-8", check=True).stdout
    assert all(phrase in text for phrase in ("手算", "《统计学习方法》", "支持向量", "大于", "一遍"))
    assert not re.search("[\u2e80-\u2fdf]", text)  # radicals that look like characters
