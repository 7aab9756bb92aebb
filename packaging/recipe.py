"""What goes into the built programs, on every system. boundary-lab.spec hands it to PyInstaller."""

import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from playground import __version__  # noqa: E402
from playground.files import saved  # noqa: E402
from playground.lessons import lesson_file  # noqa: E402
from playground.tables.table import FILE_SUFFIXES  # noqa: E402

VERSION = __version__
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
WINDOWED, CONSOLE = "Boundary Lab", "boundary-lab"
IDENTIFIER = "org.boundary-lab.app"

REFERENCE_LIBRARIES = ("sklearn", "scipy", "matplotlib", "pandas")
# Neither the app nor a student's model needs a second toolkit, a network, a database or Python's tools.
UNNEEDED_STANDARD = (
    "_hashlib", "_sqlite3", "_ssl", "_tkinter", "antigravity", "curses", "dbm", "distutils", "ensurepip",
    "idlelib", "lib2to3", "msilib", "nis", "pydoc_data", "readline", "shelve", "sqlite3", "ssl", "test",
    "this", "tkinter", "turtle", "turtledemo", "venv", "zoneinfo",
)  # fmt: skip
EXCLUDED = (
    *REFERENCE_LIBRARIES, *UNNEEDED_STANDARD, "boundary_lab.sklearn", "IPython", "PIL._avif",
    "PySide6.QtNetwork", "mypy", "numpy.f2py", "pygments", "pytest", "setuptools", "threadpoolctl", "yaml",
)  # fmt: skip
# A student's model may import any of these, whether or not the app does.
FOR_OWN_MODELS = (
    *sorted(n for n in sys.stdlib_module_names - set(UNNEEDED_STANDARD) if n[0] != "_" and find_spec(n)),
    "concurrent.futures.thread", "numpy.fft", "numpy.lib.stride_tricks", "numpy.linalg", "numpy.ma",
    "numpy.polynomial", "numpy.random", "numpy.testing", "numpy.typing",
)  # fmt: skip
# Qt's hooks take every plugin. The virtual keyboard is not under the LGPL, and nothing here uses OpenGL.
UNNEEDED_QT = (
    "opengl32sw", "virtualkeyboard", "qpdf", "tuiotouch", "qdirect2d", "qvnc", "eglfs", "qt6network",
    "qgtk3", "qevdev", "qlinuxfb", "qminimalegl", "qvkkhrdisplay", "xcbglintegrations",
)  # fmt: skip
# On Linux, PyInstaller also takes every system library that these lead to. A desktop has its own GLib, fonts,
# D-Bus and Xlib, so the zip carries only those that it may lack. notices.txt must name each.
LINUX_LIBRARIES = (
    "libpython", "libbz2", "libexpat", "libffi", "liblzma", "libmpdec", "libxcb-", "libxkbcommon",
)  # fmt: skip


def own_modules() -> list[str]:
    """All of them, since some are imported by name."""
    packages = ("algorithms", "boundary_lab", "playground")
    paths = (path.relative_to(ROOT) for name in packages for path in (ROOT / name).rglob("*.py"))
    names = (".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in paths)
    return sorted(name for name in names if name not in EXCLUDED and not name.endswith("__main__"))


def assets() -> list[tuple[str, str]]:
    """Each file, and its folder in the build. The pictures are only for the README."""
    paths = (path.relative_to(ROOT) for path in (ROOT / "assets").rglob("*") if path.is_file())
    return [
        (str(ROOT / path), str("playground" / path.parent))
        for path in paths
        if not {"pictures", "__pycache__"} & set(path.parts)
    ]


def is_needed(destination: str, system: str = SYSTEM) -> bool:
    """A library at the top is the system's, or a link to a wheel's, which the zip would hold twice."""
    if system == "linux" and destination.startswith("lib") and "/" not in destination:
        return destination.startswith(LINUX_LIBRARIES)
    return not any(word in destination.lower() for word in UNNEEDED_QT)


def info_plist() -> dict[str, object]:
    own = {saved.SUFFIX: "Boundary Lab file", lesson_file.SUFFIX: "Boundary Lab lesson"}
    languages = sorted(path.name for path in (ROOT / "assets" / "locale").glob("*") if path.is_dir())
    return {
        # PyInstaller would take these two from the console program, and the app would have no Dock icon.
        "CFBundleExecutable": WINDOWED,
        "LSBackgroundOnly": False,
        "NSHighResolutionCapable": True,
        "NSPrincipalClass": "NSApplication",
        "CFBundleLocalizations": ["en", *languages],
        "LSApplicationCategoryType": "public.app-category.education",
        "UTExportedTypeDeclarations": [
            {
                "UTTypeIdentifier": IDENTIFIER + suffix,
                "UTTypeDescription": name,
                "UTTypeConformsTo": ["public.data", "public.content"],
                "UTTypeTagSpecification": {"public.filename-extension": [suffix[1:]]},
            }
            for suffix, name in own.items()
        ],
        "CFBundleDocumentTypes": [
            *(
                {
                    "CFBundleTypeName": name,
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [IDENTIFIER + suffix],
                }
                for suffix, name in own.items()
            ),
            {
                "CFBundleTypeName": "Table",
                "CFBundleTypeRole": "Viewer",
                "LSHandlerRank": "Alternate",  # offered under Open With, and never taking tables over
                "CFBundleTypeExtensions": [suffix[1:] for suffix in FILE_SUFFIXES],
            },
        ],
    }
