"""What differs between systems. A Mac's keys are chosen by a flag, so they are tested everywhere."""

from collections import Counter

import pytest
from PySide6.QtGui import QAction, QFileOpenEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QTreeWidget

from playground.engine import documents
from playground.files.saved import save_document
from playground.ui.commands import keys
from tests.driver import wait_until


@pytest.fixture
def mac(monkeypatch, launch):
    monkeypatch.setattr(keys, "MAC", True)
    return launch().settle()


def bound_keys(app):
    return {
        a.iconText(): [key.toString() for key in a.shortcuts()] for a in app.window.actions() if a.shortcuts()
    }


def native(portable):
    return QKeySequence(portable).toString(QKeySequence.SequenceFormat.NativeText)


def help_entries(app):
    app.key("Ctrl+/")
    tree = app.dialog().findChild(QTreeWidget)
    groups = map(tree.topLevelItem, range(tree.topLevelItemCount()))
    return {
        row.text(0): row.text(1) for group in groups for row in map(group.child, range(group.childCount()))
    }


def test_no_key_has_two_commands(app):
    uses = Counter(key.toString() for action in app.window.actions() for key in action.shortcuts())
    assert len(uses) > 40 and [key for key, count in uses.items() if count > 1] == []


def test_a_macbook_has_a_key_for_every_command_that_has_one_elsewhere(monkeypatch, launch):
    monkeypatch.setattr(keys, "MAC", False)
    elsewhere = bound_keys(launch().settle())
    monkeypatch.setattr(keys, "MAC", True)
    on_mac = bound_keys(launch().settle())
    assert on_mac.keys() == elsewhere.keys()
    lacking = {"Del", "Ins", "Home", "End", "PgUp", "PgDown", *(f"F{n}" for n in range(1, 13))}
    assert [name for name, bound in on_mac.items() if bound[0].split("+")[-1] in lacking] == []
    assert not {"Ctrl+M", "Ctrl+H", "Ctrl+`", "Ctrl+W"} & {key for bound in on_mac.values() for key in bound}
    assert elsewhere["All models"][0] == "Ctrl+M" and "PgDown" in on_mac["Next step"]


def test_command_m_minimises_a_mac_window_and_command_5_compares(mac):
    mac.key("Ctrl+5")
    assert len(mac.settle().document.panes) == 4
    mac.key("Ctrl+M")
    wait_until(mac.window.isMinimized)


def test_help_on_a_mac_names_only_a_macbooks_keys(mac):
    entries = help_entries(mac)
    assert all(entries.values())
    assert entries["Delete the selected points"] == entries["Delete the selection"] == native("Backspace")
    assert entries["Next step"] == native("Ctrl+Right") and entries["Present"] == native("Ctrl+Shift+P")


def test_only_quit_and_about_move_to_the_application_menu(app):
    commands = app.window.commands
    moved = {a: a.menuRole() for a in app.window.actions() if a.menuRole() != QAction.MenuRole.NoRole}
    assert moved == {
        commands["file.quit"]: QAction.MenuRole.QuitRole,
        commands["help.about"]: QAction.MenuRole.AboutRole,
    }


def test_a_file_from_finder_opens(app, tmp_path):
    path = tmp_path / "我的 作业.blab"
    save_document(documents.with_named_data(documents.blank_document(), "penguins"), path)
    QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(str(path)))
    wait_until(lambda: app.store.own_work.path == path)
    assert len(app.settle().dataset) == 342
