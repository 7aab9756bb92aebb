"""An animation as a GIF, or as a PDF with one page per frame. All frames share one layout."""

import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from contextvars import copy_context
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage

from algorithms.control import checkpoint, watching
from playground.core.content import ViewContent
from playground.core.errors import UserError
from playground.core.messages import tr
from playground.core.text import Table, without_advice
from playground.core.writing import write_atomically
from playground.engine.animation import Shot, Sweep, step_shots, with_step_view
from playground.render.export import as_pdf, format_of, page_image
from playground.render.layout import MARGIN, Layout
from playground.render.legend import Key, legend_keys
from playground.render.options import FigureOptions
from playground.render.scene import TITLE_TYPE, Heading, Scene, paint_content, remarks_on, viewports_of
from playground.render.surface import Surface, text_width

FORMATS = (".gif", ".pdf")
LARGEST_GIF = 3840 * 2160  # pixels; every frame is held in memory
MOST_KEPT_POINTS = 2_000  # with more, a frame's model is fitted again rather than kept
PLANNING = 0.25  # the share of the progress bar for drafting every frame
LOOP, SHORTEST_FRAME, SHORTEST_STEP, LONGEST_FRAME, LAST_FRAME = 7_000, 120, 400, 1_000, 2_000  # ms

Motion = Sweep | Literal["steps"]


def shots_of(scene: Scene, motion: Motion, options: FigureOptions) -> list[Shot]:
    if options.exam:
        raise UserError(tr("An exam figure shows no model, so there is nothing to animate."))
    if isinstance(motion, Sweep):
        return motion.shots(scene.document)
    scene.outcome(scene.document.spec())  # fitted here, so that all the frames share it
    document = with_step_view(scene.document)
    return step_shots(document, scene.showing(document).view(options))


class Film:
    """The frames of an animation. The heading, charts and caption each get the most room any frame needs."""

    def __init__(self, scene: Scene, shots: Sequence[Shot], motion: Motion, options: FigureOptions) -> None:
        self._steps = not isinstance(motion, Sweep)
        self._narrated = self._steps and options.caption is True
        options = replace(options, caption=False) if self._narrated else options
        self._scene, self._shots, self._options = scene, shots, options
        self._kept: dict[int, Scene] = {}
        self._keys: dict[object, Key] = {}
        self._headings: list[tuple[str, str]] = []
        self._captions: list[ViewContent] = []
        legends = []
        for index in range(len(shots)):
            with _progress(PLANNING * index / len(shots)):
                draft = self._scene_of(index).draft(options, self._steps)
                self._captions.append(self._caption(index, draft))
            legends.append(_keys_of(draft))
            self._keys |= legends[-1]
            self._headings += draft.pane_headings
        width, height = options.size
        self._label_width = max(text_width(shot.label, TITLE_TYPE, bold=True) for shot in shots)
        self._heading = Heading(options.title, width - self._label_width - 2 * MARGIN)
        top = min(max(self._heading.height, TITLE_TYPE + MARGIN), height / 4)
        caption = min(max(Layout(c, width, 0).height for c in self._captions) - 2 * MARGIN, height / 4)
        legend = min(max(Layout(self._legend(k), width, 0).height for k in legends) - 2 * MARGIN, height / 4)
        # Each part has a margin round it, which it shares with its neighbours.
        self._caption_rect = QRectF(0, height - caption - 2 * MARGIN, width, caption + 2 * MARGIN)
        legend_top = self._caption_rect.top() - legend - MARGIN * bool(caption)
        self._legend_rect = QRectF(0, legend_top, width, legend + 2 * MARGIN)
        self._charts = QRectF(0, top, width, legend_top + 2 * MARGIN - top)
        self._viewports = viewports_of(self._bare(draft), (width, self._charts.height()), options.density)
        self.remarks = ""  # about the frames painted so far

    def image(self, index: int) -> QImage:
        return page_image(partial(self._paint, index), self._options)

    def as_pdf(self) -> bytes:
        return as_pdf((partial(self._paint, index) for index in self._indices()), self._options)

    def as_gif(self) -> bytes:
        from playground.render.gif import GifPalette, gif_bytes  # start-up need not load Pillow

        count = len(self._shots)
        with _progress(PLANNING):
            samples = {index: self.image(index) for index in {0, count // 3, 2 * count // 3, count - 1}}
        palette = GifPalette(samples.values(), self._options.theme)
        each = min(max(LOOP // count, SHORTEST_STEP if self._steps else SHORTEST_FRAME), LONGEST_FRAME)
        images = (samples.get(index) or self.image(index) for index in self._indices())
        return gif_bytes(images, [each] * (count - 1) + [LAST_FRAME], palette)

    def _indices(self) -> Iterator[int]:
        for index in range(len(self._shots)):
            checkpoint(PLANNING + (1 - PLANNING) * index / len(self._shots))
            yield index

    def _paint(self, index: int, surface: Surface, page: QRectF) -> None:
        with _progress(None):
            content = self._scene_of(index).drawn_at(self._viewports, self._options, self._steps)
            paint_content(surface, self._bare(content), self._charts)
        self.remarks = self.remarks or remarks_on(content)
        paint_content(surface, self._legend(_keys_of(content)), self._legend_rect)
        paint_content(surface, self._captions[index], self._caption_rect)
        self._heading.paint(surface)
        left = page.right() - 2 * MARGIN - self._label_width if self._heading.height else MARGIN
        surface.write(left, MARGIN + TITLE_TYPE, self._shots[index].label, TITLE_TYPE, "accent", bold=True)

    def _scene_of(self, index: int) -> Scene:
        if len(self._scene.document.dataset) > MOST_KEPT_POINTS and index not in self._kept:
            self._kept.clear()
        return self._kept.setdefault(index, self._scene.showing(self._shots[index].document))

    def _bare(self, content: ViewContent) -> ViewContent:
        """Only the charts of a frame, with room for every frame's headings, so that the layout is stable."""
        return ViewContent(content.charts, pane_headings=self._headings)

    def _caption(self, index: int, draft: ViewContent) -> ViewContent:
        """A frame's caption. For a step, it is the step view's text."""
        if not self._narrated:
            return ViewContent(text=draft.text)
        text = without_advice(self._scene_of(index).view(self._options).text)
        return ViewContent(text=[block for block in text if not isinstance(block, Table)])

    def _legend(self, keys: dict[object, Key]) -> ViewContent:
        """The legend, with the keys of all frames."""
        return ViewContent(legend=list((self._keys | keys).values()))


def export_film(scene: Scene, motion: Motion, options: FigureOptions, path: Path) -> str:
    """Write an animation to `path`, and return the remarks on its frames."""
    suffix = format_of(path, FORMATS)
    if suffix == ".gif" and options.width * options.height > LARGEST_GIF:
        raise UserError(tr("A GIF can have as many pixels as 3840 × 2160, and no more."))
    film = Film(scene, shots_of(scene, motion, options), motion, options)
    content = film.as_gif() if suffix == ".gif" else film.as_pdf()
    checkpoint(1.0)
    write_atomically(path, content)
    return film.remarks


def _keys_of(content: ViewContent) -> dict[object, Key]:
    """Legend keys, indexed without their numbers, so that a key keeps its place as those change."""
    keys: dict[object, Key] = {}
    for key in legend_keys(content.legend):
        name = (
            re.sub(r"\d[\d.,]*", "", key.legend),
            type(key),
            getattr(key, "ink", getattr(key, "fill", None)),
        )
        keys[(key.legend, name) if name in keys else name] = key
    return keys


def _progress(share: float | None) -> AbstractContextManager[None]:
    """Report `share`, and return a context in which a fit can be cancelled but reports no progress."""
    checkpoint(share)
    outside = copy_context()
    return watching(lambda _: outside.run(checkpoint))
