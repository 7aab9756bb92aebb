"""What a figure looks like: its size, style and words. Nothing here needs Qt to have started."""

import math
import re
from dataclasses import dataclass, replace

from playground.core.document import Document
from playground.core.errors import UserError
from playground.core.geometry import Box
from playground.core.messages import tr
from playground.lessons.narration import LONGEST_TEXT, too_long
from playground.render.theme import DARK, LIGHT, PRINT, Theme

SMALLEST_SIDE, LARGEST_SIDE = 100, 10_000
SLIDE_AREA = 900.0 * 506.0
SCREEN_DPI = 96
HANDOUT_TYPE = 11.0  # the least on a printed page, in layout units: 8¼ points
STYLES = ("colour", "print", "exam")


@dataclass(frozen=True)
class FigureOptions:
    """A figure's options.

    `width` and `height` are pixels and set only the resolution, not the proportions.
    """

    width: int = 1920
    height: int = 1080
    layout_area: float = SLIDE_AREA  # in layout units; a smaller area makes text and lines look larger
    theme: Theme = LIGHT
    legend: bool = True
    caption: bool | str = True  # True describes the data and the model
    title: str = ""
    x_name: str | None = None  # None keeps the data's own
    y_name: str | None = None
    exam: bool = False  # numbered points on a grid, and no model
    inches: float | None = None  # the page's width; otherwise there are 96 layout units to the inch
    limits: Box | None = None  # None leaves them to the document
    least_type: float = 0.0

    def __post_init__(self) -> None:
        if max(len(self.title), len(str(self.caption))) > LONGEST_TEXT:
            raise UserError(too_long())
        if not SMALLEST_SIDE <= min(self.width, self.height) <= max(self.width, self.height) <= LARGEST_SIDE:
            raise UserError(
                tr(
                    "Each side of a figure must be from {low} to {high:,} pixels.",
                    low=SMALLEST_SIDE,
                    high=LARGEST_SIDE,
                )
            )

    @property
    def density(self) -> float:
        """Pixels per layout unit."""
        return math.sqrt(self.width * self.height / self.layout_area)

    @property
    def size(self) -> tuple[float, float]:
        return self.width / self.density, self.height / self.density

    @property
    def dpi(self) -> float:
        return self.width / self.inches if self.inches else SCREEN_DPI * self.density

    @property
    def page(self) -> tuple[float, float]:
        """The page's width and height in inches."""
        return self.width / self.dpi, self.height / self.dpi

    @property
    def style(self) -> str:
        return "exam" if self.exam else "print" if self.theme is PRINT else "colour"

    def colouring(self, document: Document) -> "FigureOptions":
        return replace(self, theme=self.theme.colouring(document.dataset))

    def words(self, document: Document) -> list[str]:
        """The user's own text in a figure of this document."""
        dataset = document.dataset
        names = [self.x_name or dataset.x_name, self.y_name or dataset.y_name, *dataset.classes.values()]
        notes = [note.text for note in document.notes]
        return [*names, *notes, self.title, self.caption if isinstance(self.caption, str) else ""]


PRESETS = {
    "slide": FigureOptions(inches=40 / 3),
    "column": FigureOptions(1050, 1050, 420.0 * 420.0, inches=3.5),  # with 7-point type
    "square": FigureOptions(1600, 1600, inches=8.0),
}


def figure_options(
    size: str | tuple[int, int] = "slide",
    style: str = "colour",
    dark: bool = False,
    legend: bool = True,
    caption: bool | str = True,
    title: str = "",
    x_name: str | None = None,
    y_name: str | None = None,
    limits: str | None = None,
) -> FigureOptions:
    """Validate the options as users name them, and build a FigureOptions."""
    if style not in STYLES:
        raise UserError(
            tr("The style must be one of {known}, not “{value}”.", known=", ".join(STYLES), value=style)
        )
    if dark and style != "colour":
        raise UserError(tr("The {style} style is black on white, so it cannot be dark too.", style=style))
    return replace(
        _sized(size),
        theme=PRINT if style != "colour" else DARK if dark else LIGHT,
        exam=style == "exam",
        legend=legend,
        caption=caption,
        title=title,
        x_name=x_name,
        y_name=y_name,
        limits=None if limits is None else Box.parse(limits),
    )


def _sized(size: str | tuple[int, int]) -> FigureOptions:
    text = "x".join(map(str, size)) if isinstance(size, tuple | list) else str(size)
    if text in PRESETS:
        return PRESETS[text]
    if pixels := re.fullmatch(r"(\d{1,9})\s*[xX×]\s*(\d{1,9})", text):
        return FigureOptions(int(pixels[1]), int(pixels[2]), inches=int(pixels[1]) / SCREEN_DPI)
    raise UserError(
        tr(
            "The size must be in pixels, as in 1600x900, or one of {known}, not “{value}”.",
            known=", ".join(PRESETS),
            value=text,
        )
    )
