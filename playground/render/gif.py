"""Frames as a looping GIF with one palette, so that nothing flickers."""

import io
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PySide6.QtGui import QImage

from playground.render.theme import Theme

COLOURS = 256
Packed = NDArray[np.uint32]  # 0xRRGGBB


class GifPalette:
    """A palette with the theme's exact colours. The other entries are fitted to a few sample frames."""

    def __init__(self, samples: Iterable[QImage], theme: Theme) -> None:
        inks = np.unique([int(ink[1:], 16) for ink in (*theme.roles.values(), *theme.classes)])
        seen, counts = np.unique(np.concatenate([_packed(s).ravel() for s in samples]), return_counts=True)
        # By area alone the tints would take every entry, and leave the edges of the letters ragged.
        weighted = Image.fromarray(_channels(seen.repeat(np.sqrt(counts).astype(int)))[None])
        chosen = np.reshape(weighted.quantize(COLOURS - len(inks)).getpalette() or [], (-1, 3))
        self.colours = np.unique(np.concatenate([_channels(inks), chosen]), axis=0).astype(np.uint8)
        self._nearest = np.full(1 << 24, -1, dtype=np.int16)  # Pillow's own look-up turns white to grey

    def indexed(self, image: QImage) -> Image.Image:
        pixels, colours = _packed(image), self.colours.astype(np.float32)
        new = np.unique(pixels[self._nearest[pixels] < 0])
        self._nearest[new] = ((colours**2).sum(axis=1) - 2 * (_channels(new) @ colours.T)).argmin(axis=1)
        frame = Image.fromarray(self._nearest[pixels].astype(np.uint8))
        frame.putpalette(self.colours.tobytes())
        return frame


def gif_bytes(images: Iterable[QImage], milliseconds: Sequence[int], palette: GifPalette) -> bytes:
    frames, file = map(palette.indexed, images), io.BytesIO()
    next(frames).save(
        file,
        "GIF",
        save_all=True,
        append_images=frames,
        duration=list(milliseconds),
        loop=0,
        optimize=True,
        palette=palette.colours.tobytes(),
    )
    return file.getvalue()


def _packed(image: QImage) -> Packed:
    return np.frombuffer(image.constBits(), dtype=np.uint32).reshape(image.height(), -1) & np.uint32(0xFFFFFF)


def _channels(packed: NDArray[np.integer]) -> NDArray[np.uint8]:
    return np.stack([packed >> 16, packed >> 8, packed], axis=-1).astype(np.uint8)
