"""`plot`: a figure of any fitted classifier. A child process draws it, and asks here for predictions."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from boundary_lab.fitted import flattened
from boundary_lab.inputs import LabelledPoints
from boundary_lab.models import adapter_of, plain_model, settings_of
from boundary_lab.predictor import CallersPredictor, value_error
from boundary_lab.process import ChildProcess
from boundary_lab.protocol import BrokenContract, Message, Predictor

LONGEST_TITLE = 100


class Figure:
    """A finished picture. What happens to the model afterwards does not change it."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the figure as .png, .svg or .pdf, by the suffix."""
        path = Path(path)
        if (suffix := path.suffix.lower()) not in self._files:
            raise ValueError(f"a figure's name must end in {', '.join(self._files)}, not {path.name!r}")
        path.write_bytes(self._files[suffix])

    def _repr_png_(self) -> bytes:
        return self._files[".png"]

    def __repr__(self) -> str:
        return "<Boundary Lab figure>"


def plot(
    model: Any,
    X: ArrayLike,
    y: ArrayLike,
    *,
    size: str | tuple[int, int] = "slide",
    style: str = "colour",
    dark: bool = False,
    title: str = "",
    caption: bool | str = True,
    legend: bool = True,
    x_name: str | None = None,
    y_name: str | None = None,
    show: str | Iterable[str] = (),
    hide: str | Iterable[str] = (),
    positive: object = None,
    language: str | None = None,
    axes: Sequence[str | int] | None = None,
) -> Figure:
    """The regions and boundary of a fitted classifier, under points X (n, d) with labels y.

    size        "slide", "column", "square", or pixels
    style       "colour", "print" (black and white) or "exam" (numbered points on a grid)
    caption     your own text, or False for none
    show, hide  layers, such as "slack", "numbers", "confidence" or "mistakes"
    positive    the label of the class that is +1
    language    "en" or "zh"; by default the app's own
    axes        the two columns to show, by name or index; any others stand at their medians
    """
    if isinstance(model, type) or not callable(getattr(model, "predict", None)):
        raise TypeError(f"model must be a fitted classifier, with predict, not {model!r}")
    if y is None:
        raise ValueError("plot needs the points' labels, y")
    data = LabelledPoints.of(X, y, getattr(model, "classes_", ()))
    if len(data.points) == 0:
        raise ValueError("plot needs at least one point")
    options = {
        "size": size,
        "style": style,
        "dark": dark,
        "title": str(title or ""),
        "caption": caption,
        "legend": legend,
        "x_name": None if x_name is None else str(x_name),
        "y_name": None if y_name is None else str(y_name),
    }
    try:
        predictor = CallersPredictor(model, X, data)
        request = {
            "data": replace(data, columns=data.columns or predictor.columns).on_axes(axes).encoded(),
            "model": _model_to_plot(model, data, predictor),
            "layers": {"show": _listed(show), "hide": _listed(hide), "positive": positive},
            "options": options,
        }
        message = _draw(request, predictor, language)
    except BrokenContract as problem:
        raise value_error(problem.fields) from None
    for note in message["notes"]:
        warnings.warn(note, stacklevel=2)
    return Figure({suffix: content.tobytes() for suffix, content in message["files"].items()})


def _draw(request: Message, predictor: Predictor, language: str | None) -> Message:
    """Answers the child's requests for predictions until it sends the figure."""
    process = ChildProcess("figure", language)
    try:
        process.send(request)
        while "points" in (message := process.expect()):
            process.send(predictor.reply(message))
        return message
    finally:
        process.kill()


def _model_to_plot(model: Any, data: LabelledPoints, predictor: Predictor) -> Message:
    plain = plain_model(model)
    if adapter := adapter_of(plain):
        settings = settings_of(plain) | ({"gamma": plain.gamma_} if adapter == "svm" else {})
        class_ids = data.labels.class_ids_of(np.asarray(plain.classes_))
        return {"adapter": adapter, "settings": settings, "class_ids": class_ids, "fitted": flattened(plain)}
    steps = getattr(model, "named_steps", {"": model}).values()  # of a pipeline
    return {"title": " → ".join(map(_title_of, steps)), "has_scores": bool(predictor.score_method)}


def _title_of(model: object) -> str:
    title = " ".join(repr(model).split()).removesuffix("()")
    return type(model).__name__ if title.startswith("<") or len(title) > LONGEST_TITLE else title


def _listed(names: str | Iterable[str]) -> str:
    return names if isinstance(names, str) else ",".join(names)
