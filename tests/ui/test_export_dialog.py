import numpy as np
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from playground.cli import main
from playground.files import saved
from tests.documents import generated
from tests.driver import pixels


def opened(launch, tmp_path):
    saved.save_document(generated(model="tree"), tmp_path / "work.blab")
    app = launch(saved.load_document(tmp_path / "work.blab")).settle()
    app.key("Ctrl+E")
    return app, app.dialog()


def retype(box, text):
    box.selectAll()
    QTest.keyClicks(box, text)


def test_style_and_words_show_in_the_preview_and_match_the_flags(launch, tmp_path):
    app, dialog = opened(launch, tmp_path)
    app.pick(dialog.look, "Print: black and white")
    assert not np.ptp(pixels(dialog.preview.image)[..., :3], axis=2).any() and not dialog.dark.isEnabled()
    flags = {"--title": dialog.title, "--caption": dialog.caption_text, "--x-name": dialog.names[0]}
    for flag, box in flags.items():
        before = dialog.preview.image
        retype(box, f"my {flag}")
        assert app.settle() and dialog.preview.image != before
    app.push("Save…", dialog)
    app.choose_file(tmp_path / "dialog.png")
    words = [f"{flag}=my {flag}" for flag in flags]
    assert (
        main([str(tmp_path / "work.blab"), "--export", str(tmp_path / "flags.png"), "--style=print", *words])
        == 0
    )
    assert QImage(tmp_path / "dialog.png") == QImage(tmp_path / "flags.png")


def test_a_sweep_is_checked_previewed_and_saved(launch, tmp_path):
    app, dialog = opened(launch, tmp_path)
    document = app.document
    app.pick(dialog.motion, dialog.motion.itemText(dialog.motion.findData("max_depth")))
    retype(dialog.values, "1 : deep")
    assert app.settle() and "must be a number" in dialog.problem.text()
    retype(dialog.values, "1 : 3")
    assert app.settle() and not dialog.problem.text()
    middle = dialog.preview.image
    QTest.keyClick(dialog.frame, Qt.Key.Key_Home)
    assert app.settle() and dialog.preview.image != middle
    app.push("Save…", dialog)
    app.choose_file(tmp_path / "sweep.gif")
    with Image.open(tmp_path / "sweep.gif") as gif:
        assert gif.n_frames == 3
    assert app.document == document
