"""The figures that `--report` prints."""

import math
from typing import Any

from playground.core.adapter import ModelAdapter
from playground.core.evaluation import Evaluation
from playground.core.fit import Fit
from playground.engine.scores import MEASURES


def report(fit: Fit, skipped_rows: int) -> dict[str, Any]:
    dataset, evaluation = fit.dataset, Evaluation.of(fit)
    scores = evaluation.scores
    return {
        "points": len(dataset),
        "test_points": int(dataset.is_test.sum()),
        "skipped_rows": skipped_rows,
        "classes": {name: dataset.class_sizes[class_id] for class_id, name in dataset.classes.items()},
        "x": dataset.x_name,
        "y": dataset.y_name,
        "features": list(dataset.feature_names),
        "label": dataset.label_name,
        "model": fit.adapter.name,
        "params": {name: _strict(value) for name, value in fit.params.items()},
        "standardize": fit.standardize,
        "train_accuracy": fit.train_accuracy,
        "test_accuracy": fit.test_accuracy,
        **{name: measure(fit) for name, measure in MEASURES.items()},
        "scored_on": evaluation.kind,
        "per_class": {
            name: {
                score: _strict(getattr(scores, score)[class_id]) for score in ("precision", "recall", "f1")
            }
            for class_id, name in dataset.classes.items()
        },
        **{name: _strict(measure(fit)) for name, measure in fit.adapter.measures.items()},
        **_importances(fit),
        **ModelAdapter.of(fit).details(fit),
        **({"columns": list(fit.input_names)} if fit.one_hot else {}),
        **({"positive_class": _positive_class(fit)} if fit.adapter.works_in_pairs else {}),
    }


def _importances(fit: Fit) -> dict[str, Any]:
    if (shares := fit.importances) is None:
        return {}
    return {"feature_importances": dict(zip(fit.dataset.feature_names, shares.tolist(), strict=True))}


def _positive_class(fit: Fit) -> str | None:
    return (
        fit.dataset.classes[fit.dataset.positive_of(*fit.class_ids.tolist())]
        if len(fit.class_ids) == 2
        else None
    )


def _strict(value: Any) -> Any:
    """Strict JSON has neither infinity nor NaN."""
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else "inf"
    return list(value) if isinstance(value, tuple) else value
