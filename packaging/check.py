"""Unpacks the zip in dist/ into a folder with Chinese and spaces in its name, and uses it as a student would.

On Linux, `--wine` checks the Windows zip, and works the window with xdotool. Pictures go to dist/pictures.
"""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil
from PIL import Image, ImageChops, ImageGrab
from recipe import CONSOLE, REFERENCE_LIBRARIES, ROOT, SYSTEM, VERSION, WINDOWED

WINE = sys.argv[1:] == ["--wine"]
PICTURES = ROOT / "dist" / "pictures"
PATIENCE = 120  # seconds
MODEL = f"""
import collections, csv, dataclasses, fractions, heapq, importlib.util, itertools, pathlib, random, statistics
import multiprocessing
import numpy as np
import numpy.polynomial, numpy.testing, numpy.typing

for name in {REFERENCE_LIBRARIES}:
    assert not importlib.util.find_spec(name), name + " is in the build"

def centre(points):
    return points.mean(axis=0)

class Centroids:
    LABELS = (0, 1)

    def fit(self, X, y):
        self.labels = np.unique(y)
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            self.centres = np.array(pool.map(centre, [X[y == label] for label in self.labels]))
        print("拟合")
        return self

    def predict(self, X):
        pathlib.Path(__file__).with_name("predicted").touch()
        return self.labels[np.linalg.norm(X[:, None] - self.centres, axis=2).argmin(axis=1)]
"""


def require(condition: object, claim: str) -> None:
    if not condition:
        raise SystemExit(f"FAILED: {claim}")
    print(f"ok: {claim}", flush=True)


def eventually(condition: Callable[[], object], claim: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.5)
    require(condition(), claim)


def unpack(archive: Path, folder: Path) -> None:
    """With the tools that keep links and permissions."""
    if sys.platform == "darwin":
        subprocess.run(["ditto", "-x", "-k", archive, folder], check=True)
    elif sys.platform == "linux":
        subprocess.run(["unzip", "-q", archive, "-d", folder], check=True)
    else:
        shutil.unpack_archive(archive, folder)


def command(program: str) -> list[str]:
    folder = Path.cwd() / WINDOWED
    if WINE:
        return [str(ROOT / "packaging" / "wine-python"), "--exe", str(folder / f"{program}.exe")]
    return [
        str(folder / f"{WINDOWED}.app/Contents/MacOS" / program if SYSTEM == "macos" else folder / program)
    ]


def console(*flags: str) -> str:
    ran = subprocess.run([*command(CONSOLE), *flags], stdout=subprocess.PIPE, timeout=PATIENCE, check=True)
    return ran.stdout.decode(errors="replace")  # a Windows pipe is in the system's code page


def check_linux_libraries() -> None:
    """A wheel's own libraries are under its licence. Qt's ICU and the system's must be named."""
    inside, notices = Path(WINDOWED, "_internal"), Path(WINDOWED, "NOTICES.txt").read_text("utf-8")
    files = [*inside.glob("lib*.so*"), *inside.glob("PySide6/Qt/lib/*")]
    names = {re.split(r"[-.]|(?<=libpython)", file.name)[0] for file in files}
    unnamed = sorted(n for n in names - set(re.findall(r"\w+", notices)) if not n.startswith("libQt6"))
    require("libQt6Core" in names and not unnamed, f"every library has a notice (without one: {unnamed})")
    require(not list(inside.rglob("lib*gtk*")), "GTK is left out")


def check_flags() -> None:
    require(VERSION in console("--version"), "the console program starts")
    require("Lesser" in Path(WINDOWED, "NOTICES.txt").read_text("utf-8"), "the notices are there")
    require(json.loads(console("--dataset", "penguins", "--report"))["points"] == 342, "it has the data")
    require(console("--language", "zh", "--list") != console("--language", "en", "--list"), "it has Chinese")
    console("--lesson", "margin", "--export", "讲 义.pdf")
    require(Path("讲 义.pdf").read_bytes().startswith(b"%PDF"), "it exports a lesson's handout")
    Path("表 格.csv").write_text("x,y,类别\n0,0,甲\n0,1,甲\n3,0,乙\n3,1,乙\n", "utf-8")
    console("表 格.csv", "--model", "tree", "--steps", "--export", "步 骤.gif")
    with Image.open("步 骤.gif") as film:
        require(getattr(film, "n_frames", 1) > 1, "it steps through the textbook's source")
    console("表 格.csv", "--model", "我的 模型.py", "--export", "图 一.png")
    require(Path("predicted").exists(), "it runs a student's model, with no reference library inside")
    shutil.copy("图 一.png", PICTURES / "exported.png")
    Path("predicted").unlink()


@contextlib.contextmanager
def window(*flags: str) -> Iterator[None]:
    *runner, program = command(WINDOWED)
    # `start` gives it no console, like a double-click.
    process = subprocess.Popen([*runner, *(["start", "/wait", "/unix"] if WINE else []), program, *flags])
    try:
        yield
        require(process.poll() is None, "the window is still open")
    finally:
        if WINE:
            ImageGrab.grab().save(PICTURES / "last.png")
        # Under Wine they are not our children, but only they run from the folder that we made.
        for started in psutil.process_iter(["cmdline"]):
            if any(Path.cwd().name in word for word in started.info["cmdline"] or ()):
                with contextlib.suppress(psutil.NoSuchProcess):
                    started.kill()
        process.wait()


def xdotool(*words: str) -> str:
    return subprocess.run(["xdotool", *words], capture_output=True, text=True, check=False).stdout.strip()


def focus(title: str) -> None:
    search = ("search", "--onlyvisible", "--name", title)
    eventually(lambda: xdotool(*search), f"a window is called {title}")
    xdotool("windowfocus", "--sync", xdotool(*search).split()[-1])


def at_rest(name: str) -> Image.Image:
    before, after = None, ImageGrab.grab()
    while before is None or ImageChops.difference(before, after).getbbox():
        time.sleep(5)
        before, after = after, ImageGrab.grab()
    after.save(PICTURES / f"{name}.png")
    return after


def check_window() -> None:
    with window("--model", str(Path("我的 模型.py").absolute())):  # it starts in its own folder
        eventually(Path("predicted").exists, "the windowed program runs a student's model")
        if WINE:
            focus(". Boundary Lab$")
            at_rest("own-model")
    if WINE:
        with window("--lesson", "margin", "--language", "zh"):
            focus(". Boundary Lab$")
            first = at_rest("lesson-1")
            xdotool("key", "ctrl+Right")
            require(ImageChops.difference(first, at_rest("lesson-2")).getbbox(), "a lesson goes on by a step")
        with window("missing.csv"):
            focus("^Boundary Lab$")  # the box that says why it cannot start
            at_rest("refusal")


def main() -> None:
    archive = next((ROOT / "dist").glob(f"*-{VERSION}-{'windows' if WINE else SYSTEM}-*.zip"), None)
    if archive is None:
        raise SystemExit("There is no zip for this system in dist/. Run packaging/build.py first.")
    PICTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="机器 学习 ", ignore_cleanup_errors=True) as folder:
        os.environ.update(LANGUAGE="en", XDG_DATA_HOME=folder)
        unpack(archive, Path(folder))
        with contextlib.chdir(folder):
            Path("我的 模型.py").write_text(MODEL, "utf-8")
            if SYSTEM == "linux" and not WINE:
                check_linux_libraries()
            check_flags()
            check_window()


if __name__ == "__main__":
    main()
