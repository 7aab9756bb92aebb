"""How the widgets look: a palette, a style sheet and icons, all from the Theme."""

from functools import cache

from PySide6.QtCore import QByteArray, QRectF, Qt
from PySide6.QtGui import QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

from playground.core.assets import ASSETS
from playground.render.fonts import font_family
from playground.render.theme import Theme

TYPE_SIZE = 12

# Lengths in braces grow with the zoom when presenting.
STYLE_SHEET = """
* {{ font-family: "{family}"; font-size: {type}px; }}
QToolTip {{ color: {text}; background: {paper}; border: 1px solid {faint}; padding: 4px; }}
QMenuBar, QToolBar, QStatusBar {{ background: {panel}; border: none; }}
QToolBar {{ border-bottom: 1px solid {faint}; padding: 2px 6px; spacing: 2px; }}
QToolBar::separator {{ background: {faint}; width: 1px; margin: 5px 7px; }}
QStatusBar {{ border-top: 1px solid {faint}; }}
QStatusBar::item {{ border: none; }}
QSplitter::handle {{ background: {faint}; }}
QScrollArea {{ border: none; }}
QScrollBar:vertical {{ width: 8px; background: transparent; }}
QScrollBar::handle:vertical {{ background: {faint}; border-radius: 4px; min-height: 24px; }}
QScrollBar::add-line:vertical, QScrollBar::sub-line:vertical {{ height: 0; }}
QScrollBar::add-page:vertical, QScrollBar::sub-page:vertical {{ background: none; }}
#points QHeaderView {{ background: {paper}; }}
#points QHeaderView::section {{
    background: {paper}; color: {muted}; border: none; border-bottom: 1px solid {faint}; padding: 3px 3px;
}}
QScrollBar:horizontal {{ height: 8px; background: transparent; }}
QScrollBar::handle:horizontal {{ background: {faint}; border-radius: 4px; min-width: 24px; }}
QScrollBar::add-line:horizontal, QScrollBar::sub-line:horizontal {{ width: 0; }}
QScrollBar::add-page:horizontal, QScrollBar::sub-page:horizontal {{ background: none; }}
#heading {{ color: {muted}; font-weight: 600; font-size: {small}px; }}
#muted {{ color: {muted}; }}
#credit {{ color: {muted}; font-size: {small}px; }}
#caveat {{ font-size: {small}px; }}
#caveat:disabled {{ color: {muted}; }}
#strong {{ font-weight: 600; }}
#title {{ font-weight: 600; font-size: {large}px; }}
#error {{ color: {danger}; }}
#paper {{ background: {paper}; }}
#footer {{ border-top: 1px solid {faint}; }}
#score {{ font-weight: 600; font-size: {huge}px; }}
#notice {{ background: {panel}; border: 1px solid {faint}; border-radius: 6px; }}
QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 3px 4px; color: {text}; }}
QToolBarExtension {{ border: none; padding: 0; }}
QPushButton {{
    border: 1px solid {faint}; border-radius: 5px; padding: 3px 8px; background: {paper}; color: {text};
}}
QToolButton:hover, QPushButton:hover {{ background: {wash}; }}
QToolButton:checked, QPushButton:checked {{ background: {selected}; border-color: {selected}; }}
QToolButton:focus, QPushButton:focus, QLineEdit:focus {{ border-color: {accent}; }}
QToolButton:disabled, QPushButton:disabled {{ color: {disabled}; }}
QToolButton::menu-indicator {{ image: none; }}
QToolButton#mode {{ padding: 3px 9px; font-weight: 600; }}
QToolButton#mode:checked {{ background: {accent}; border-color: {accent}; color: {paper}; }}
QPushButton#segment {{ padding: 2px 7px; }}
QPushButton#data {{ padding: 3px 22px 3px 6px; text-align: left; font-weight: 600; }}
QPushButton#disclosure {{ padding: 3px 4px 3px 0; border: none; background: none; color: {muted}; }}
QPushButton#disclosure:hover, QPushButton#disclosure:focus {{ color: {accent}; }}
QPushButton#edge {{ padding: 0; border: none; border-radius: 0; background: {panel}; }}
QPushButton#edge:hover, QPushButton#edge:focus {{ background: {selected}; }}
QPushButton#group {{
    padding: 5px 2px; border: none; border-bottom: 2px solid {faint}; border-radius: 0;
    background: none; color: {muted};
}}
QPushButton#group:hover, QPushButton#group:focus {{ background: {wash}; }}
QPushButton#group:checked {{ border-bottom-color: {accent}; color: {accent}; font-weight: 600; }}
QComboBox {{
    border: 1px solid {faint}; border-radius: 5px; padding: 3px 7px; background: {paper}; color: {text};
    combobox-popup: 0;
}}
QComboBox:hover, QComboBox:focus {{ border-color: {accent}; }}
QComboBox:disabled {{ color: {disabled}; }}
QComboBox::drop-down {{ border: none; width: {grip_room}px; }}
QComboBox::down-arrow {{ image: url("{arrow}"); width: {type}px; height: {type}px; }}
QComboBox QAbstractItemView {{ background: {paper}; border: 1px solid {faint}; outline: none; }}
QComboBox QAbstractItemView::item {{ padding: 4px 6px; }}
QComboBox QAbstractItemView::item:selected {{ background: {selected}; color: {text}; }}
QComboBox#question {{ padding: 6px {others_room}px 6px 8px; border-color: {accent}; background: {wash}; }}
#others {{ color: {accent}; font-weight: 600; }}
QPushButton#tab {{ padding: 3px 1px; border-color: transparent; background: transparent; }}
QPushButton#tab:hover {{ background: {wash}; }}
QPushButton#tab:checked {{ background: {selected}; }}
QPushButton#tab:focus {{ border-color: {accent}; }}
QPushButton#model {{ padding: 5px 1px; font-weight: 600; }}
QPushButton#model:checked, QPushButton#primary {{
    background: {accent}; border-color: {accent}; color: {paper}; font-weight: 600;
}}
QPushButton#model:checked:focus, QPushButton#primary:focus {{ border-color: {text}; }}
QPushButton#primary:disabled {{ background: {faint}; border-color: {faint}; color: {muted}; }}
QPushButton#card {{ padding: 0; border-radius: 8px; }}
QPushButton#card:hover, QPushButton#card:focus {{ border-color: {accent}; background: {paper}; }}
#asked {{ font-weight: 600; font-size: {medium}px; }}
#prompt {{ background: {wash}; border-left: 3px solid {accent}; }}
QPushButton#choice {{ border-color: {disabled}; border-radius: 7px; }}
QPushButton#choice:hover, QPushButton#choice:focus {{ border-color: {accent}; }}
QPushButton#right {{ border-color: {best}; border-radius: 7px; background: {right}; }}
QPushButton#wrong {{ border-color: {danger}; border-radius: 7px; background: {wrong}; }}
QLineEdit#reply {{ padding: 5px 8px; border-radius: 7px; font-size: {large}px; }}
QPushButton#link {{ padding: 2px 0; border: none; background: none; color: {accent}; }}
QPushButton#link:hover, QPushButton#link:focus {{ text-decoration: underline; }}
QPushButton#step, QPushButton#onward {{ padding: 5px 12px; }}
QPushButton#onward[quiet="false"] {{
    background: {accent}; border-color: {accent}; color: {paper}; font-weight: 600;
}}
QPushButton#onward[quiet="false"]:focus {{ border-color: {text}; }}
QToolButton#thumbnail {{ padding: 0; border: 2px solid transparent; border-radius: 7px; background: none; }}
QToolButton#thumbnail:hover, QToolButton#thumbnail:focus {{ border-color: {muted}; }}
QToolButton#thumbnail:checked {{ border-color: {accent}; }}
QLineEdit {{ border: 1px solid {faint}; border-radius: 4px; padding: 2px 1px; background: {paper}; }}
QCheckBox {{ spacing: 5px; }}
QCheckBox::indicator {{
    width: {type}px; height: {type}px; border: 1px solid {muted}; border-radius: 3px; background: {paper};
}}
QCheckBox::indicator:checked {{ background: {accent}; border-color: {accent}; image: url("{tick}"); }}
QCheckBox::indicator:disabled {{ border-color: {faint}; }}
QSlider {{ min-height: {grip_room}px; }}
QSlider::groove:horizontal {{ height: 4px; border-radius: 2px; background: {faint}; }}
QSlider::sub-page:horizontal {{ border-radius: 2px; background: {accent}; }}
QSlider::handle:horizontal {{
    width: {grip}px; margin: -{grip_overhang}px 0; border-radius: {grip_radius}px;
    background: {paper}; border: 2px solid {accent};
}}
QSlider::handle:horizontal:hover, QSlider::handle:horizontal:focus {{ background: {accent}; }}
QSlider::sub-page:horizontal:disabled {{ background: {faint}; }}
QSlider::handle:horizontal:disabled {{ border-color: {faint}; }}
QProgressBar {{ border: none; border-radius: 2px; background: {faint}; max-height: 4px; }}
QProgressBar::chunk {{ border-radius: 2px; background: {accent}; }}
"""


def apply_style(window: QWidget, theme: Theme, zoom: float) -> None:
    """Set the style sheet, and a palette too, since Qt's own dark scheme does nothing on bare X11."""
    QApplication.setPalette(_palette(theme))
    radius = round(7 * zoom)
    window.setStyleSheet(
        STYLE_SHEET.format(
            **theme.roles,
            family=font_family(),
            type=round(TYPE_SIZE * zoom),
            small=round(11 * zoom),
            medium=round(13 * zoom),
            huge=round(19 * zoom),
            arrow=(ASSETS / "icons" / "arrow.svg").as_posix(),
            large=round(15 * zoom),
            wash=_translucent(theme, "accent", 0.08),
            selected=_translucent(theme, "accent", 0.2),
            right=_translucent(theme, "best", 0.1),
            wrong=_translucent(theme, "danger", 0.08),
            disabled=_translucent(theme, "muted", 0.5),
            tick=(ASSETS / "icons" / f"tick-{theme.name}.svg").as_posix(),
            others_room=round(52 * zoom),
            grip=2 * radius - 4,
            grip_radius=radius,
            grip_overhang=radius - 2,
            grip_room=2 * radius + 6,
        )
    )


@cache
def icon(name: str, theme: Theme) -> QIcon:
    drawing = (ASSETS / "icons" / f"{name}.svg").read_text(encoding="utf-8")
    renderer = QSvgRenderer(QByteArray(drawing.replace("currentColor", theme.roles["text"]).encode()))
    result = QIcon()
    for side in (16, 32, 64):
        pixmap = QPixmap(side, side)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter, QRectF(0, 0, side, side))
        result.addPixmap(pixmap)
    return result


def _translucent(theme: Theme, role: str, opacity: float) -> str:
    colour = theme.colour(role)
    return f"rgba({colour.red()}, {colour.green()}, {colour.blue()}, {opacity})"


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(theme.colour("panel"), theme.colour("panel"))
    for ink, roles in {
        "paper": (role.Base, role.HighlightedText, role.ToolTipBase, role.Button),
        "panel": (role.AlternateBase,),
        "text": (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        "accent": (role.Highlight, role.Link, role.Accent),
        "muted": (role.PlaceholderText,),
    }.items():
        for part in roles:
            palette.setColor(part, theme.colour(ink))
    for part in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, part, theme.colour("muted", 0.6))
    return palette
