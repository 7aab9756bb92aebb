"""Qt's part in choosing a language: the system's, the saved choice, and its own dialogs' translations."""

from functools import cache
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QSettings, QStandardPaths, QTranslator

from playground.core.messages import ENGLISH, language

SETTING = "language"  # empty to follow the system


def preferred_languages() -> list[str]:
    """The saved choice, then the system's languages. Qt finds those without LANG or a QApplication."""
    QCoreApplication.setApplicationName("boundary-lab")
    home = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))
    remembered = QSettings(str(home / "settings.ini"), QSettings.Format.IniFormat).value(SETTING, "")
    return [str(remembered), *QLocale.system().uiLanguages()]


def native_name(code: str) -> str:
    return "English" if code == ENGLISH else QLocale(code).nativeLanguageName() or code


@cache
def translate_qt() -> QTranslator:
    """Translate Qt's file dialogs, context menus and key names. The cache keeps the translator alive."""
    translator, folder = QTranslator(), QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if language() != ENGLISH and translator.load(QLocale(language()), "qtbase", "_", folder):
        QCoreApplication.installTranslator(translator)
    return translator
