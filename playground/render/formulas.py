"""TeX formulas as outlines, set by ziamath."""

import threading
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, tostring

from PySide6.QtCore import QByteArray, QRectF
from PySide6.QtSvg import QSvgRenderer

from playground.render.painter import Surface

_SET_AT = 100.0
_OPTICAL_MATCH = 1.14  # the maths font looks smaller than a sans serif of the same size
_ziamath_lock = threading.Lock()


class Formula(NamedTuple):
    """Measures are for type of size 1."""

    svg: str
    width: float
    ascent: float
    descent: float

    def paint(self, surface: Surface, left: float, baseline: float, size: float) -> None:
        svg = self.svg.replace('"black"', f'"{surface.theme.roles["text"]}"')
        top, height = baseline - self.ascent * size, (self.ascent + self.descent) * size
        QSvgRenderer(QByteArray(svg.encode())).render(
            surface.painter, QRectF(left, top, self.width * size, height)
        )


@lru_cache(maxsize=512)
def formula(tex: str) -> Formula | None:
    """None where the TeX is malformed."""
    with _ziamath_lock:
        import ziamath  # loading its font takes a third of a second, which start-up must not pay

        ziamath.config.svg2 = False
        try:
            root = ziamath.Latex(tex, size=_SET_AT, inline=True, color="black").svgxml()
        except Exception:  # its parsers share no error type
            return None
    return _measured(root)


def _measured(root: Element) -> Formula:
    _, top, width, height = (float(v) / _SET_AT * _OPTICAL_MATCH for v in root.attrib["viewBox"].split())
    return Formula(tostring(root, encoding="unicode"), width, -top, height + top)
