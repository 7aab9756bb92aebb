"""Colours and symbols."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainterPath, QPolygonF

from playground.core.colours import ClassColours, class_colours
from playground.core.dataset import MAX_CLASSES, Dataset
from playground.core.text import Ink

TINT_LEVELS = 64
PALEST_TINT = 0.25  # the tint at zero confidence, from the background (0) to the deepest (1)
GREY_TINT = MAX_CLASSES  # the row of `Theme.tints` for shading without classes
# No class is a diamond, which is the probe's symbol.
CLASS_SYMBOLS = ("circle", "triangle", "square", "wedge", "star", "pentagon", "sparkle")


@dataclass(frozen=True, eq=False)
class Theme:
    name: str
    roles: Mapping[str, str]
    classes: tuple[str, ...]  # of the points
    regions: tuple[str, ...]  # each class's deepest tint: see docs/views.md for what they must satisfy
    hatched: bool = False  # black and white: patterns and dashes replace colour

    def colour(self, ink: Ink, opacity: float = 1.0) -> QColor:
        colour = QColor(self.roles[ink] if isinstance(ink, str) else self.classes[ink % len(self.classes)])
        colour.setAlphaF(min(max(opacity, 0.0), 1.0))
        return colour

    @property
    def plain(self) -> "Theme":
        """With every class in its usual colour."""
        return THEMES.get(self.name, self)

    def colouring(self, dataset: Dataset) -> "Theme":
        """With the colours of this data set's classes. Print has none."""
        colours = class_colours(dataset.classes, dataset.colours)
        if self.hatched or not any(colour for _, colour in colours):
            return self.plain
        return _coloured(self.plain, colours)

    def tint(self, class_id: int, strength: float) -> QColor:
        """A class's region at a confidence from 0 to 1."""
        level = int(min(max(strength, 0.0), 1.0) * (TINT_LEVELS - 1))
        return QColor.fromRgb(int(self.tints[class_id * TINT_LEVELS + level]))

    @cached_property
    def tints(self) -> NDArray[np.uint32]:
        """Opaque 0xAARRGGBB for each (class, level of confidence), flattened."""
        deepest = [
            *(self.regions[class_id % len(self.regions)] for class_id in range(MAX_CLASSES)),
            self.roles["faint"],
        ]
        colours = map(QColor, [*deepest, self.roles["paper"]])
        rgb = np.array([[c.red(), c.green(), c.blue()] for c in colours], dtype=float)
        depth = np.linspace(PALEST_TINT, 1, TINT_LEVELS)[:, None]
        mixed = np.rint(rgb[-1] + depth * (rgb[:-1, None] - rgb[-1])).astype(np.uint32)
        return np.asarray(0xFF000000 | mixed[..., 0] << 16 | mixed[..., 1] << 8 | mixed[..., 2]).ravel()


LIGHT = Theme(
    "light",
    {
        "paper": "#ffffff", "panel": "#f4f5f7", "faint": "#d9dce2", "muted": "#646b78", "text": "#1d2330",
        "accent": "#5145cd", "second": "#c2255c", "danger": "#c92a2a", "cross": "#7d0010",
        "training": "#6d7380", "unseen": "#b0179b", "own": "#5145cd", "best": "#2f7d14",
    },
    (
        "#0b6fb3", "#c26400", "#2a7d1f", "#9b3fb0", "#b8341b", "#007f9e",
        "#7d7400", "#332288", "#8c564b", "#0a6e8a", "#8a2270", "#566400",
    ),
    (
        "#c9e0f7", "#fde2bd", "#bddb8c", "#d9b8f2", "#f3b9a2", "#d0f4ff",
        "#f6f0a0", "#c3c6f5", "#e6cdb4", "#a9dcf0", "#f3cdf6", "#dde6b0",
    ),
)  # fmt: skip
DARK = Theme(
    "dark",
    {
        "paper": "#15181e", "panel": "#1f232b", "faint": "#3a404c", "muted": "#9ba3b2", "text": "#e9ecf2",
        "accent": "#a59bff", "second": "#ff7aa8", "danger": "#ff8787", "cross": "#ff6b7a",
        "training": "#a3a5aa", "unseen": "#f783f0", "own": "#a59bff", "best": "#94e05a",
    },
    (
        "#4fb0f5", "#ffab2e", "#7fdc5c", "#dc9cf5", "#ff8a5c", "#9bdcff",
        "#e0d64a", "#a59bf7", "#d0a08c", "#5fd0e6", "#e880d0", "#b8c878",
    ),
    (
        "#1e3e5c", "#573f1c", "#25340f", "#50307a", "#70300c", "#0c2a40",
        "#5a5610", "#2c2868", "#4a3524", "#10485e", "#522456", "#3c4618",
    ),
)  # fmt: skip
PRINT = Theme(
    "print",
    {
        "paper": "#ffffff", "panel": "#f2f2f2", "faint": "#b4b4b4", "muted": "#484848", "text": "#000000",
        "accent": "#000000", "second": "#606060", "danger": "#000000", "cross": "#000000",
        "training": "#606060", "unseen": "#000000", "own": "#000000", "best": "#606060",
    },
    ("#000000", "#808080"),
    ("#ffffff",),
    hatched=True,
)  # fmt: skip
THEMES = {theme.name: theme for theme in (LIGHT, DARK)}
# The places in `Theme.classes` of the colours that look like each named one. The first is that colour itself,
# unless it has inks of its own below: a point's and a region's.
ALIKE = {
    "blue": (0, 5, 7, 9), "orange": (1, 4), "green": (2, 11), "purple": (3, 7, 10), "red": (4, 1, 8),
    "teal": (5, 0, 9), "yellow": (6, 1, 11), "brown": (8, 1, 4), "pink": (10, 3), "black": (7,), "grey": (),
}  # fmt: skip
INKS = {
    "red": {"light": ("#d61f26", "#fac5c5"), "dark": ("#ff5c5c", "#5e1f24")},
    "yellow": {"light": ("#b08c00", "#faf0a0"), "dark": ("#f5e03c", "#5a5610")},
    "pink": {"light": ("#db4d9b", "#fbd3e9"), "dark": ("#ff9ed2", "#5a2846")},
    "black": {"light": ("#16181d", "#c6c8cd"), "dark": ("#f2f2f2", "#484b52")},
    "grey": {"light": ("#7c828c", "#e6e7ea"), "dark": ("#9a9fa8", "#2e323a")},
}


@lru_cache(maxsize=32)
def _coloured(theme: Theme, colours: ClassColours) -> Theme:
    """A class whose usual colour looks like one that was given to another takes the first that is free."""
    usual = list(zip(theme.classes, theme.regions, strict=True))
    taken = {place for _, colour in colours if colour for place in ALIKE[colour]}
    kept = {class_id for class_id, colour in colours if not colour}
    free = [own for place, own in enumerate(usual) if place not in taken | kept]
    inks = [usual[class_id % len(usual)] for class_id in range(MAX_CLASSES)]
    for class_id, colour in colours:
        if colour:
            inks[class_id] = INKS[colour][theme.name] if colour in INKS else usual[ALIKE[colour][0]]
        elif class_id in taken and free:
            inks[class_id] = free.pop(0)
    classes, regions = zip(*inks, strict=True)
    return replace(theme, classes=classes, regions=regions)


def symbol_of(ink: Ink, symbol: str = "") -> str:
    return symbol or ("circle" if isinstance(ink, str) else CLASS_SYMBOLS[ink % len(CLASS_SYMBOLS)])


def symbol_path(symbol: str, size: float) -> QPainterPath:
    """A symbol's outline, centred on the origin, with the visual weight of a circle of diameter `size`."""
    path = QPainterPath()
    if symbol in ("circle", "ring", "ringed"):
        path.addEllipse(QRectF(-size / 2, -size / 2, size, size))
    elif symbol in ("cross", "plus"):
        for x, y in [(0.45, 0.45), (0.45, -0.45)] if symbol == "cross" else [(0.5, 0.0), (0.0, 0.5)]:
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
    "sparkle": ([0.8, 0.36] * 4, 0.0),
    "pentagon": ([0.57] * 5, 0.0),
}
