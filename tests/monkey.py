"""A seeded monkey at the window. For a long run that also reports memory: python -m tests.monkey 10000"""

import gc
import logging
import os
import random
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QLayout, QMessageBox, QWidgetItem
from shiboken6 import Shiboken

from playground.core.builtin import BUILTINS
from playground.core.generators import GENERATORS
from playground.families import FAMILIES
from playground.families.documents import opening_example
from playground.files.lessons import builtin_lessons
from playground.render.startup import start_with_display
from playground.ui import edits
from playground.ui.dialogs.importing import ImportDialog
from playground.ui.widgets.controls import ChoiceControl, Control, NumberControl
from tests.driver import LEFT, MIDDLE, PLAIN, RIGHT, SHIFT, Driver, spin

KEYS = (
    *"PPPBERV123FGSNIL[]+-",
    "Ctrl+Z",
    "Ctrl+Z",
    "Ctrl+Y",
    "Ctrl+A",
    "Del",
    "Esc",
    "Left",
    "Up",
    "Return",
    "Space",
)
COMMANDS = (
    *(f"model.choose.{name}" for name in FAMILIES),
    *("compare.models", "pane.single", "pane.single", "pane.close", "pane.add", "class.add", "class.remove"),
    *(
        "data.clear",
        "view.dark",
        "data.best_pair",
        "data.components",
        "view.escape",
        "model.play",
        "overlay.slack",
    ),
    *(
        "lesson.next",
        "lesson.next",
        "lesson.back",
        "lesson.reset",
        "mode.learn",
        "mode.explore",
        "mode.explore",
    ),
)
TABLES = (
    "x,y,c\n0.5,1.5,a\n1.5,0.5,b\n2.5,2.5,c\n0.25,2,a\n3.5,1,b\n",
    "a;b;c;k\n1,5;2,5;3,5;u\n2,5;1,5;0,5;v\n0,5;;1,5;u\n3,5;3,5;2,5;v\n",
    "x,y,c\n1.5,1.5,a\n1.5,1.5,b\n1.5,1.5,a\n1.5,1.5,b\n",
    "not a table",
)


class Monkey:
    def __init__(self, app, seed):
        self.app, self.random = app, random.Random(seed)
        self.start = app.document

    def act(self):
        actions = (
            self.click,
            self.drag,
            self.key,
            self.command,
            self.control,
            self.view,
            self.load,
            self.lesson,
        )
        self.random.choices(actions, (5, 5, 4, 3, 4, 2, 1, 0.3))[0]()
        spin(self.random.choice((0, 1, 1, 15)))

    def check(self):
        """The picture is that of a fresh fit, and undoing everything restores the start."""
        app = self.app
        app.command("lesson.leave")
        app.store.finish_gesture()
        app.settle().command("lesson.leave")
        assert dangling_layout_items() == 0
        for index in range(len(app.settle().document.panes)):
            assert app.differs_from_fresh_fit(index) < 1e-3
        while app.store.work.history.done:
            app.store.undo()
        assert app.document.same_work(self.start)

    def spot(self, widget=None):
        panes = self.app.workspace.stage.panes[: len(self.app.document.panes)]
        return self.app.on(
            widget or self.random.choice(panes).plot, self.random.random(), self.random.random()
        )

    def click(self):
        self.app.click(
            self.spot(), self.random.choice((LEFT, LEFT, RIGHT)), self.random.choice((PLAIN, SHIFT))
        )

    def drag(self):
        app, start = self.app, self.spot()
        if len(app.dataset) and self.random.random() < 0.7:
            point = app.spot(self.random.choice(app.dataset.points))
            start = (
                point if app.pane.plot.rect().contains(app.pane.plot.mapFrom(app.window, point)) else start
            )
        end = start + QPoint(self.random.randint(-90, 90), self.random.randint(-90, 90))
        app.drag(start, end, self.random.choice((LEFT, LEFT, LEFT, MIDDLE)))

    def key(self):
        self.app.pane.plot.setFocus()
        self.app.key(self.random.choice(KEYS))

    def command(self):
        self.app.command(self.random.choice(COMMANDS))

    def control(self):
        app = self.app
        # Thousands of points would make the run slow without making it stricter.
        controls = [
            c for c in app.workspace.findChildren(Control) if c.isVisible() and c.param.name != "size"
        ]
        folds = [b for b in (app.workspace.data.opener, app.workspace.model.more) if b.isVisible()]
        if folds and self.random.random() < 0.15:
            app.click(app.on(self.random.choice(folds)))
            return
        if not controls:
            return
        control = self.random.choice(controls)
        if (
            isinstance(control, NumberControl)
            and control.extra
            and control.extra.isVisible()
            and self.random.random() < 0.3
        ):
            app.click(app.on(control.extra))
        elif isinstance(control, NumberControl):
            app.drag(self.spot(control.slider), self.spot(control.slider), steps=2)
        elif isinstance(control, ChoiceControl):
            control.choose(self.random.choice(list(control.param.options)))

    def view(self):
        app, inside = self.app, self.app.workspace.inside
        if inside.view.isVisible() and self.random.random() < 0.5:
            app.drag(self.spot(inside.view), self.spot(inside.view), steps=2)
        else:
            edits.open_inside(app.store, self.random.choice(app.store.family.inspectors).name)

    def load(self):
        app = self.app
        if self.random.random() < 0.6:
            app.command(f"data.load.{self.random.choice([*GENERATORS, *BUILTINS])}")
            return
        own = app.store.own_work
        QApplication.clipboard().setText(self.random.choice(TABLES))
        app.command("file.paste")
        while app.window.files.reading.busy:
            spin()
        for dialog in app.window.findChildren(ImportDialog):
            if dialog.isVisible():
                app.settle()
                dialog.accept() if dialog.confirm.isEnabled() else dialog.reject()
        for box in app.window.findChildren(QMessageBox):
            if box.isVisible():
                app.push("Discard", box)
        if app.store.own_work is not own:  # a table is new work, whose first step is the import
            self.start = app.store.own_work.history.done[0].before

    def lesson(self):
        self.app.command(f"lesson.start.{self.random.choice(list(builtin_lessons()))}")


def dangling_layout_items():
    """Wrappers of items that Qt has deleted. PySide takes the next object at such an address for the item."""
    gc.collect()
    wrapped = {id(item) for item in Shiboken.getAllValidWrappers() if isinstance(item, QWidgetItem)}
    layouts = [layout for layout in Shiboken.getAllValidWrappers() if isinstance(layout, QLayout)]
    return len(wrapped - {id(layout.itemAt(index)) for layout in layouts for index in range(layout.count())})


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def run_long(count, seed):
    faults = []
    sys.excepthook = lambda *fault: (faults.append(fault), sys.__excepthook__(*fault))
    logging.basicConfig()
    logging.getLogger("playground").setLevel(logging.DEBUG)
    logging.getLogger("playground").addFilter(lambda record: faults.append(record) or True)
    start_with_display()
    with tempfile.TemporaryDirectory() as home:
        monkey = Monkey(Driver(opening_example(), Path(home)).settle(), seed)
        for done in range(1, count + 1):
            monkey.act()
            if done % (count // 10) == 0:
                gc.collect()
                steps = len(monkey.app.store.own_work.history.done)
                print(f"{done} actions: {resident_megabytes():.0f} MB, {steps} undo steps", flush=True)
        monkey.check()
        monkey.app.close()
    print(f"{len(faults)} exceptions")
    return bool(faults)


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    sys.exit(run_long(int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0))
