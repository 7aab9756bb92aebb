"""Messages for the models' refusals. The command line prints them too, so none mentions a control."""

from algorithms import errors
from playground.core.messages import tr


def sentence_for(refusal: errors.Refusal) -> str:
    match refusal:
        case errors.NoPointsError():
            return tr("There are no training points.")
        case errors.OutOfRangeError(limit=limit):
            return tr("The models take only numbers within ±{limit:g}, and these go beyond.", limit=limit)
        case errors.TooManyClassesError(n_classes=n, limit=limit):
            return tr("This model takes at most {limit:,} classes, and there are {n:,}.", limit=limit, n=n)
        case errors.TooManyDrawsError(limit=limit):
            return tr("A tree’s sample can have at most {limit:,} draws.", limit=limit)
        case errors.KernelOverflowError():
            return tr(
                "The polynomial kernel overflows on these points: standardise them, or lower γ or the degree."
            )
        case errors.NotSeparableError(degree=degree):
            return _no_hard_margin(degree)
        case errors.TooLargeError():
            return _too_large(refusal)
    return tr("The model cannot do this: {reason}.", reason=" ".join(str(refusal).split()))


def _no_hard_margin(degree: int | None) -> str:
    if degree is None:
        return tr("The classes touch, or come too close for a hard margin with this kernel.")
    if degree == 1:
        return tr("No straight boundary separates the classes, so there is no hard margin.")
    return tr(
        "No polynomial of degree {degree} separates the classes, so there is no hard margin.", degree=degree
    )


def _too_large(refusal: errors.TooLargeError) -> str:
    match refusal:
        case errors.CrowdedMarginError(limit=limit):
            return tr(
                "The solver would have to hold more than {limit:,} points on the margin at once, "
                "which needs too much memory. Use fewer points or a smaller γ.",
                limit=limit,
            )
        case errors.MachinesTooLargeError(n_points=points, n_classes=classes):
            return tr(
                "An SVM on {points:,} points in {classes} classes needs too much memory. Use fewer points.",
                points=points,
                classes=classes,
            )
        case errors.TreesTooLargeError(n_trees=trees, n_points=points, needed_mb=needed, limit_mb=limit):
            template = (
                tr(
                    "A tree on {points:,} points could need {needed:,} MB, and the limit is {limit:,} MB. "
                    "Use fewer points."
                )
                if trees == 1
                else tr(
                    "{trees:,} trees on {points:,} points could need {needed:,} MB, and the limit is "
                    "{limit:,} MB. Use fewer points or fewer trees."
                )
            )
            return template.format(trees=trees, points=points, needed=needed, limit=limit)
    return tr("This model needs too much memory for these points. Use fewer points.")
