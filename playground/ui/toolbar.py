"""The tool bar: Learn or Explore, the tools and the classes."""

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from playground.core.messages import tr
from playground.core.naming import distinct_names
from playground.render.theme import Theme
from playground.ui.canvas.tools import TOOLS
from playground.ui.commands.actions import Actions
from playground.ui.store import Store
from playground.ui.style import icon
from playground.ui.widgets.basics import caption, describe, holding, label, row, tooltip
from playground.ui.widgets.picture import class_icon
from playground.ui.widgets.slider import Reading, Slider

SMALLEST_RADIUS, LARGEST_RADIUS = 8, 100
ON_THE_BAR = ("point", "brush", "erase")  # the other tools share one button


class ClassBar(QToolBar):
    """One button per class. Those that do not fit go into the overflow menu."""

    def __init__(self, store: Store, actions: Actions) -> None:
        super().__init__(tr("Classes"))
        self._store, self._actions = store, actions
        self.chips: dict[int, QAction] = {}
        self.setStyleSheet("QToolBar { border: none; padding: 0; }")
        self.setIconSize(QSize(16, 16))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._offer_menu)
        self.addAction(actions["class.add"])
        store.watch_beside(
            lambda: (store.document.dataset.classes, store.session.theme), lambda _: self._rebuild()
        )
        store.watch_beside(lambda: store.active_class, lambda _: self._mark_active())

    def _rebuild(self) -> None:
        for chip in self.chips.values():
            self.removeAction(chip)
            chip.deleteLater()
        self.chips = {}
        short = distinct_names(list(self._store.document.dataset.classes.values()), 14)
        for number, (class_id, name) in enumerate(self._store.document.dataset.classes.items(), start=1):
            chip = QAction(class_icon(class_id, self._store.session.theme), caption(short[number - 1]), self)
            chip.setIconText(chip.text())
            chip.setCheckable(True)
            help = tr("Draw points of class {name}. Right-click to rename, recolour or remove it.", name=name)
            chip.setToolTip(tooltip(help + (f" ({number})" if number <= 9 else "")))
            chip.triggered.connect(lambda _=False, class_id=class_id: self._choose(class_id))
            self.insertAction(self._actions["class.add"], chip)
            self.widgetForAction(chip).setAccessibleName(tr("Class {name}", name=name))
            self.chips[class_id] = chip
        self._mark_active()

    def _choose(self, class_id: int) -> None:
        self._store.set(active_class=class_id)
        self._mark_active()

    def _mark_active(self) -> None:
        for class_id, chip in self.chips.items():
            chip.setChecked(class_id == self._store.active_class)

    def _offer_menu(self, position: QPoint) -> None:
        for class_id, chip in self.chips.items():
            if chip is self.actionAt(position):
                self._choose(class_id)
                menu = QMenu(self)
                menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
                colours = self._actions.menus["class.colour"].menuAction()
                menu.addActions([self._actions["class.rename"], colours, self._actions["class.remove"]])
                menu.popup(self.mapToGlobal(position))


class ToolBar(QToolBar):
    def __init__(self, store: Store, actions: Actions) -> None:
        super().__init__(tr("Tools"))
        self._store = store
        self.setMovable(False)
        self.toggleViewAction().setVisible(False)
        self.setIconSize(QSize(16, 16))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.addActions([actions["mode.learn"], actions["mode.explore"]])
        for mode in self.actions():
            self._button(mode).setObjectName("mode")
        self.addSeparator()
        self.addActions([actions[f"tool.{tool}"] for tool in ON_THE_BAR])
        self._add_other_tools({tool: actions[f"tool.{tool}"] for tool in TOOLS if tool not in ON_THE_BAR})
        self.addSeparator()
        self.classes = ClassBar(store, actions)
        self.addWidget(_stretching(self.classes))
        self._add_radius()  # after the classes, so that its coming does not move them
        for bar in (self, self.classes):
            for action in bar.actions():
                if action.text():
                    bar.widgetForAction(action).setAccessibleName(action.iconText())
        store.watch_beside(lambda: store.session.theme, self._mark_overflow_buttons)

    def _mark_overflow_buttons(self, theme: Theme) -> None:
        for more in self.findChildren(QToolButton, "qt_toolbar_ext_button"):
            more.setIcon(icon("more", theme))
            describe(more, tr("More"), tr("Show what does not fit on the bar."))

    def _button(self, action: QAction) -> QToolButton:
        widget = self.widgetForAction(action)
        assert isinstance(widget, QToolButton)
        return widget

    def _add_radius(self) -> None:
        store, span = self._store, LARGEST_RADIUS - SMALLEST_RADIUS
        slider = Slider()
        slider.setFixedWidth(90)
        describe(slider, tr("Radius"), tr("The radius of the brush and the eraser."))

        def resize(radius: float) -> None:
            store.set(radius=round(min(max(radius, SMALLEST_RADIUS), LARGEST_RADIUS)))

        def enter(text: str) -> None:
            if text.isdecimal():
                resize(float(text))

        def show(radius: float) -> None:
            reading = Reading(f"{radius:g}", radius, SMALLEST_RADIUS, LARGEST_RADIUS)
            slider.show_position((radius - SMALLEST_RADIUS) / span, reading)

        slider.entered.connect(enter)
        slider.dragged.connect(lambda position: resize(SMALLEST_RADIUS + position * span))
        slider.stepped.connect(lambda steps: resize(store.session.radius + 3 * steps))
        store.watch_beside(lambda: store.session.radius, show)
        holder = holding(row(label(tr("Radius"), "muted"), slider, margins=(10, 0)))
        holder.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        named = self.addWidget(holder)
        store.watch_beside(lambda: TOOLS[store.session.tool].has_radius, named.setVisible)

    def _add_other_tools(self, tools: dict[str, QAction]) -> None:
        """The button takes the name of the one in hand, and keeps its width."""
        store, title = self._store, tr("More tools")
        opener, menu = QToolButton(), QMenu(self)
        opener.setCheckable(True)
        menu.addActions(list(tools.values()))
        opener.setMenu(menu)
        opener.setAccessibleName(title)
        opener.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        opener.setToolButtonStyle(self.toolButtonStyle())

        def show(_: object) -> None:
            in_hand = tools.get(store.session.tool)
            if in_hand:
                opener.setMinimumWidth(opener.width())
            opener.setText(in_hand.iconText() if in_hand else title)
            opener.setIcon(in_hand.icon() if in_hand else icon("down", store.session.theme))
            opener.setChecked(in_hand is not None)

        store.watch_beside(lambda: (store.session.tool, store.session.theme), show)
        self.addWidget(opener)


def _stretching(bar: QToolBar) -> QWidget:
    holder = holding(row(bar))
    holder.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    return holder
