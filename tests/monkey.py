"""A seeded monkey at the window. For a long run that also reports memory: python -m tests.monkey 10000"""

import gc
import logging
import os
import random
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QLayout, QLineEdit, QMessageBox, QWidgetItem
from shiboken6 import Shiboken

from playground.core.builtin import BUILTINS
from playground.core.generators import GENERATORS
from playground.core.notes import NOTE_KINDS
from playground.engine.documents import opening_example
from playground.engine.views import POINTS_TAB
from playground.lessons.lesson_file import builtin_lessons
from playground.lessons.practice import MODELS
from playground.models import ADAPTERS
from playground.render.startup import start_with_display
from playground.ui import edits
from playground.ui.dialogs.features import FeatureChooser
from playground.ui.dialogs.importing import ImportDialog
from playground.ui.panels.lesson_step import StepPanel
from playground.ui.widgets.controls import ChoiceControl, Control, NumberControl
from tests.driver import LEFT, MIDDLE, PLAIN, RIGHT, SHIFT, Driver, spin, wait_until

KEYS = (
    *"PPPBERVT123FGSNIL[]+-",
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
    *(f"model.choose.{name}" for name in ADAPTERS),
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
    *("overlay.grid", "overlay.numbers", "overlay.best", "selection.next", "note.pen", "note.wipe"),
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
    "hours,passed\n0.5,no\n1.5,no\n2.5,yes\n3.5,yes\n",
    "not a table",
)
NOTES = ("here", "$w^T x + b$", "$\\frac{1$", "<b>a & b</b>", "间隔", "")
ENTRIES = ("1, 2, A", "0.5 -1", "3, 3, new", "0, 0", "1e200, 1", "2", "-0.25", "B", "one, two", "")
BY_HAND = ("steps", "kd_steps", "perceptron", "worked", "arithmetic")
EXAMPLE_MODEL = Path(__file__).parents[1] / "assets" / "models" / "naive_bayes.py"


class Monkey:
    def __init__(self, app, seed):
        self.app, self.random = app, random.Random(seed)
        self.start = app.document

    def act(self):
        weights = {
            self.click: 5,
            self.drag: 5,
            self.key: 4,
            self.command: 3,
            self.control: 4,
            self.view: 3,
            self.load: 1,
            self.features: 4 if self.app.dataset.table else 0,
            self.lesson: 0.3,
            self.select: 1,
            self.note: 1,
            self.table: 1.5,
            self.step: 1.5,
            self.build: 1,
            self.answer: 8 if self.app.store.session.lesson else 0,
            self.practise: 0.3,
            self.own_model: 0.15,
        }
        self.random.choices(list(weights), list(weights.values()))[0]()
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
        self.app.command(name := self.random.choice(COMMANDS))
        if name.startswith("lesson."):
            self.await_lesson()

    def await_lesson(self):
        """It is read on a worker, and would take away the control that the next action has chosen."""
        self.app.settle()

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
        app, inside = self.app, self.app.workspace.view_panel
        if inside.view.isVisible() and self.random.random() < 0.5:
            app.drag(self.spot(inside.view), self.spot(inside.view), steps=2)
        else:
            edits.open_view(app.store, self.random.choice(app.store.adapter.views).name)

    def features(self):
        panel = self.app.workspace.data.features
        box = self.random.choice([panel.fit_on, *panel.axes, panel.slice.feature, None])
        if box is None and (slider := panel.slice.place.slider).isVisible():
            self.app.drag(self.spot(slider), self.spot(slider), steps=2)
        elif box is not None and box.isVisible() and box.count():
            box.setCurrentIndex(self.random.randrange(box.count()))
            box.activated.emit(box.currentIndex())
        for chooser in self.app.window.findChildren(FeatureChooser):
            chooser.list.item(self.random.randrange(chooser.list.count())).setCheckState(
                Qt.CheckState.Checked
            )
            chooser.accept()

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
        self.await_lesson()

    def any_visible(self, kind, within):
        widgets = [w for w in within.findChildren(kind) if w.isVisible() and w.isEnabled()]
        return self.random.choice(widgets) if widgets else None

    def select(self):
        """A lasso, or a click on a point."""
        app = self.app
        app.command("tool.select")
        app.press(spot := self.spot())
        for _ in range(self.random.choice((0, 4))):
            app.move(spot := self.spot())
        app.release(spot, modifier=self.random.choice((PLAIN, SHIFT)))
        if len(app.dataset) and self.random.random() < 0.5:
            point = app.spot(self.random.choice(app.dataset.points))
            if app.pane.plot.rect().contains(app.pane.plot.mapFrom(app.window, point)):
                app.click(point)

    def note(self):
        app = self.app
        app.command("tool.note")
        app.store.set(note_kind=self.random.choice(NOTE_KINDS))
        self.random.choice((self.click, self.drag))()
        if app.pane.note_box.isVisible() and self.random.random() < 0.8:
            app.type(app.pane.note_box, self.random.choice(NOTES))

    def table(self):
        """A click on a heading or a cell, or something typed into a cell or a box."""
        app, panel = self.app, self.app.workspace.view_panel.points
        edits.open_view(app.store, POINTS_TAB)
        wait_until(panel.isVisible)  # in a gesture, the side follows on the next beat
        spin()
        if self.random.random() < 0.6:
            app.click(self.spot(panel.table))
            app.key(self.random.choice(("F2", "F2", "Down", "Shift+Down", "Del")))
        if box := self.any_visible(QLineEdit, panel):
            app.type(box, self.random.choice(ENTRIES))

    def step(self):
        """Any button of a step view or a worked one, or else opens such a view."""
        app, inside = self.app, self.app.workspace.view_panel
        views = [view.name for view in app.store.adapter.views if view.name in BY_HAND]
        if views and app.document.open_view not in views:
            edits.open_view(app.store, self.random.choice(views))
            app.settle()
        if button := self.any_visible(QAbstractButton, inside):
            app.tap(inside.offer if inside.offer.isVisible() else button)

    def build(self):
        """A few moves on a line or a tree of one's own."""
        app, inside = self.app, self.app.workspace.view_panel
        edits.open_view(app.store, "beat")
        for _ in range(3):
            app.settle()
            box, button = self.any_visible(QLineEdit, inside), self.any_visible(QAbstractButton, inside)
            if (chance := self.random.random()) < 0.6:
                self.random.choice((self.click, self.drag))()
            elif box and chance < 0.8:
                app.type(box, self.random.choice(ENTRIES))
            elif button:
                app.tap(button)

    def answer(self):
        app = self.app.settle()  # the step's buttons come and go as its words are set
        panel = app.workspace.findChild(StepPanel)
        if panel.number.isVisible():
            app.type(panel.number, self.random.choice(ENTRIES))
        elif app.store.session.on_click and self.random.random() < 0.5:
            self.click()
        elif panel.next.isVisible():
            app.tap(self.any_visible(QAbstractButton, panel.page) or panel.next)
        self.await_lesson()

    def practise(self):
        """By its code, since a new problem would not follow the seed."""
        self.app.command("practice.code")
        dialog = self.app.dialog()
        code = f"{self.random.choice(MODELS)}-{self.random.randrange(1000, 10_000)}"
        dialog.findChild(QLineEdit).setText(code)
        dialog.accept()
        self.app.settle().focus()

    def own_model(self):
        self.app.window.files.open(EXAMPLE_MODEL)
        self.app.settle()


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
