"""What Qt knows about languages: the system's, the remembered choice, and its own dialogs' words."""

from functools import cache
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QSettings, QStandardPaths, QTranslator

from playground.core.messages import ENGLISH, language

SETTING = "language"  # empty to follow the system


def preferred_languages() -> list[str]:
    """Qt asks Windows and macOS themselves, where there is no LANG. It needs no application for that."""
    QCoreApplication.setApplicationName("boundary-lab")
    home = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))
    remembered = QSettings(str(home / "settings.ini"), QSettings.Format.IniFormat).value(SETTING, "")
    return [str(remembered), *QLocale.system().uiLanguages()]


def native_name(code: str) -> str:
    return "English" if code == ENGLISH else QLocale(code).nativeLanguageName() or code


@cache
def translate_qt() -> QTranslator:
    """File dialogs, the menus of text boxes and the names of keys. The cache keeps the translator alive."""
    translator, folder = QTranslator(), QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if language() != ENGLISH and translator.load(QLocale(language()), "qtbase", "_", folder):
        QCoreApplication.installTranslator(translator)
    return translator
