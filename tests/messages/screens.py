"""A walk through every view, panel, menu and dialog. Import it only after the language is chosen."""

import random
import tempfile
from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QDialog

from playground.engine.views import POINTS_TAB
from playground.models import ADAPTERS
from playground.render.startup import start_without_display
from playground.ui import edits
from tests.documents import generated
from tests.driver import Driver

DIALOGS = (
    "export.figure",
    "export.view",
    "help.keys",
    "help.about",
    "class.rename",
    "practice.code",
    "own.time_limit",
    "lesson.write",
)
AWKWARD_TABLE = "甲,乙,丙,丁\n1,2,3,子\n2,,1,丑\n3,1,2,子\n4,5,6,丑\n5,2,2,子\n"


def screens():
    """Each screen's name and top widget, while it shows at 1280 × 720."""
    random.seed(0)  # practice draws its problem at random
    start_without_display()
    with tempfile.TemporaryDirectory() as home:
        document = generated(size=12).with_model("forest").with_params({"n_estimators": 4})
        app = Driver(document.with_test_percent(20), Path(home))
        for part in (_views, _menus, _dialogs, _panels, _lessons):
            for name, widget in part(app):
                app.settle()
                yield name, widget
        app.close()


def _views(app):
    app.store.set(arithmetic=True, more=True)
    for name, adapter in ADAPTERS.items():
        app.command(f"model.choose.{name}")
        for view in (*(view.name for view in adapter.views), POINTS_TAB):
            edits.open_view(app.store, view)
            yield f"{name}-{view}", app.window
        edits.open_view(app.store, "why")
        app.command("selection.next")
        yield f"{name}-selected", app.window
        app.command("view.escape")


def _menus(app):
    for name, menu in app.window.commands.menus.items():
        menu.popup(QPoint())
        yield f"menu-{name}", menu
        menu.close()


def _dialogs(app):
    for command in (*DIALOGS, "import"):
        if command == "import":
            app.window.files.import_text(AWKWARD_TABLE)
        else:
            app.command(command)
        yield f"dialog-{command}", app.dialog()
        for dialog in app.window.findChildren(QDialog):
            dialog.reject()


def _panels(app):
    app.focus()
    app.tap(app.workspace.data.opener)
    yield "data", app.window
    app.tap(app.workspace.data.opener)
    for command in ("tool.note", "tool.brush", "data.load.multiclass", "compare.models", "pane.single"):
        app.command(command)
        yield command, app.window
    for command in ("model.choose.svm", "compare.pin", "data.clear"):
        app.command(command)
        yield command, app.window


def _lessons(app):
    app.command("mode.learn")
    yield "learn", app.window
    for model in ("svm", "tree"):
        app.command(f"practice.new.{model}")
        for step in range(3):
            yield f"practice-{model}-{step}", app.window
            app.command("lesson.next")
