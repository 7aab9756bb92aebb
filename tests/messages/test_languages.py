import ast
import shutil
import sys

import numpy as np
import pytest

import boundary_lab
from algorithms.neighbors import KNN
from playground.core import messages
from playground.core.messages import best_language, choose_language, tr, trn
from playground.render.fonts import missing_font_note
from tests.messages.running import output_of, run

UNSET = dict.fromkeys(("BOUNDARY_LAB_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES"))
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="sets up the system through variables")
WRITE_FILES = """
import sys
from pathlib import Path
from playground.core.messages import choose_language
choose_language(sys.argv[1])
from playground.core.features import on_components
from playground.engine.fitting import attempt
from playground.engine import documents
from playground.tables import exporting
from playground.files import saved, script
document = documents.with_named_data(documents.blank_document(), "iris").with_model("forest")
document = documents.with_dataset(document, on_components(document.dataset))
folder = Path(sys.argv[2])
saved.save_document(document, folder / "work.blab")
(folder / "points.csv").write_text(exporting.csv_text(document.dataset))
(folder / "fit.py").write_text(script.python_script(attempt(document.spec()).fit, document.limits.box))
"""


@pytest.fixture
def back_to_english():
    yield
    choose_language("en")


@pytest.fixture
def chinese_font(qapp):
    if missing_font_note(["支持向量"]):
        pytest.skip("no Chinese font is installed")


@pytest.mark.parametrize(
    ("preferred", "code"),
    [
        (["zh-Hans-CN", "en-US"], "zh"),
        (["zh_CN.UTF-8"], "zh"),
        (["en-GB", "zh-CN"], "en"),
        (["", "tlh", "zh"], "zh"),
        (["C"], "en"),
    ],
)
def test_the_first_language_on_offer_is_taken(preferred, code):
    assert best_language(preferred) == code


def test_a_space_is_kept_beside_a_latin_name_only(back_to_english):
    choose_language("zh")
    filled = [tr("Accuracy against {name}", name=name) for name in ("C", "深度", "采样数 n")]
    assert filled == ["准确率随 C 的变化", "准确率随深度的变化", "准确率随采样数 n 的变化"]
    assert trn("{n:,} tree", "{n:,} trees", 2000) == "2,000 棵树"


def test_a_third_language_is_only_a_file(tmp_path, monkeypatch, launch, back_to_english):
    from playground.cli.arguments import parse_arguments

    (tmp_path / "de").mkdir()
    (tmp_path / "de" / "boundary_lab.po").write_text('msgid "Save"\nmsgstr "Speichern"\n')
    monkeypatch.setattr(messages, "LOCALES", tmp_path)
    assert parse_arguments(["--language", "de"]).language == "de"
    assert launch().window.commands["language.de"].text() == "Deutsch"
    choose_language("de-AT")
    assert (tr("Save"), tr("Open")) == ("Speichern", "Open")


@linux_only
def test_the_flag_beats_the_menu_which_beats_the_system(app, tmp_path):
    def usage(*flags, system):
        return output_of("main.py", "--help", *flags, **UNSET, LANG=system, XDG_DATA_HOME=tmp_path)[:2]

    assert usage(system="zh_CN.UTF-8") == "用法"
    app.command("language.en")
    (tmp_path / "boundary-lab").mkdir()
    shutil.copy(app.store.settings.fileName(), tmp_path / "boundary-lab")
    assert usage(system="zh_CN.UTF-8") == "us"
    assert usage("--language", "zh", system="C") == "用法"


def test_the_menu_shows_the_remembered_choice(launch):
    (first := launch()).command("language.zh")
    first.push("以后再说", first.dialog())
    commands = launch().window.commands
    assert commands["language.zh"].isChecked() and not commands["language.system"].isChecked()


def test_a_mistake_in_the_flags_is_told_in_the_language():
    assert "无法识别的参数：--bad" in run("main.py", "--language=zh", "--bad").stderr


def test_files_and_reports_do_not_depend_on_the_language(tmp_path):
    made = []
    for code in ("en", "zh"):
        (folder := tmp_path / code).mkdir()
        output_of("-c", WRITE_FILES, code, folder)
        flags = "--language", code, "--set", "max_samples=all", "--report"
        program = ast.parse((folder / "fit.py").read_bytes()).body[1:]  # its comments are translated
        made.append(
            [
                output_of("main.py", folder / "work.blab", *flags),
                *((folder / name).read_bytes() for name in ("work.blab", "points.csv")),
                *map(ast.dump, program),
            ]
        )
    assert made[0] == made[1]


def test_plot_takes_a_language(tmp_path, chinese_font):
    X, y = np.array([[0.0, 0], [1, 1], [2, 0]]), np.array([0, 1, 0])
    boundary_lab.plot(KNN(1).fit(X, y), X, y, size=(640, 480), language="zh").save(tmp_path / "a.svg")
    assert "个点" in (tmp_path / "a.svg").read_text(encoding="utf-8")
    with pytest.raises(ValueError, match="one of en, "):
        boundary_lab.show(language="Chinese")


@linux_only
def test_with_no_chinese_font_english_says_how_to_get_one(tmp_path):
    fonts = tmp_path / "fonts.conf"
    fonts.write_text(f"<fontconfig><dir>{tmp_path}</dir><cachedir>{tmp_path}</cachedir></fontconfig>")
    result = run("main.py", "--language", "zh", "--export", tmp_path / "a.png", FONTCONFIG_FILE=fonts)
    assert "No installed font has Chinese" in result.stderr and "fonts-noto-cjk" in result.stderr


def test_nothing_is_clipped_in_chinese(chinese_font):
    assert output_of("-m", "tests.messages.clipping", "zh").splitlines() == []
