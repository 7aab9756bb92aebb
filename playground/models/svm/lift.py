"""The kernel trick in 3D: the points rise into a feature space, where a flat plane divides them."""

import math
from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Floats
from algorithms.svm import SVM
from algorithms.svm.kernels import PolynomialKernel, RBFKernel
from playground.core.content import Change, Chart, Handle, ViewContent
from playground.core.contours import level_curves
from playground.core.geometry import Grid, Point
from playground.core.marks import Label, Lines, Mark, Points
from playground.core.messages import tr
from playground.core.params import Choice, Number
from playground.core.text import Advice, Block, Math, Span, Styled, number, spans
from playground.core.view import ViewContext
from playground.models.svm.camera import SCREEN, STEEPEST, Camera
from playground.models.svm.common import constant_sentence, name_of, picked_pair, placed, vector, versus
from playground.models.svm.pairs import Pair
from playground.models.svm.scene import LiftedScene, risen
from playground.models.svm.spaces import BOWL, SQUARES, LiftingMap, feature_space, score_space

RISE = Number(
    "rise",
    tr("Rise"),
    tr("Lift the points from the flat plane (0) into three dimensions (1)."),
    1.0,
    low=0,
    high=1,
)
SPACE = Choice(
    "space", tr("Lift by"),
    tr("A feature map with three coordinates, or the model's score as the height."), "auto",
    options={
        "auto": tr("Auto"), "squares": "x₁², √2·x₁x₂, x₂²", "bowl": "x₁, x₂, x₁² + x₂²",
        "score": tr("Score f(x)"),
    },
)  # fmt: skip
MAPS = {"squares": SQUARES, "bowl": BOWL}
MARKED = ("a", "b")
OPENING = Camera(-28.0, 16.0)
OVERHEAD = 24.0  # degrees of extra camera elevation while the points lie flat
LEVEL = 0.98  # a plane whose unit normal has a larger vertical part counts as horizontal
GLANCING = 0.14  # the sine of the preferred angle between the line of sight and the plane
CURVE_CELLS = 120


def contents(context: ViewContext[SVM]) -> Iterator[ViewContent]:
    pair, rise, choice = picked_pair(context), context.setting(RISE), context.setting(SPACE)
    machine = pair.machine
    automatic = "score" if isinstance(machine.kernel, RBFKernel) else "squares"
    phi = MAPS.get(automatic if choice == "auto" else choice)
    key = ("scene", context.fit.key, pair.negative, pair.positive, phi)
    scene = context.remember(
        key,
        lambda: LiftedScene.of(
            pair, feature_space(phi, machine) if phi else score_space(machine), phi is None
        ),
    )
    camera = _camera(context, scene, rise)
    marked = _marked(context, pair)
    a, b = in_model = context.fit.scaler.transform(marked)

    size = 7.0 * (1.0 if len(scene.rows) < 400 else 0.65)
    with np.errstate(over="ignore", invalid="ignore"):  # a and b can be dragged anywhere
        lifted = np.nan_to_num(camera.project(risen(scene.stages(in_model), rise))).clip(-9, 9)
        details = _trick(scene, phi, a, b) if phi else _surface_text(pair, a, b)
    if len(scene.rows) < len(machine.rows):
        note = tr("{shown:,} of {total:,} points", shown=len(scene.rows), total=len(machine.rows))
    else:
        note = versus(pair)

    def turned(start: Point, stop: Point) -> Change:
        moved = camera.dragged(start, stop)
        return Change(options={"angles": (moved.azimuth, moved.elevation)})

    marks = [*scene.marks(camera, rise, size), *_tags(lifted)]
    title = tr("Feature space") if phi else tr("Score surface")
    yield ViewContent(
        [Chart(marks, SCREEN, title=title, note=note, advice=tr("drag to turn"), on_drag=turned)],
        [(_sentence(scene),)],
        details=details,
        plane=[*context.remember((key, "cut"), lambda: _cut_on_canvas(context, scene)), *_tags(marked)],
        handles=[_handle(name, at) for name, at in zip(MARKED, marked, strict=True)],
        controls=[(RISE, rise), (SPACE, choice)],
    )


def _camera(context: ViewContext[SVM], scene: LiftedScene, rise: float) -> Camera:
    """The user's camera, or by default one that looks nearly along the plane, to show both its sides."""
    angles = context.numbers("angles", 2)
    if angles and all(map(math.isfinite, angles)):
        return Camera(angles[0] % 360, min(max(angles[1], -STEEPEST), STEEPEST))
    elevation = OPENING.elevation + (1 - rise) * OVERHEAD
    if scene.plane is None or abs(scene.plane[0][2]) > LEVEL:
        return Camera(OPENING.azimuth, elevation)
    normal, _ = scene.plane

    def awkwardness(camera: Camera) -> float:
        return abs(abs(float(normal @ camera.eye)) - GLANCING) + abs(camera.azimuth - OPENING.azimuth) / 900

    choices = (Camera(OPENING.azimuth + turn, OPENING.elevation) for turn in range(-90, 91, 5))
    return Camera(min(choices, key=awkwardness).azimuth, elevation)


def _marked(context: ViewContext[SVM], pair: Pair) -> Floats:
    """a and b in the data's units, shape (2, 2). They start on the first point of each class."""
    firsts = (pair.points[pair.machine.signs == sign][:1] for sign in (-1, 1))
    options = (placed(context, name, 1) for name in MARKED)
    return np.concatenate(
        [first if option is None else option for first, option in zip(firsts, options, strict=True)]
    )


def _handle(name: str, at: Floats) -> Handle:
    return Handle((float(at[0]), float(at[1])), lambda to: Change(options={name: to}))


def _tags(places: Floats) -> list[Mark]:
    labels = (
        Label((x, y), name, "own", 13, anchor=(0, 0), offset=(9, 6), bold=True, backdrop=True)
        for name, (x, y) in zip(MARKED, places.tolist(), strict=True)
    )
    return [Points(places, "own", 16, "ring", hollow=True, width=2.0), *labels]


def _cut_on_canvas(context: ViewContext[SVM], scene: LiftedScene) -> list[Mark]:
    """The 3D plane's boundary on the canvas, where it differs from the model's."""
    if scene.space.own or scene.plane is None:
        return []
    grid = Grid.covering(context.box, CURVE_CELLS, CURVE_CELLS)
    nodes = np.stack(np.meshgrid(*context.fit.axes(grid)), axis=-1).reshape(-1, 2)
    scores = scene.space.scores(scene.space.lift(nodes)).reshape(grid.rows, grid.columns)
    return [Lines(level_curves(grid, scores, 0.0), "muted", 2.4, legend=tr("the 3D plane's boundary"))]


def _sentence(scene: LiftedScene) -> str:
    pair, weights = scene.pair, scene.space.weights
    if weights is None:
        return tr("No plane separates the classes here, so there is no hard margin.")
    if scene.space.own and pair.machine.is_constant:
        return constant_sentence(pair)
    sides = pair.says_positive(scene.scores)
    if sides.all() or not sides.any():
        name = name_of(pair, 1 if sides[0] else -1, 20)
        if weights.any():
            return tr(
                "Lifted, all the points lie on one side of the flat plane: that of “{name}”.", name=name
            )
        return tr(
            "Lifted into three dimensions, the best w is 0: there is no plane, and every point is called "
            "“{name}”.",
            name=name,
        )
    if scene.is_surface:
        return tr(
            "Lift each point by its score, and a flat plane at zero makes the decision: the boundary is "
            "where it cuts the hills and valleys."
        )
    wrong = pair.count_mistakes(scene.scores)
    if not wrong:
        return tr(
            "Lifted into three dimensions, a flat plane separates the classes; back on the floor, its cut "
            "is a curve."
        )
    total = len(pair.machine.rows)
    return tr(
        "Lifted into three dimensions, a flat plane gets {right:,} of {total:,} right; back on the floor, "
        "its cut is a curve.",
        right=total - wrong,
        total=total,
    )


def _trick(scene: LiftedScene, phi: LiftingMap, a: Floats, b: Floats) -> list[Block]:
    """Works out φ(a)·φ(b) twice: from the feature map, and from the kernel alone."""
    kernel, own = scene.pair.machine.kernel, scene.space.own
    lifted_a, lifted_b = scene.space.lift(np.array([a, b]))
    tex, value = phi.kernel_tex, kernel(a[None], b[None])[0, 0] if own else phi.kernel(a, b)
    gamma = f",  γ = {number(kernel.gamma)}" if own and isinstance(kernel, PolynomialKernel) else ""
    whose: tuple[Span, ...] = (tr("This plane is the model on the canvas."),)
    if not own:
        whose = (tr("This plane is a second SVM, fitted in 3D with the same C."),)
    if not own and phi is SQUARES:
        whose = (
            *whose,
            Advice(" "),
            Advice(tr("To make it the canvas's own, choose Polynomial, degree 2, coef0 = 0.")),
        )
    return [
        (f"φ(x) = ({', '.join(scene.space.axes)}){gamma},  a = {vector(a)},  b = {vector(b)}",),
        (Math(r"\varphi(a) \cdot \varphi(b)"), f" = {vector(lifted_a)} · {vector(lifted_b)}"),
        spans(
            tr("= **{product}**, and {kernel} = **{value}**"),
            product=number(lifted_a @ lifted_b),
            kernel=Math("K(a, b) = " + (r"(\gamma\, a \cdot b)^2" if own else tex)),
            value=number(value),
        ),
        *([whose] if scene.plane else []),
    ]


def _surface_text(pair: Pair, a: Floats, b: Floats) -> list[Block]:
    kernel = pair.machine.kernel
    value = Styled(number(kernel(a[None], b[None])[0, 0]), bold=True)
    why = tr("The height is the score f(x), not a feature. The boundary is where it crosses zero.")
    if isinstance(kernel, RBFKernel):
        tex, filled = (
            r"\exp({-\gamma} \|a - b\|^2)",
            f"exp(−{number(kernel.gamma)} × {number(float((a - b) @ (a - b)))})",
        )
        why = tr(
            "The height is the score f(x), not a feature: the RBF kernel's φ has infinitely many "
            "coordinates, so it cannot be drawn."
        )
    elif isinstance(kernel, PolynomialKernel):
        tex = r"(\gamma\, a \cdot b + c)^d"
        filled = f"({number(kernel.gamma)} × {number(float(a @ b))} + {number(kernel.coef0)})^{kernel.degree}"
    else:
        tex, filled = r"a \cdot b", f"{vector(a)} · {vector(b)}"
    return [
        (Math(r"K(a, b) = \varphi(a) \cdot \varphi(b) = " + tex),),
        (f"= {filled} = ", value),
        (Styled(why, "muted"),),
    ]
