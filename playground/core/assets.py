"""Where the icons, lessons and built-in data are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent

# A wheel carries them inside the package; a checkout keeps them beside it.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"
