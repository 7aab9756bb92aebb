"""The choice of language, and what the window needs in a language other than English."""

import re
from collections.abc import Callable
from functools import partial
from gettext import NullTranslations

from PySide6.QtCore import QLocale, QTimer
from PySide6.QtGui import QAction, QActionGroup

from playground.core.messages import ENGLISH, best_language, catalogue_of, in_english, language, languages, tr
from playground.render.fonts import unreadable_language_note
from playground.render.language import SETTING, native_name, translate_qt
from playground.ui.commands.actions import Actions
from playground.ui.dialogs.questions import ask

BRACKETED_MNEMONIC = re.compile(r"\(&(\w)\)")


def add_language_menu(actions: Actions, restart: Callable[[str], None]) -> None:
    """Call it after the other menus are made."""
    store, view = actions.store, actions.menus["view"]
    view.addSeparator()
    menu = actions.menu("view.language", tr("Lan&guage"), view)
    group, remembered = QActionGroup(menu), str(store.settings.value(SETTING, ""))

    reading = store.workers.queue()

    def choose(code: str) -> None:
        store.settings.setValue(SETTING, code)
        store.settings.sync()
        chosen = best_language([code, *QLocale.system().uiLanguages()])
        if chosen != language():
            reading.run(partial(catalogue_of, chosen), partial(offer_restart, chosen))

    def offer_restart(code: str, catalogue: NullTranslations) -> None:
        """In the chosen language, for someone who cannot read the present one."""
        words = (
            tr("Restart Boundary Lab to use this language? Your points and settings are kept."),
            tr("Restart now"),
            tr("Later"),
        )
        text, now, later = (catalogue.gettext(in_english(own)) for own in words)
        ask(actions.window, native_name(code), text, {now: partial(restart, code)}, (later, lambda: None))

    choices = {"": tr("The system’s language"), **{code: native_name(code) for code in languages()}}
    for code, name in choices.items():
        action = actions.add(menu, f"language.{code or 'system'}", name, partial(choose, code))
        action.setCheckable(True)
        action.setChecked(code == (remembered and best_language([remembered])))
        group.addAction(action)

    translate_qt()
    for action in (*actions.window.actions(), *(each.menuAction() for each in actions.menus.values())):
        _keep_mnemonic_to_menu(action)
    if note := unreadable_language_note():
        answers = {"Use English": actions[f"language.{ENGLISH}"].trigger}
        offer = partial(ask, actions.window, "Missing font", note, answers, ("Close", lambda: None))
        QTimer.singleShot(0, actions.window, offer)


def _keep_mnemonic_to_menu(action: QAction) -> None:
    """Remove a mnemonic such as the (&F) of 文件(&F) from the action's button text and tooltip."""
    if found := BRACKETED_MNEMONIC.search(action.text()):
        action.setToolTip(action.toolTip().replace(f"({found[1]})", "", 1))
        action.setIconText(action.iconText().replace(f"({found[1]})", "", 1))
