"""A fit's scores: on its training points, on points that it never saw, and the best that any model can do."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from playground.core.fit import Fit
from playground.core.messages import tr
from playground.core.text import percent
from playground.core.uncertainty import likely_range, many_copies
from playground.core.unseen import edited_points, still_describes

MEASURES: Mapping[str, Callable[[Fit], float | None]] = {
    "unseen_accuracy": lambda fit: fit.unseen_accuracy,
    "best_possible_accuracy": lambda fit: fit.best_possible_accuracy,
}


@dataclass(frozen=True)
class HeldOutScore:
    """The accuracy on the test points."""

    accuracy: float
    count: int
    copies: float = 0.0  # their share of all the points, if it is large

    @property
    def likely_range(self) -> tuple[float, float]:
        return likely_range(self.accuracy, self.count)

    @property
    def margin(self) -> str:
        """Half the likely range, in percentage points."""
        low, high = self.likely_range
        points = 50 * (high - low)
        return f"{points:.0f}" if points >= 2 else f"{points:.1f}"


@dataclass(frozen=True)
class Scores:
    training: float
    test: HeldOutScore | None
    generated: bool  # the points follow a known distribution, so the next two are known or on their way
    unseen: float | None = None
    best_possible: float | None = None
    edited: int = 0  # training points that differ from the generator's sample

    @property
    def pending(self) -> bool:
        return self.generated and self.unseen is None

    @property
    def line(self) -> str:
        """The heading of a pane or a figure."""
        training = percent(self.training)
        if self.generated:
            unseen = "…" if self.unseen is None else percent(self.unseen)
            return tr("train {training}  ·  unseen {unseen}", training=training, unseen=unseen)
        if self.test:
            return tr(
                "train {training}  ·  test {test} ± {margin}",
                training=training,
                test=percent(self.test.accuracy),
                margin=self.test.margin,
            )
        return tr("train {training}", training=training)


def scores_of(fit: Fit, quick: bool = False) -> Scores:
    """`quick` leaves the unseen points out, unless they have been scored already."""
    accuracy, recipe = fit.test_accuracy, fit.recipe
    test = (
        None
        if accuracy is None
        else HeldOutScore(accuracy, int(fit.dataset.is_test.sum()), many_copies(fit.dataset))
    )
    if recipe is None:
        return Scores(fit.train_accuracy, test, generated=False)
    edited, generated = edited_points(fit.dataset, recipe), still_describes(recipe, fit.dataset)
    if quick and not fit.unseen_is_scored:
        return Scores(fit.train_accuracy, test, generated, edited=edited)
    return Scores(
        fit.train_accuracy, test, generated, fit.unseen_accuracy, fit.best_possible_accuracy, edited
    )
