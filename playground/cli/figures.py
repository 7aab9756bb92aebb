"""The flags that shape an exported figure. Qt is imported only once there is one to draw."""

import sys
from argparse import Namespace

from playground.cli import PROGRAM
from playground.core.document import Document
from playground.core.errors import UserError
from playground.core.messages import tr
from playground.engine.animation import Sweep
from playground.engine.fitting import Outcome


def write_figure(document: Document, outcome: Outcome | None, arguments: Namespace) -> None:
    """Export the figure or animation. `outcome` is None for an exam figure, which shows no model."""
    from playground.render.export import export_figure
    from playground.render.film import export_film
    from playground.render.fonts import missing_font_note
    from playground.render.options import figure_options
    from playground.render.scene import Scene
    from playground.render.startup import start_without_display

    if arguments.no_caption and arguments.caption is not None:
        raise UserError(tr("Give --caption or --no-caption, not both."))
    options = figure_options(
        size=arguments.size or "slide",
        style=arguments.style or "colour",
        dark=arguments.dark,
        legend=not arguments.no_legend,
        caption=not arguments.no_caption if arguments.caption is None else arguments.caption,
        title=arguments.title or "",
        x_name=arguments.x_name,
        y_name=arguments.y_name,
        limits=arguments.limits,
    ).colouring(document)
    sweep = None if arguments.sweep is None else Sweep.parse(document, arguments.sweep)
    start_without_display()
    scene = Scene(document, [outcome] if outcome else [])
    if sweep or arguments.steps:
        remarks = export_film(scene, sweep or "steps", options, arguments.export)
    elif arguments.export.suffix.lower() == ".gif":
        raise UserError(tr("A .gif is an animation: add --sweep or --steps, or export a .png, .svg or .pdf."))
    else:
        remarks = export_figure(scene.plane, options, arguments.export)
    for note in filter(None, [remarks, missing_font_note(options.words(document))]):
        print(f"{PROGRAM}: {note}", file=sys.stderr)
