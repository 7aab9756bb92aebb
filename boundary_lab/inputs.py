"""The caller's points and labels: checked on the way in, and given their own types on the way back."""

import contextlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boundary_lab.protocol import Message


@dataclass(frozen=True)
class LabelSet:
    """The caller's distinct labels. A child process knows only their names and indices."""

    values: Sequence[Any] = ()
    dtype: np.dtype[Any] | None = None  # of the caller's y

    @property
    def names(self) -> list[str]:
        return [str(value) for value in self.values]

    def class_ids_of(self, labels: NDArray[Any]) -> NDArray[np.intp]:
        """Each label's index in `values`, or −1."""
        class_ids = np.full(len(labels), -1, dtype=np.intp)
        for class_id, value in enumerate(self.values):
            class_ids[labels == value] = class_id
        return class_ids

    def labels_of(self, class_ids: NDArray[Any], names: Mapping[int, str]) -> NDArray[Any]:
        """The caller's labels for these classes, matched by name: the window may have others now."""
        used = sorted(set(class_ids.tolist()))
        values = self._values_named(names)
        if all(class_id in values for class_id in used):
            chosen = [values[class_id] for class_id in used]
            is_text = self.dtype is None or self.dtype.kind in "SU"  # a new name may be longer
            labels = np.array(chosen, dtype=None if is_text and chosen else self.dtype)
        else:
            labels = np.array(
                [names[class_id] for class_id in used], object if self.dtype == np.object_ else str
            )
        return labels[np.searchsorted(used, class_ids)]

    def _values_named(self, names: Mapping[int, str]) -> dict[int, Any]:
        """A label of the caller's type for each class whose name can be read as one."""
        given = dict(zip(self.names, self.values, strict=True))
        values = {class_id: given[name] for class_id, name in names.items() if name in given}
        kinds = {type(value) for value in self.values}
        if kinds not in ({int}, {float}):
            return values
        (kind,) = kinds
        for class_id, name in names.items():
            with contextlib.suppress(ValueError):  # the name is no number
                if kind(name) not in values.values():
                    values.setdefault(class_id, kind(name))
        for class_id, name in names.items():
            if class_id not in values and name in set(ascii_uppercase):  # as the window names a new class
                values[class_id] = kind(max(values.values(), default=-1) + 1)
        if self.dtype is not None and self.dtype.kind in "iu":
            limits = np.iinfo(self.dtype)
            return {
                class_id: value for class_id, value in values.items() if limits.min <= value <= limits.max
            }
        return values


@dataclass(frozen=True, eq=False)
class LabelledPoints:
    points: NDArray[np.float64]
    class_ids: NDArray[np.intp]
    labels: LabelSet
    columns: list[Any] | None  # of a DataFrame
    label_name: object
    axes: tuple[int, ...] = (0, 1)  # the columns along x and y

    @classmethod
    def of(cls, X: ArrayLike, y: ArrayLike | None, other_labels: Iterable[Any] = ()) -> "LabelledPoints":
        """Without y, all the points are in one class."""
        points = _as_points(X)
        columns = list(X.columns) if hasattr(X, "columns") else None
        if y is None:
            return cls(points, np.zeros(len(points), dtype=np.intp), LabelSet(), columns, None)
        given = _as_labels(y, len(points))
        try:
            values = sorted({*map(_plain, given), *map(_plain, other_labels)})
        except TypeError:
            kinds = sorted({type(_plain(label)).__name__ for label in (*given, *other_labels)})
            raise ValueError(
                f"the labels of y and the model must be all numbers or all text, not {' and '.join(kinds)}"
            ) from None
        places = {value: class_id for class_id, value in enumerate(values)}
        class_ids = np.array([places[_plain(label)] for label in given], dtype=np.intp)
        labels = LabelSet(values, np.asarray(y).dtype if values else None)
        return cls(points, class_ids, labels, columns, getattr(y, "name", None))

    def on_axes(self, axes: Sequence[Any] | None) -> "LabelledPoints":
        """`axes` holds two columns, each by its name or else its index."""
        if axes is None:
            return self
        count, names, found = self.points.shape[1], self.columns or [], []
        for axis in [axes] if isinstance(axes, str | int) else axes:
            if axis not in names and not (isinstance(axis, int | np.integer) and -count <= axis < count):
                raise ValueError(f"X has no column {axis!r}; choose from {names or f'0 to {count - 1}'}")
            found.append(names.index(axis) if axis in names else int(axis) % count)
        if not len(found) == len(set(found)) == min(count, 2):
            raise ValueError(f"axes must be two different columns of X, not {axes!r}")
        return replace(self, axes=tuple(found))

    def encoded(self) -> Message:
        count = self.points.shape[1]
        named = self.columns not in (None, [*range(count)])  # pandas numbers the columns that have no names
        return {
            "points": self.points,
            "class_ids": self.class_ids,
            "classes": self.labels.names,
            "features": [str(name) for name in self.columns or ()] if named else None,
            "label_name": None if self.label_name is None else str(self.label_name),
            "axes": self.axes,
        }


def _as_points(X: ArrayLike) -> NDArray[np.float64]:
    try:
        points = np.array(X, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise ValueError("X must be a table of numbers, with a row for each point") from None
    if points.shape == (0,):
        return points.reshape(0, 2)
    if points.ndim != 2 or points.shape[1] == 0:
        raise ValueError(
            f"X must have a row for each point and a column for each feature, but its shape is {points.shape}"
        )
    if not (finite := np.isfinite(points).all(axis=1)).all():
        raise ValueError(f"X has a NaN or an infinity in row {finite.argmin()}")
    return points


def _as_labels(y: ArrayLike, n_points: int) -> NDArray[np.object_]:
    labels = np.asarray(y, dtype=object)  # as given: among text, NumPy would turn a NaN into a word
    if labels.shape not in ((n_points,), (n_points, 1)):
        raise ValueError(f"y must hold one label for each of {n_points} points, not shape {labels.shape}")
    for row, label in enumerate(map(_plain, labels.ravel())):
        if label is None or (label == label) is not True:  # NaN and pandas.NA do not equal themselves
            raise ValueError(f"y has a missing label (NaN, None or NA) at position {row}")
    return labels.ravel()


def _plain(label: Any) -> Any:
    return label.item() if isinstance(label, np.generic) else label
