"""The bundled typeface, and what to say where no installed font has a script."""

import sys
from collections.abc import Iterable
from functools import cache

from PySide6.QtCore import QLocale, QLoggingCategory
from PySide6.QtGui import QFont, QFontDatabase, QGlyphRun, QTextLayout

from playground.core.assets import ASSETS
from playground.core.messages import language, tr

FAMILY = "Boundary Sans"
# Left to itself, Qt may draw Chinese in a Japanese font, whose characters have other shapes.
CHINESE_FAMILIES = ("Noto Sans CJK SC", "Source Han Sans SC", "PingFang SC", "Microsoft YaHei")
QUOTED_CHARACTERS = 6


@cache
def font_family() -> str:
    """The bundled family's name. The first call loads it."""
    QLoggingCategory.setFilterRules("qt.text.font.db=false")  # Qt logs each font that lacks a script
    for path in sorted((ASSETS / "fonts").glob("*.otf")):
        QFontDatabase.addApplicationFontFromData(path.read_bytes())
    installed = QFontDatabase.families()
    QFont.insertSubstitutions(FAMILY, [name for name in CHINESE_FAMILIES if name in installed])
    return FAMILY


def font(size: float, bold: bool = False) -> QFont:
    """The bundled font, unhinted, so that text has the same width at every scale."""
    result = QFont(font_family())
    result.setPixelSize(max(round(size), 1))
    result.setBold(bold)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return result


def glyph_runs(text: str, bold: bool = False) -> list[QGlyphRun]:
    """The glyphs that the text is drawn with, font by font."""
    layout = QTextLayout(text, font(12, bold))
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return layout.glyphRuns()


def _missing(texts: Iterable[str]) -> list[str]:
    unusual = (c for c in dict.fromkeys("".join(texts)) if not c.isascii() and c.isprintable())
    return [c for c in unusual if any(0 in run.glyphIndexes() for run in glyph_runs(c))]


def unreadable_language_note() -> str:
    """A warning if no font covers the window's language. It is in English, so that it can be read."""
    if not _missing([tr("A playground for classical machine learning.")]):
        return ""
    name = QLocale.languageToString(QLocale(language()).language())
    cjk = name in ("Chinese", "Japanese", "Korean")
    remedy = "Install Noto Sans CJK." if cjk else "Install one, such as one of the Noto fonts."
    if cjk and sys.platform == "linux":
        remedy += " On Debian or Ubuntu, run: sudo apt install fonts-noto-cjk"
    return f"No installed font has {name}, so its text shows as boxes. {remedy}"


def missing_font_note(texts: Iterable[str]) -> str:
    """One note for all the characters that would be drawn as empty boxes, or nothing."""
    if note := unreadable_language_note():
        return note
    missing = _missing(texts)
    if not missing:
        return ""
    sample = " ".join(missing[:QUOTED_CHARACTERS]) + " …" * (len(missing) > QUOTED_CHARACTERS)
    if any("\u3000" <= c <= "\u9fff" or "\uac00" <= c <= "\ud7af" for c in missing):
        return tr(
            "No installed font has {characters}, so they show as boxes. For Chinese, Japanese or Korean, "
            "install Noto Sans CJK. On Debian or Ubuntu, run: sudo apt install fonts-noto-cjk",
            characters=sample,
        )
    return tr(
        "No installed font has {characters}, so they show as boxes. Install a font for that script, "
        "such as one of the Noto fonts.",
        characters=sample,
    )
