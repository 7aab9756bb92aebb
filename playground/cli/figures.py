"""The flags that shape an exported figure. Qt is imported only once there is one to draw."""

import re
from argparse import Namespace
from dataclasses import replace

from playground.core.document import Document
from playground.core.errors import UserError
from playground.core.messages import tr
from playground.engine.fitting import Outcome


def write_figure(document: Document, outcome: Outcome, arguments: Namespace) -> None:
    from playground.render.export import PRESETS, FigureOptions, Scene, export_figure
    from playground.render.startup import start_without_display
    from playground.render.theme import DARK, LIGHT

    size = arguments.size or "slide"
    pixels = re.fullmatch(r"(\d{1,9})\s*[xX×]\s*(\d{1,9})", size)
    if not pixels and size not in PRESETS:
        raise UserError(
            tr(
                "--size takes pixels, as in 1600x900, or one of {known}, not “{value}”.",
                known=", ".join(PRESETS),
                value=size,
            )
        )
    options = replace(
        FigureOptions(int(pixels[1]), int(pixels[2])) if pixels else PRESETS[size],
        theme=DARK if arguments.dark else LIGHT,
        legend=not arguments.no_legend,
        caption=not arguments.no_caption,
    )
    start_without_display()
    export_figure(Scene(document, [outcome]).plane, options, arguments.export)
