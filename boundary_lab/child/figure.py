"""The figure that `plot` returns, in every format."""

from dataclasses import replace

import numpy as np

from boundary_lab.child.documents import document_of
from boundary_lab.child.fits import CallersAdapter, with_callers_model
from boundary_lab.protocol import Channel, Message
from playground.cli.arguments import parse_arguments
from playground.cli.plane import with_plane_flags
from playground.core.content import ViewContent
from playground.core.document import Document
from playground.core.features import features_seen
from playground.core.fit import Fit
from playground.core.messages import tr, trn
from playground.core.text import percent
from playground.engine.fitting import Outcome
from playground.render.export import FORMATS, figure_bytes
from playground.render.fonts import missing_font_note
from playground.render.options import FigureOptions, figure_options
from playground.render.scene import Scene
from playground.render.startup import start_without_display


def serve(caller: Channel, request: Message) -> int:
    start_without_display()
    options = figure_options(**request["options"])
    document, fit = with_callers_model(document_of(request["data"]), request["model"], caller)
    flags = [f"--{name}={value}" for name, value in request["layers"].items() if value is not None]
    document = with_plane_flags(document, parse_arguments(flags))
    options = options.colouring(document)
    content = compose(document, replace(fit, dataset=document.dataset), options)
    files = {suffix: np.frombuffer(figure_bytes(content, options, suffix), np.uint8) for suffix in FORMATS}
    notes = [missing_font_note(options.words(document)), _sampling_note(fit)]
    caller.send({"files": files, "notes": [note for note in notes if note]})
    return 0


def compose(document: Document, fit: Fit, options: FigureOptions) -> ViewContent:
    """The caption and the score avoid the word "training": the model may have been fitted on other points."""
    if options.caption is True and not options.exam:
        model = fit.adapter.describe(fit.params)
        if features := features_seen(document):
            model = tr("Fitted on {features}. {models}", features=features, models=model)
        caption = trn("{n:,} point. {model}", "{n:,} points. {model}", len(fit.dataset), model=model)
        options = replace(options, caption=caption)
    content = Scene(document, [Outcome(document.spec(), fit, fit.adapter.notice(fit))]).plane(options)
    score = tr("accuracy {score}", score=percent(fit.train_accuracy))
    return replace(content, charts=[replace(chart, note=chart.note and score) for chart in content.charts])


def _sampling_note(fit: Fit) -> str:
    if not isinstance(fit.adapter, CallersAdapter) or fit.adapter.asked == 1:
        return ""
    return tr(
        "This model is too slow to be asked about every pixel. The boundary was traced and the rest filled "
        "in, so a very small region may be missing. A smaller size has fewer pixels."
    )
