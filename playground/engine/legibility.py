"""Which of the points' numbers have room to be read."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats
from playground.core.marks import Label
from playground.engine.stacks import COUNT_DROP, COUNT_TYPE

DIGIT_WIDTH, DIGIT_HEIGHT = 0.62, 0.8  # in type sizes
LINE = 1.25
FLIPS = np.array([[1, 1], [-1, 1], [1, -1], [-1, -1]])


class Remark(Label):
    """A note about the picture. The canvas draws it; an export reports it outside the figure."""


def legible(
    labels: Sequence[Label], pixels: Floats, radius: float, lines: Floats | None = None
) -> list[Label]:
    """Each label takes the first corner of its point that is clear of other points and labels, if one is.

    `pixels` holds the labels' points, with y upwards, and `lines` spots along the lines to avoid. A label
    that cannot avoid them hides them.
    """
    offsets = np.array([label.offset for label in labels])[:, None] * FLIPS
    sizes = np.array([[label.size] for label in labels])
    halves = sizes * [(DIGIT_WIDTH * len(label.text) / 2, DIGIT_HEIGHT / 2) for label in labels]
    reach = np.column_stack([halves[:, 0], sizes * LINE / 2])
    centres = pixels[:, None] + offsets + np.sign(offsets) * reach[:, None]
    across, up = (np.abs(centres[..., axis, None] - pixels[:, axis]) for axis in (0, 1))
    covers = (across < halves[:, 0, None, None] + radius) & (up < halves[:, 1, None, None] + radius)
    # A number that is nearer to another point would seem to belong to that point.
    distances = np.hypot((across - halves[:, 0, None, None]).clip(0), up)
    own = distances[np.arange(len(labels)), :, np.arange(len(labels))]
    covers |= distances < own[..., None]
    covers[np.arange(len(labels)), :, np.arange(len(labels))] = False
    crossed = np.zeros(centres.shape[:2], dtype=bool)
    for index in range(0 if lines is None else len(labels)):
        crossed[index] = (np.abs(centres[index, :, None] - lines) < halves[index] + 2).all(axis=2).any(axis=1)
    kept: list[Label] = []
    stacks = pixels[["," in label.text for label in labels]].tolist()  # their counts lie under them
    taken = [(x, y - COUNT_DROP - COUNT_TYPE / 2, COUNT_TYPE, COUNT_TYPE / 2) for x, y in stacks]
    for index, corners in enumerate(~covers.any(axis=2)):
        half_width, half_height = (halves[index] + (sizes[index, 0] / 6, 0.5)).tolist()
        for corner in sorted(np.flatnonzero(corners).tolist(), key=crossed[index].tolist().__getitem__):
            x, y = centres[index, corner].tolist()
            if all(abs(x - a) >= half_width + w or abs(y - b) >= half_height + h for a, b, w, h in taken):
                taken.append((x, y, half_width, half_height))
                dx, dy = offsets[index, corner].tolist()
                anchor, hides = (float(dx < 0), float(dy < 0)), bool(crossed[index, corner])
                kept.append(replace(labels[index], anchor=anchor, offset=(dx, dy), backdrop=hides))
                break
    return kept
