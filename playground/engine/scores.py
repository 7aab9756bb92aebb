"""A fit's scores: on its training points, on points that it never saw, and the best that any model can do."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from playground.core.evaluation import Evaluation, is_unequal
from playground.core.fit import Fit
from playground.core.messages import tr, trc
from playground.core.text import percent
from playground.core.uncertainty import likely_range, many_copies
from playground.core.unseen import edited_points
from playground.explain.names import short_names

MEASURES: Mapping[str, Callable[[Fit], float | None]] = {
    "unseen_accuracy": lambda fit: fit.unseen_accuracy,
    "best_possible_accuracy": lambda fit: fit.best_possible_accuracy,
    "baseline_accuracy": lambda fit: Evaluation.of(fit).baseline,
    "balanced_accuracy": lambda fit: Evaluation.of(fit).scores.balanced_accuracy,
    "roc_auc": lambda fit: Evaluation.of(fit).roc_auc,
}
MOST_RECALLS = 4  # that are written out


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
class Imbalance:
    """What accuracy hides where the classes are unequal."""

    baseline: str  # a sentence or two
    recalls: str  # each class's, the lowest first
    balanced: float

    @classmethod
    def of(cls, evaluation: Evaluation) -> "Imbalance":
        scores, names = evaluation.scores, short_names(evaluation.fit.dataset.classes, 12)
        baseline = (
            tr("Baseline {score}: always saying “{name}”.")
            if scores.found.sum() > scores.sizes[evaluation.commonest]
            else tr("Baseline {score}: always saying “{name}”. The model’s accuracy is no better.")
        )
        present = sorted(scores.sizes.nonzero()[0].tolist(), key=lambda class_id: scores.recall[class_id])
        recalls = [
            tr("{name} {found:,} of {size:,}", name=names[i], found=scores.found[i], size=scores.sizes[i])
            if scores.sizes.sum() < 1_000
            else f"{names[i]} {percent(scores.recall[i])}"
            for i in present[:MOST_RECALLS]
        ]
        template = {
            "unseen": tr("Recall on unseen points: {recalls}."),
            "test": tr("Recall on test points: {recalls}."),
            "training": tr("Recall on training points: {recalls}."),
        }[evaluation.kind]
        comma = trc("between the items of a list", ", ")
        return cls(
            baseline.format(score=percent(evaluation.baseline), name=names[evaluation.commonest]),
            template.format(recalls=comma.join(recalls + ["…"] * (len(present) > MOST_RECALLS))),
            scores.balanced_accuracy,
        )


@dataclass(frozen=True)
class Scores:
    training: float
    test: HeldOutScore | None
    generated: bool  # the points follow a known distribution, so the next two are known or on their way
    unseen: float | None = None
    best_possible: float | None = None
    edited: int = 0  # training points that differ from the generator's sample
    imbalance: Imbalance | None = None  # where the classes are unequal, unless the scores are pending

    @property
    def pending(self) -> bool:
        return self.generated and self.unseen is None

    @property
    def line(self) -> str:
        """The heading of a pane or a figure."""
        if self.imbalance is None:
            return self._accuracies
        balanced = percent(self.imbalance.balanced)
        return tr("{accuracies}  ·  balanced {balanced}", accuracies=self._accuracies, balanced=balanced)

    @property
    def _accuracies(self) -> str:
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
    edited, generated = edited_points(fit.dataset, recipe) if recipe else 0, fit.distribution is not None
    if generated and quick and not fit.unseen_is_scored:
        return Scores(fit.train_accuracy, test, generated, edited=edited)
    imbalance = Imbalance.of(Evaluation.of(fit)) if is_unequal(fit.y) else None
    return Scores(
        fit.train_accuracy,
        test,
        generated,
        fit.unseen_accuracy,
        fit.best_possible_accuracy,
        edited,
        imbalance,
    )
