"""Colours, symbols and type."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontInfo, QPainterPath, QPolygonF

from playground.core.dataset import MAX_CLASSES
from playground.core.text import Ink

TINT_LEVELS = 64
GREY_TINT = MAX_CLASSES  # the row of `Theme.tints` for shading without classes
CLASS_SYMBOLS = ("circle", "triangle", "square", "diamond", "wedge", "star", "pentagon")
PREFERRED_FONTS = ("Inter", "Segoe UI", "Helvetica Neue", "Noto Sans")


@dataclass(frozen=True, eq=False)
class Theme:
    name: str
    roles: Mapping[str, str]
    classes: tuple[str, ...]  # the first six are Okabe and Ito's colour-blind-safe set
    tint: tuple[float, float]  # a region's opacity at no confidence and at full confidence

    def colour(self, ink: Ink, opacity: float = 1.0) -> QColor:
        colour = QColor(self.roles[ink] if isinstance(ink, str) else self.classes[ink % len(self.classes)])
        colour.setAlphaF(min(max(opacity, 0.0), 1.0))
        return colour

    @cached_property
    def tints(self) -> NDArray[np.uint32]:
        """Opaque 0xAARRGGBB for each (class, level of confidence), flattened."""
        inks: list[Ink] = [*range(MAX_CLASSES), "muted", "paper"]
        rgb = np.array([[c.red(), c.green(), c.blue()] for c in map(self.colour, inks)], dtype=float)
        opacity = np.linspace(*self.tint, TINT_LEVELS)[:, None]
        mixed = np.rint(rgb[-1] + opacity * (rgb[:-1, None] - rgb[-1])).astype(np.uint32)
        return np.asarray(0xFF000000 | mixed[..., 0] << 16 | mixed[..., 1] << 8 | mixed[..., 2]).ravel()


LIGHT = Theme(
    "light",
    {
        "paper": "#ffffff", "panel": "#f4f5f7", "faint": "#d9dce2", "muted": "#646b78", "text": "#1d2330",
        "accent": "#5145cd", "second": "#c2255c", "danger": "#c92a2a",
        "training": "#646b78", "unseen": "#c2255c", "own": "#5145cd", "best": "#087f5b",
    },
    (
        "#0072b2", "#e68a00", "#009e73", "#cc79a7", "#d1490a", "#3aa7e0",
        "#9c9412", "#332288", "#8c564b", "#2aa198", "#882255", "#6f7785",
    ),
    (0.06, 0.27),
)  # fmt: skip
DARK = Theme(
    "dark",
    {
        "paper": "#15181e", "panel": "#1f232b", "faint": "#3a404c", "muted": "#9ba3b2", "text": "#e9ecf2",
        "accent": "#a59bff", "second": "#ff7aa8", "danger": "#ff8787",
        "training": "#9ba3b2", "unseen": "#ff7aa8", "own": "#a59bff", "best": "#63e6be",
    },
    (
        "#3fa7f0", "#ffab2e", "#1fc99a", "#e896c4", "#ff7038", "#9bdcff",
        "#e0d64a", "#8f83f0", "#c4907f", "#5fd6cb", "#d65c8f", "#aab2c0",
    ),
    (0.08, 0.30),
)  # fmt: skip
THEMES = {theme.name: theme for theme in (LIGHT, DARK)}


@cache
def font_family() -> str:
    """A real family's name: some SVG viewers drop text in Qt's placeholder "Sans Serif"."""
    installed = QFontDatabase.families()
    return next((name for name in PREFERRED_FONTS if name in installed), QFontInfo(QFont()).family())


def font(size: float, bold: bool = False) -> QFont:
    """Unhinted, so that text takes the same room at every scale."""
    result = QFont(font_family())
    result.setPixelSize(max(round(size), 1))
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return result


def symbol_of(ink: Ink, symbol: str = "") -> str:
    return symbol or ("circle" if isinstance(ink, str) else CLASS_SYMBOLS[ink % len(CLASS_SYMBOLS)])


def symbol_path(symbol: str, size: float) -> QPainterPath:
    """Centred on the origin, and as heavy to the eye as a circle of that diameter."""
    path = QPainterPath()
    if symbol == "circle":
        path.addEllipse(QRectF(-size / 2, -size / 2, size, size))
    elif symbol in ("cross", "plus"):
        for x, y in [(0.4, 0.4), (0.4, -0.4)] if symbol == "cross" else [(0.5, 0.0), (0.0, 0.5)]:
            path.moveTo(-x * size, -y * size)
            path.lineTo(x * size, y * size)
    else:
        radii, turn = _POLYGONS[symbol]
        angles = 2 * np.pi * (np.arange(len(radii)) / len(radii) + turn)
        corners = size * np.array(radii) * np.array([np.sin(angles), -np.cos(angles)])
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in corners.T.tolist()]))
        path.closeSubpath()
    return path


_POLYGONS = {  # each corner's radius, and the turn of the first corner from straight up
    "triangle": ([0.68] * 3, 0.0),
    "square": ([0.62] * 4, 0.125),
    "diamond": ([0.64] * 4, 0.0),
    "wedge": ([0.68] * 3, 0.5),
    "star": ([0.75, 0.38] * 5, 0.0),
    "pentagon": ([0.57] * 5, 0.0),
}
