"""The usual slips in working an SVM by hand."""

from algorithms.svm import SVM
from playground.core.fit import Fit
from playground.core.messages import tr
from playground.explain.questions import Slip
from playground.models.svm.measures import hyperplane, margin
from playground.models.svm.pairs import Pair


def margin_slips(fit: Fit[SVM]) -> list[Slip]:
    norm = 2 / margin(fit)
    return [
        Slip(
            tr(r"That is $1 / \|w\|$, the distance from the boundary to one side."),
            1 / norm,
            tr("The margin is the whole street, from one side to the other."),
        ),
        Slip(
            tr(r"That is $2 / \|w\|^2$, with no square root taken."),
            2 / norm**2,
            tr(r"The length of $w$ is $\sqrt{w_1^2 + w_2^2}$."),
        ),
        Slip(tr(r"That is $\|w\|$ itself."), norm, tr("The longer $w$ is, the narrower the margin.")),
    ]


def bias_slips(fit: Fit[SVM]) -> list[Slip]:
    if (plane := hyperplane(fit)) is None:
        return []
    scores = Pair.of(fit, 0, 1).machine.scores[fit.model.support_]
    swapped = tr("That is what swapping the classes' signs gives, or writing $w \\cdot x - b$.")
    forgot_y = tr(r"That is what $w \cdot x + b = 0$ at a support vector gives.")
    on_margin = tr(r"A point on the margin has $w \cdot x + b = y$.")
    return [
        Slip(
            swapped, -plane[1], tr(r"On the side of the class that is +1, $w \cdot x + b$ must be positive.")
        ),
        *(Slip(forgot_y, b, on_margin) for b in set((plane[1] - scores).round(6))),
    ]


SLIPS = {"margin": margin_slips, "b": bias_slips}
