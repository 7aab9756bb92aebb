"""Refusals: well-formed calls that the data or the settings do not allow.

A malformed call, such as a wrong shape, a NaN or an unknown kernel, raises a plain ValueError. An app that
checks its input never makes one, so it can word a Refusal as advice and treat everything else as a bug.
"""

from typing import Any


class Refusal(ValueError):
    """The message names the cause. Subclasses keep its figures as attributes, for other wordings."""

    def __reduce__(self) -> tuple[Any, ...]:
        # To reach another process whole: the default would pass the message to a subclass's constructor.
        return ValueError.__new__, (type(self), *self.args), vars(self)


class NoPointsError(Refusal):
    def __init__(self) -> None:
        super().__init__("there are no points")


class OutOfRangeError(Refusal):
    def __init__(self, name: str, limit: float) -> None:
        super().__init__(f"{name} contains infinity or values beyond ±{limit:g}")
        self.limit = limit


class TooManyClassesError(Refusal):
    def __init__(self, n_classes: int, limit: int, reason: str) -> None:
        super().__init__(f"too many classes ({n_classes:,}): {reason}, so it takes at most {limit:,} classes")
        self.n_classes, self.limit = n_classes, limit


class TooManyDrawsError(Refusal):
    def __init__(self, limit: int) -> None:
        super().__init__(f"max_samples asks for more than {limit:,} draws for each tree")
        self.limit = limit


class KernelOverflowError(Refusal):
    def __init__(self) -> None:
        super().__init__(
            "the polynomial kernel overflows on these points: standardise them, or lower gamma or degree"
        )


class NotSeparableError(Refusal):
    """There is no hard margin. `degree` is 1 for a line, and None where only kernel values were tried."""

    def __init__(self, degree: int | None) -> None:
        shape = "straight boundary" if degree == 1 else f"polynomial of degree {degree}"
        super().__init__(
            "the classes touch, or come too close for a hard margin with this kernel"
            if degree is None
            else f"no {shape} separates the classes, so there is no hard margin"
        )
        self.degree = degree


class TooLargeError(Refusal):
    """The fit would need more than `control.MEMORY_LIMIT`; about `affordable_points` points would do."""

    def __init__(self, message: str, affordable_points: int) -> None:
        super().__init__(message)
        self.affordable_points = affordable_points


class TreesTooLargeError(TooLargeError):
    def __init__(self, n_trees: int, n_points: int, needed_mb: int, limit_mb: int, affordable: int) -> None:
        model = "a tree" if n_trees == 1 else f"{n_trees:,} trees"
        remedies = [f"about {affordable:,} points"] * (affordable > 0) + ["fewer trees"] * (n_trees > 1)
        super().__init__(
            f"{model} on {n_points:,} points could need {needed_mb:,} MB, and the limit is {limit_mb:,} MB: "
            f"use {' or '.join(remedies) or 'fewer features'}",
            affordable,
        )
        self.n_trees, self.n_points, self.needed_mb, self.limit_mb = n_trees, n_points, needed_mb, limit_mb


class MachinesTooLargeError(TooLargeError):
    def __init__(self, n_points: int, n_classes: int, affordable: int) -> None:
        super().__init__(
            f"an SVM on {n_points:,} points in {n_classes} classes needs too much memory: use fewer points",
            affordable,
        )
        self.n_points, self.n_classes = n_points, n_classes


class CrowdedMarginError(TooLargeError):
    """The SVM's exact method holds the kernel matrix of all the points that it has on the margin."""

    def __init__(self, limit: int) -> None:
        super().__init__(
            f"the solver would have to hold more than {limit:,} points on the margin at once, "
            "which needs too much memory: use fewer points or a smaller gamma",
            limit // 1000 * 1000,
        )
        self.limit = limit
