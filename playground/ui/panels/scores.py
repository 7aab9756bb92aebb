"""The active model's scores, in large type."""

from dataclasses import replace

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QGraphicsOpacityEffect, QLabel, QSizePolicy, QWidget

from playground.core.document import TEST_SHARE
from playground.core.messages import tr, trn
from playground.core.text import percent
from playground.core.unseen import UNSEEN_POINTS
from playground.engine.scores import Scores
from playground.ui.store import Store
from playground.ui.widgets.basics import ElidedLabel, button, column, describe, label, row

OUTDATED_OPACITY = 0.35
USUAL_TEST_PERCENT = 30
UNKNOWN = "–"


class ScoreFigure(QWidget):
    """A number under its name. It shows only where there is a number, or one is on its way."""

    def __init__(self) -> None:
        super().__init__()
        self.name, self.value = ElidedLabel("muted"), label(UNKNOWN, "score")
        self.value.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._fading = QGraphicsOpacityEffect(self.value, opacity=OUTDATED_OPACITY)
        self.value.setGraphicsEffect(self._fading)
        self.setLayout(column(self.name, self.value, spacing=0))
        steady = self.sizePolicy()
        steady.setRetainSizeWhenHidden(True)
        self.setSizePolicy(steady)

    @property
    def faded(self) -> bool:
        return self._fading.isEnabled()

    def present(self, name: str, share: float | None, help: str, outdated: bool) -> None:
        self.name.setText(name)
        self.value.setText(UNKNOWN if share is None else percent(share))
        self._fading.setEnabled(outdated)
        self.setVisible(share is not None or (outdated and not self.isHidden()))
        describe(self, name, help)


class ScoresPanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._shown: Scores | None = None
        self.training, self.unseen, self.best = ScoreFigure(), ScoreFigure(), ScoreFigure()
        self.baseline, self.recalls, self.note = _TwoLines("caveat"), _TwoLines("caveat"), _TwoLines("credit")
        self.recalls.setToolTip(tr("A class’s recall is the share of its points that the model finds."))
        self.hold_out = button(
            tr("Hold out test points"),
            tr("Hold out test points to see how the model does on new data."),
            lambda: store.edit(
                TEST_SHARE.label, lambda document: document.with_test_percent(USUAL_TEST_PERCENT)
            ),
            "link",
        )
        self.note.setLayout(column(row(self.hold_out, None), None))
        figures = row(self.training, self.unseen, self.best, spacing=4)
        for index, stretch in enumerate((10, 10, 11)):
            figures.setStretch(index, stretch)
        self.setLayout(column(figures, self.baseline, self.recalls, self.note, spacing=2))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        store.watch_beside(self._latest, lambda latest: self._show(*latest))

    def _latest(self) -> tuple[Scores | None, bool]:
        """The scores, and whether they belong to an earlier model."""
        result = self._store.result
        in_drag = result is not None and result.request.draft  # or the figures would flicker
        return result.scores if result else None, in_drag or self._store.current_fit is None

    def _show(self, scores: Scores | None, outdated: bool) -> None:
        awaited = outdated or bool(scores and scores.pending)
        if scores and scores.pending and self._shown:  # the last figures stay until the new ones come
            last = self._shown
            scores = replace(
                scores, unseen=last.unseen, best_possible=last.best_possible, imbalance=last.imbalance
            )
        self._shown = scores
        self.training.present(
            tr("Training"),
            scores.training if scores else None,
            tr(
                "The share of its own training points that the model gets right. Memorising them scores "
                "100%, unless two classes share a place."
            ),
            outdated and self._store.gesture is None,  # in a drag it is only a frame behind
        )
        self.unseen.present(*_held_out(scores), awaited)
        self.best.present(
            tr("Best possible"),
            scores.best_possible if scores else None,
            tr(
                "What the ideal boundary scores on the same unseen points. Where the classes overlap it is "
                "below 100%, and a training score above it is luck or memory. It is known only for generated "
                "data."
            ),
            awaited,
        )
        self.note.setText(_note(scores) if scores else "")
        self.hold_out.setVisible(bool(scores and not (scores.generated or scores.test or scores.edited)))
        imbalance = scores.imbalance if scores else None
        self.baseline.setText(imbalance.baseline if imbalance else "")
        self.recalls.setText(imbalance.recalls if imbalance else "")
        for lines in (self.baseline, self.recalls):
            lines.setEnabled(not awaited)
            if self._store.gesture is None:  # nothing moves under the mouse
                lines.setVisible(imbalance is not None)


class _TwoLines(QLabel):
    """Always that high, so that the controls above never move."""

    def __init__(self, style: str) -> None:
        super().__init__()
        self.setObjectName(style)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.StyleChange, QEvent.Type.ParentChange):
            self.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)


def _held_out(scores: Scores | None) -> tuple[str, float | None, str]:
    """The middle figure's name, value and meaning."""
    if scores is None or scores.generated:
        help = tr(
            "The share that the model gets right of {count:,} new points from the same distribution. "
            "This is the score that matters.",
            count=UNSEEN_POINTS,
        )
        return tr("Unseen"), scores.unseen if scores else None, help
    if scores.test is None:
        return tr("Test"), None, tr("The share of the test points that the model gets right. There are none.")
    help = tr(
        "The share of the test points, which it never trained on, that the model gets right. The ± is in "
        "percentage points, at 95% confidence: a smaller difference between two models may be luck."
    )
    return tr("Test ± {margin}", margin=scores.test.margin), scores.test.accuracy, help


def _note(scores: Scores) -> str:
    if scores.edited and scores.generated:
        return trn(
            "You edited {n:,} point. The unseen ones still follow the original pattern.",
            "You edited {n:,} points. The unseen ones still follow the original pattern.",
            scores.edited,
        )
    if (
        scores.unseen is not None
        and scores.best_possible is not None
        and scores.unseen > scores.best_possible
    ):
        return tr("As good as possible: the excess is the luck of these unseen points.")
    if scores.generated or scores.test is None:
        return ""
    if scores.test.copies:
        return tr(
            "{share} of the points copy others, so the test score can be too high.",
            share=percent(scores.test.copies),
        )
    low, high = scores.test.likely_range
    return trn(
        "With {n:,} test point, the true accuracy may be from {low} to {high}.",
        "With {n:,} test points, the true accuracy may be from {low} to {high}.",
        scores.test.count,
        low=percent(round(low, 2)),
        high=percent(round(high, 2)),
    )
