"""Makes the pictures in assets/pictures from the real window: python -m tests.pictures

With BOUNDARY_LAB_LANGUAGE=zh it makes the Chinese README's picture.
"""

import os
import re
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QPoint

from playground.core.assets import ASSETS
from playground.core.messages import ENGLISH, choose_language, language

choose_language(os.environ.get("BOUNDARY_LAB_LANGUAGE", ENGLISH))  # before any module translates a constant

from playground.engine import documents  # noqa: E402
from playground.render.export import export_figure  # noqa: E402
from playground.render.options import figure_options  # noqa: E402
from playground.render.scene import Scene  # noqa: E402
from playground.render.startup import start_with_display  # noqa: E402
from tests.driver import Driver, pixels  # noqa: E402

FOLDER, DOCS = ASSETS / "pictures", ASSETS.parent / "docs"
FRAMES = 14
FRAME_TIME, PAUSE = 90, 900  # ms


def photograph(app):
    image = app.settle().window.grab().toImage()
    return Image.fromarray(pixels(image)[..., 2::-1].astype(np.uint8))


def drag_frames(app):
    """One point of the second class goes round a loop in the first class's territory."""
    points = app.dataset.points
    row = np.argmin(
        np.hypot(*(points - (0.1, 0.55)).T) + 9 * (app.dataset.labels == 0) + 9 * app.dataset.is_test
    )
    start = spot = app.settle().spot(points[row])
    app.press(start)
    for angle in np.linspace(0, 2 * np.pi, FRAMES + 1)[1:]:
        spot = start + QPoint(round(-85 * np.sin(angle)), round(70 * (np.cos(angle) - 1)))
        app.move(spot)
        yield photograph(app)
    app.release(spot)
    yield photograph(app)


def shared_palette(frames):
    """With one palette, a GIF stores only the pixels that change."""
    strip = Image.fromarray(np.vstack([np.asarray(frame) for frame in frames]))
    return strip.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)


def make_tour(app):
    frames = []
    app.store.edit("Set C", lambda document: document.with_params({"C": 100.0}))
    for model, view in (("svm", "street"), ("tree", "diagram"), ("forest", "why"), ("knn", "why")):
        app.store.edit(
            "Choose", lambda document, m=model, v=view: replace(document.with_model(m), open_view=v)
        )
        frames += drag_frames(app)
    times = ([FRAME_TIME] * FRAMES + [PAUSE]) * 4
    palette = shared_palette(frames[:: FRAMES + 1])
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(FOLDER / "tour.gif", save_all=True, append_images=rest, duration=times, loop=0, optimize=True)


def save(picture, name):
    """With a palette, a picture takes a third of the room."""
    picture.quantize(256, kmeans=2).save(FOLDER / f"{name}.png", optimize=True)


def make_window(app):
    save(photograph(app), "window" if language() == ENGLISH else f"window-{language()}")


def make_learn(app):
    app.push("Learn")
    app.settle().push("What does C do in an SVM?")
    save(photograph(app), "learn")


def make_exercise(app):
    app.key("Ctrl+N")
    app.settle().push("Hard")
    app.store.edit("Set", lambda document: document.with_params({"kernel": "linear"}))
    app.key("Ctrl+T")
    for line in ("3, 3, 正", "4, 3, 正", "1, 1, 负"):
        app.type(app.settle().window.focusWidget(), line)
    app.open_view("worked")
    save(photograph(app), "exercise")


def make_check(app):
    """The manual's own KNN, with the mistake that the manual names."""
    (code,) = re.findall(r"```python\n(.*?)```", (DOCS / "own-models.md").read_text("utf-8"), re.DOTALL)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "my_knn.py")
        path.write_text(code.replace("[: self.k]", "[1 : self.k + 1]"))
        app.window.open_file(path)
        app.settle().open_view("check")
        save(photograph(app), "check")


def make_table(app):
    app.command("data.load.penguins")
    app.settle().push("Use all features")
    app.key("S")
    app.settle().pick(app.workspace.data.features.axes[1], "flipper length (mm)")
    app.settle().open_view("importance")
    save(photograph(app), "table")


def make_figure(app):
    app.command("compare.svm.gamma")
    scene = Scene(app.document, [result.outcome for result in app.settle().store.session.results if result])
    export_figure(scene.plane, figure_options(size="1280x480"), FOLDER / "figure.png")
    save(Image.open(FOLDER / "figure.png").convert("RGB"), "figure")


ALL = make_window, make_learn, make_exercise, make_check, make_table, make_figure, make_tour

if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    start_with_display()
    for make in ALL if language() == ENGLISH else (make_window,):
        with tempfile.TemporaryDirectory() as home:
            driver = Driver(documents.opening_example(), Path(home)).settle()
            make(driver)
            driver.close()
