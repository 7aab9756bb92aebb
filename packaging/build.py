"""Builds this system's zip, which needs no Python, into dist/: uv run --extra build packaging/build.py"""

import platform
import shutil
import subprocess
import tempfile
from pathlib import Path

import PyInstaller.__main__
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from recipe import ROOT, SYSTEM, VERSION, WINDOWED

ICON_SIDE = 1024


def draw_icon(path: Path) -> None:
    image = QImage(ICON_SIDE, ICON_SIDE, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    margin = ICON_SIDE // 10 if SYSTEM == "macos" else 0  # as the Dock's other icons have
    with QPainter(image) as painter:
        drawing = QSvgRenderer(str(ROOT / "assets" / "icons" / "app.svg"))
        drawing.render(painter, image.rect().adjusted(margin, margin, -margin, -margin))
    image.save(str(path))


def pack(built: Path, archive: Path) -> None:
    """The zip holds one folder: the programs, or the .app, with the notices beside them."""
    folder = built / WINDOWED
    if SYSTEM == "macos":
        shutil.rmtree(folder)
        folder.mkdir()
        (built / f"{WINDOWED}.app").rename(folder / f"{WINDOWED}.app")
    shutil.copytree(built / "notices", folder, dirs_exist_ok=True)
    archive.parent.mkdir(exist_ok=True)
    archive.unlink(missing_ok=True)
    if SYSTEM == "macos":  # Python's zipfile would lose the links, and the signature with them
        subprocess.run(["ditto", "-c", "-k", "--keepParent", folder, archive], check=True)
    else:
        shutil.make_archive(str(archive.with_suffix("")), "zip", built, WINDOWED)


def main() -> None:
    archive = ROOT / "dist" / f"boundary-lab-{VERSION}-{SYSTEM}-{platform.machine().lower()}.zip"
    with tempfile.TemporaryDirectory() as scratch:
        built, work = Path(scratch, "built"), Path(scratch, "work")
        draw_icon(Path(scratch, "icon.png"))
        spec = ROOT / "packaging" / "boundary-lab.spec"
        PyInstaller.__main__.run([str(spec), f"--distpath={built}", f"--workpath={work}", "--log-level=WARN"])
        pack(built, archive)
    print(f"Built dist/{archive.name} ({archive.stat().st_size / 1e6:.0f} MB).")


if __name__ == "__main__":
    main()
