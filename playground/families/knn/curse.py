"""The curse of dimensionality: accuracy and the contrast of distances, as noise features are added."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from playground.core.geometry import Box, Point, View
from playground.core.inspector import Inquiry, Inspector
from playground.core.marks import Lines, Mark, Points
from playground.core.params import Number
from playground.core.sheet import Axis, Change, Chart, Sheet
from playground.core.text import Block, Styled, percent
from playground.families.knn.dimensions import Trial, trial
from playground.families.shared.refits import describe_sample, gradually, sample_rows

NOISE = Number(
    "noise", "Noise features", "How many features of pure noise to add to the two real ones.", 100,
    low=1, high=500, log=True, integer=True, accepts=(0, 500),
)  # fmt: skip
SCALE = Number(
    "scale", "Noise scale", "The spread of each noise feature, as a multiple of a real feature's.", 0.3,
    low=0.1, high=3, log=True, unit="×",
)  # fmt: skip
COUNTS = (0, 1, 2, 5, 10, 20, 50, 100, 200, 500)
MOST_POINTS = 400
CURVES = {  # Trial's fields: the ink and the legend
    "everything": ("second", "all features"),
    "selected": ("accent", "best 2"),
    "projected": ("text", "PCA to 2"),
    "ratio": ("muted", "nearest ÷ farthest"),
}


def sheets(inquiry: Inquiry) -> Iterator[Sheet]:
    fit, noise, scale = inquiry.fit, inquiry.setting(NOISE), inquiry.setting(SCALE)
    rows, roomy = sample_rows(fit, MOST_POINTS), inquiry.roomy
    counts = list(dict.fromkeys([noise, *COUNTS]))  # the chosen count first, since the text is about it
    results = (
        inquiry.remember(("curse", fit.key, count, scale), partial(trial, fit, rows, count, scale))
        for count in counts
    )
    for done, progress in gradually(results, len(counts)):
        trials = dict(sorted(zip(counts, done, strict=False)))
        text = _findings(noise, trials[noise])
        if roomy:
            sample = (
                f"Cross-validated on {describe_sample(fit, rows)}, with noise of scale {SCALE.show(scale)}."
            )
            text += [(_READING,), (Styled(sample, "muted"),)]
        elif len(rows) < len(fit.rows):
            text.append(
                (Styled(f"PCA needs faint noise. {len(rows)} of {len(fit.rows):,} points.", "muted"),)
            )
        else:
            text.append((Styled("PCA helps only while the noise's scale is small.", "muted"),))
        groups = [(list(CURVES)[:3], "accuracy"), (["ratio"], CURVES["ratio"][1])]
        charts = [_chart(trials, noise, *group) for group in (groups if roomy else [(list(CURVES), "")])]
        yield Sheet(charts, text, controls=[(NOISE, noise), (SCALE, scale)], progress=progress)


_READING = (
    "Selection and PCA see each fold's training points only. PCA ignores the classes and keeps the widest "
    "directions, so it helps only while the noise is much narrower than the data. "
    "Selection compares the classes' means one feature at a time, so it misses patterns such as XOR."
)


def _findings(noise: int, result: Trial) -> list[Block]:
    def shown(field: str) -> Styled:
        return Styled(percent(getattr(result, field)), CURVES[field][0], bold=True)

    everything, selected, projected, ratio = map(shown, CURVES)
    return [
        (f"All {noise + 2} features: ", everything, "; best 2: ", selected, "; PCA: ", projected),
        ("The nearest is ", ratio, " as far as the farthest."),
    ]


def _x(count: float) -> float:
    """A logarithmic scale that has a place for zero."""
    return float(np.log10(1 + count))


def _choose(at: Point) -> Change:
    return Change({NOISE.name: min(COUNTS, key=lambda count: abs(_x(count) - at[0]))})


def _chart(trials: dict[int, Trial], noise: int, fields: Sequence[str], title: str) -> Chart:
    curves = {f: np.array([[_x(count), getattr(t, f)] for count, t in trials.items()]) for f in fields}
    lowest = min(float(curve[:, 1].min()) for curve in curves.values())
    floor = 0.0 if "ratio" in fields else min(0.4, lowest)
    box = Box(-0.08, _x(COUNTS[-1]) + 0.08, floor - 0.03, 1.04)
    marks: list[Mark] = [Lines(np.array([[[_x(noise), box.bottom], [_x(noise), box.top]]]), "faint", 2.0)]
    for field, curve in curves.items():
        ink, legend = CURVES[field]
        marks += [
            Lines([curve], ink, 1.2 if field == "projected" else 2.0, field == "ratio", legend=legend),
            Points(curve[[list(trials).index(noise)]], ink, 7),
        ]
    return Chart(
        marks,
        View(box, None),
        Axis("noise features", ticks={_x(count): str(count) for count in COUNTS}),
        Axis(title, percent=True),
        weight=1.0 if len(fields) == 1 else 1.3,
        legend=len(fields) > 1,
        on_press=_choose,
    )


CURSE = Inspector(
    "curse",
    "Curse",
    "The curse of dimensionality: add noise features, and see what feature selection and PCA recover.",
    sheets,
    slow=True,
)
