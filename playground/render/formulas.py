"""TeX formulas as outlines, typeset by ziamath.

Its font has no Chinese, so Chinese words are passed to it as blank space and drawn in the text font.
"""

import re
import threading
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

from PySide6.QtCore import QByteArray, QRectF
from PySide6.QtSvg import QSvgRenderer

from playground.core.messages import tr
from playground.render.line_breaks import is_wide
from playground.render.surface import Surface, text_width

LONGEST_FORMULA = 1_000  # characters
DEEPEST_FORMULA = 8  # groups inside one another
HEAVIEST_FORMULA = 2_000  # symbols, each counted double for every group around it
HEAVIEST_TEXT = 4_000  # of all its different formulas
_OWN_WEIGHT = 8  # of a formula, however short
_SET_AT = 100.0
_OPTICAL_MATCH = 1.14  # the maths font looks smaller than a sans serif of the same size
_UNIT = _OPTICAL_MATCH / _SET_AT
_WORD_ASCENT, _WORD_DESCENT = 0.85, 0.1
_GROUPS = ("mrow", "mtd", "mpadded", "mphantom", "mstyle")
_ziamath_lock = threading.Lock()


class Word(NamedTuple):
    text: str
    left: float
    baseline: float
    size: float


class Formula(NamedTuple):
    """A typeset formula. Its measurements are for a type size of 1."""

    svg: str
    width: float
    ascent: float
    descent: float
    words: tuple[Word, ...]

    def paint(self, surface: Surface, left: float, baseline: float, size: float) -> None:
        svg = self.svg.replace('"black"', f'"{surface.theme.roles["text"]}"')
        top, height = baseline - self.ascent * size, (self.ascent + self.descent) * size
        QSvgRenderer(QByteArray(svg.encode())).render(
            surface.painter, QRectF(left, top, self.width * size, height)
        )
        for word in self.words:
            exact = word.size * size
            whole = max(round(exact), 1)  # fonts come in whole sizes
            with surface.saved() as painter:
                painter.translate(left + word.left * size, baseline + word.baseline * size)
                painter.scale(exact / whole, exact / whole)
                surface.write(0, 0, word.text, whole, "text")


def refusal(tex: str) -> str:
    """Why a formula is too slow to typeset, or empty. ziamath's time doubles with each level of nesting."""
    if len(tex) > LONGEST_FORMULA:
        return tr("A formula can hold {limit:,} characters at most.", limit=LONGEST_FORMULA)
    if max(_nesting(tex), default=0) > DEEPEST_FORMULA:
        return tr("A formula can nest {limit} levels deep at most.", limit=DEEPEST_FORMULA)
    if weight(tex) > HEAVIEST_FORMULA:
        return tr("This formula nests too deeply for its length. Write it in parts.")
    return ""


def weight(tex: str) -> int:
    """In proportion to the time that it takes to typeset."""
    return _OWN_WEIGHT + sum(2**depth for depth in _nesting(tex))


@lru_cache(maxsize=512)
def _nesting(tex: str) -> tuple[int, ...]:
    with _ziamath_lock:
        from ziamath.tex import tex2mml

        try:
            return tuple(_depths(fromstring(tex2mml(tex, inline=True))[0]))
        except RecursionError:
            return (DEEPEST_FORMULA + 1,)
        except Exception:  # it is malformed
            return ()


def _depths(mathml: Element, depth: int = 0) -> Iterator[int]:
    """For each symbol, the number of groups around it."""
    for child in mathml:
        tag = child.tag.rpartition("}")[2]
        is_group = tag in _GROUPS or (tag in ("msqrt", "menclose") and len(child) > 1)
        yield from _depths(child, depth + is_group) if len(child) else [depth]


@lru_cache(maxsize=512)
def formula(tex: str) -> Formula | None:
    """Typeset a formula. None if the TeX is malformed or beyond the limits."""
    if refusal(tex):
        return None
    with _ziamath_lock:
        import ziamath  # loading its font takes a third of a second, which start-up must not pay

        ziamath.config.svg2 = False
        try:
            math: ziamath.Math = ziamath.Latex(_with_signs(tex), size=_SET_AT, inline=True, color="black")
            if any(map(is_wide, tex)):
                em = math.node.size_px("1em", _SET_AT) * _UNIT
                math = ziamath.Math(_with_room_for_words(math.mathml, em), size=_SET_AT)
            root = math.svgxml()
        except Exception:  # its parsers share no error type
            return None
    root.set("stroke-width", "0")  # or Qt outlines every letter in a PDF, which makes it bold
    left, top, width, height = (float(value) * _UNIT for value in root.attrib["viewBox"].split())
    words = tuple(_placed_words(math.node, -left, 0.0))
    return Formula(tostring(root, encoding="unicode"), width, -top, height + top, words)


def _with_signs(tex: str) -> str:
    """ziamath spaces the sign of b = −1 as a subtraction, unless it stands in braces."""
    sign = r"((?:[=<>,(\[]|\\\{|\\(?:approx|[lg]eq?)\b)\s*)([-+])"
    return re.sub(rf"\\text\{{.*?\}}|{sign}", lambda m: f"{m[1]}{{{m[2]}}}" if m[2] else m[0], tex)


def _with_room_for_words(mathml: Element, em: float) -> Element:
    """Replace Chinese words with spaces of their size. `em` is the length of ziamath's em, in type sizes."""
    for token in [element for element in mathml.iter() if any(map(is_wide, element.text or ""))]:
        tag, style, text = token.tag, dict(token.attrib), token.text or ""
        token.tag, token.text = "mrow", None
        for wide, characters in groupby(text, is_wide):
            run = "".join(characters)
            if wide:
                room = {"width": _width_of(run), "height": _WORD_ASCENT, "depth": _WORD_DESCENT}
                sides = {side: f"{length / em}em" for side, length in room.items()}
                SubElement(token, "mspace", sides, word=run)
            else:
                SubElement(token, tag, style).text = run
    return mathml


def _placed_words(node: Any, x: float, y: float) -> Iterator[Word]:
    if node.mtag == "mspace" and (text := node.element.get("word")):
        yield Word(text, x, y, node.bbox.xmax * _UNIT / _width_of(text))
    elif node.nodes and node.mtag != "mphantom":
        for (right, down), child in zip(node.nodexy, node.nodes, strict=False):
            yield from _placed_words(child, x + right * _UNIT, y + down * _UNIT)


def _width_of(text: str) -> float:
    return text_width(text, _SET_AT) / _SET_AT
