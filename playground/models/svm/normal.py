"""A linear SVM's w, drawn as the boundary's normal, with the distances d = 1/‖w‖ and 2d."""

import math

import numpy as np

from algorithms.arrays import Floats
from playground.core.geometry import Box
from playground.core.marks import Label, Lines, Mark, Polygons
from playground.core.messages import tr
from playground.core.text import number
from playground.models.svm.lines import ScoredLine, turned
from playground.models.svm.pairs import Pair

KEY = Lines([np.zeros((2, 2))], "text", 2.4, legend=tr("normal w"), layer="normal")
# As shares of the view's shorter side. The arrow shows w's direction; its length would rarely fit.
ARROW, HEAD, SPACING = 0.26, 0.03, 0.22


def normal_marks(pair: Pair, box: Box) -> list[Mark]:
    """Worked out in the model's units, where w is at right angles to the boundary."""
    if pair.machine.weights is None or not (line := ScoredLine.optimum(pair.machine)).norm:
        return []
    scaler, normal, along, d = pair.fit.scaler, line.normal, turned(line.normal), line.margin / 2
    side = min(box.width / scaler.scale[0], box.height / scaler.scale[1])
    centre = pair.fit.to_model(box.centre)[0]
    foot = centre - normal * float((centre - line.through) @ normal)
    foot -= along * SPACING * side / 2  # leaves the middle free for the views' default spot
    head = HEAD * side

    def at(*places: tuple[float, float]) -> Floats:
        """The position at these distances along the boundary and across it."""
        return scaler.inverse(foot + np.array(places) @ np.array([along, normal]))

    def label(place: tuple[float, float], text: str, towards: Floats) -> Label:
        x, y = at(place)[0].tolist()
        dx, dy = towards.tolist()
        anchor = (0.5 - 0.5 * math.copysign(min(2 * abs(dx), 1), dx), 0.5 - 0.5 * dy)
        return Label((x, y), text, "text", 13, anchor, (9 * dx, 9 * dy), bold=True, backdrop=True)

    def ruler(place: float, start: float, stop: float) -> list[Floats]:
        ticks = [at((place - head / 2, end), (place + head / 2, end)) for end in (start, stop)]
        return [at((place, start), (place, stop)), *ticks]

    tip, apart = ARROW * side, SPACING * side
    right_angle = at((head, 0), (head, head), (0, head))
    return [
        Lines([right_angle, *ruler(-apart, 0, d), *ruler(apart, -d, d)], "text", 1.3),
        Lines([at((0, 0), (0, tip - head))], "text", KEY.width, legend=KEY.legend, layer=KEY.layer),
        Polygons([at((0, tip), (0.45 * head, tip - 1.2 * head), (-0.45 * head, tip - 1.2 * head))], "text"),
        label((0, tip), "w", normal),
        label((-apart, d / 2), f"d = {number(d)}", -along),
        label((apart, -d / 2), f"2d = {number(2 * d)}", along),
    ]
