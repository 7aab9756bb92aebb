"""The recipe for the zip, without building it. packaging/check.py uses a real build."""

import plistlib
import runpy
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def recipe():
    return runpy.run_path(str(ROOT / "packaging" / "recipe.py"))


def test_the_zip_and_the_wheel_carry_every_asset_but_the_pictures(recipe):
    folders = {path.name for path in (ROOT / "assets").iterdir() if path.is_dir()} - {"pictures"}
    assert {Path(place).parts[:3] for _, place in recipe["assets"]()} == {
        ("playground", "assets", name) for name in folders
    }
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["hatch"]["build"]["targets"]
    assert wheel["wheel"]["force-include"] == {
        f"assets/{name}": f"playground/assets/{name}" for name in folders
    }


def test_the_app_owns_its_two_file_types_and_only_offers_to_open_tables(recipe):
    plist = plistlib.loads(plistlib.dumps(recipe["info_plist"]()))
    suffixes = {
        kind["UTTypeIdentifier"]: kind["UTTypeTagSpecification"]["public.filename-extension"]
        for kind in plist["UTExportedTypeDeclarations"]
    }
    *own, tables = plist["CFBundleDocumentTypes"]
    assert [suffixes[kind["LSItemContentTypes"][0]] for kind in own] == [["blab"], ["lesson"]]
    assert tables["LSHandlerRank"] == "Alternate" and {"csv", "xlsx"} <= set(tables["CFBundleTypeExtensions"])


def test_the_notices_hold_the_licence_of_each_library_that_was_taken(tmp_path):
    write_notices = runpy.run_path(str(ROOT / "packaging" / "notices.py"))["write_notices"]
    write_notices(tmp_path, "1.2.3", ["numpy.linalg", "PIL.Image", "latex2mathml", "PySide6.QtCore", "json"])
    notices = (tmp_path / "NOTICES.txt").read_text("utf-8")
    named = {word.strip("(),.") for word in notices.split() if "licences/" in word}
    assert named == {f"licences/{path.name}" for path in (tmp_path / "licences").iterdir()}
    assert {
        "licences/numpy.txt",
        "licences/pillow.txt",
        "licences/LGPL-3.0.txt",
        "licences/Inter.txt",
    } <= named
    assert "NumPy Developers" in (tmp_path / "licences" / "numpy.txt").read_text("utf-8")


@pytest.mark.parametrize(
    ("destination", "needed"),
    [
        ("PySide6/Qt/plugins/platformthemes/libqgtk3.so", False),
        ("libgtk-3.so.0", False),
        ("libglib-2.0.so.0", False),
        ("libxcb-cursor.so.0", True),
        ("PySide6/Qt/plugins/platforms/libqxcb.so", True),
        ("base_library.zip", True),
    ],
)
def test_the_linux_zip_carries_only_what_a_desktop_may_lack(recipe, destination, needed):
    assert recipe["is_needed"](destination, "linux") == needed
    assert recipe["is_needed"]("python312.dll", "windows")


def test_the_notices_name_every_system_library_that_the_linux_zip_may_carry(recipe):
    notices = (ROOT / "packaging" / "notices.txt").read_text("utf-8")
    assert [name for name in recipe["LINUX_LIBRARIES"] if name.rstrip("-") not in notices] == []


@pytest.mark.parametrize(
    ("system", "kernel", "qt"),
    [
        ("darwin", "21.6.0", "6.9.3"),  # macOS 12
        ("darwin", "22.1.0", "6.9.3"),
        ("darwin", "23.0.0", "6.12.1"),  # macOS 14
        ("linux", "6.8.0-45-generic", "6.12.1"),
        ("win32", "10", "6.12.1"),
    ],
)
def test_only_an_old_mac_is_held_to_an_old_qt(system, kernel, qt):
    uv = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["uv"]
    machine = {"sys_platform": system, "platform_release": kernel}
    (limit,) = (r for r in map(Requirement, uv["constraint-dependencies"]) if r.marker.evaluate(machine))
    assert list(limit.specifier.filter(["6.9.3", "6.12.1"])) == [qt]


def test_one_module_uses_the_private_part_of_pyqtgraph():
    sources = (ROOT / "playground").rglob("*.py")
    assert [path.name for path in sources if "Qt.internals" in path.read_text("utf-8")] == ["primitives.py"]
