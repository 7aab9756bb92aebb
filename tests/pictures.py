"""Makes the pictures in assets/pictures from the real window: python -m tests.pictures

With BOUNDARY_LAB_LANGUAGE=zh it makes the Chinese README's picture.
"""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QPoint

from playground.core.assets import ASSETS
from playground.core.messages import ENGLISH, choose_language, language

choose_language(os.environ.get("BOUNDARY_LAB_LANGUAGE", ENGLISH))  # before any module translates a constant

from playground.engine.documents import opening_example  # noqa: E402
from playground.render.startup import start_with_display  # noqa: E402
from tests.driver import Driver, pixels  # noqa: E402

FOLDER = ASSETS / "pictures"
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
    for model, view in (("svm", "arithmetic"), ("tree", "diagram"), ("forest", "oob"), ("knn", "why")):
        app.store.edit(
            "Choose", lambda document, m=model, v=view: replace(document.with_model(m), open_view=v)
        )
        frames += drag_frames(app)
    times = ([FRAME_TIME] * FRAMES + [PAUSE]) * 4
    palette = shared_palette(frames[:: FRAMES + 1])
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(FOLDER / "tour.gif", save_all=True, append_images=rest, duration=times, loop=0, optimize=True)


def make_window(app):
    app.store.amend(lambda document: replace(document, open_view="why", probe=(0.45, 0.7)))
    name = "window.png" if language() == ENGLISH else f"window-{language()}.png"
    photograph(app).save(FOLDER / name, optimize=True)


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    start_with_display()
    for make in (make_window, make_tour) if language() == ENGLISH else (make_window,):
        with tempfile.TemporaryDirectory() as home:
            driver = Driver(opening_example(), Path(home)).settle()
            make(driver)
            driver.close()
