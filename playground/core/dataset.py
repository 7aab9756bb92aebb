"""The labelled points. A Dataset never changes; every edit returns a new one."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from string import ascii_uppercase
from unicodedata import normalize

import numpy as np
from numpy.typing import ArrayLike

from algorithms.arrays import Bools, Floats, Ints
from algorithms.scaling import Scaler
from algorithms.slices import Slice
from playground.core.errors import UserError
from playground.core.messages import tr
from playground.core.projection import ColumnPair, FeatureTable, SlicePlace
from playground.core.words import Words, snapped, with_commonest, word_at

MAX_POINTS = 100_000
MAX_CLASSES = 32
MAX_COORDINATE = 1e90
# If one class has a positive name and the other a negative one, the names decide which is +1.
POSITIVE_NAMES = {"+", "+1", "1", "positive", "pos", "yes", "y", "true", "正", "正类", "正例", "是", "阳性"}
NEGATIVE_NAMES = {
    "-",
    "-1",
    "0",
    "negative",
    "neg",
    "no",
    "n",
    "false",
    "负",
    "负类",
    "负例",
    "反例",
    "否",
    "阴性",
}


def plain_name(name: str) -> str:
    """The name normalised for comparison: case, full-width letters and minus signs."""
    return normalize("NFKC", name).replace("−", "-").strip().casefold()


def _alike(first: str, second: str) -> bool:
    names = {plain_name(first), plain_name(second)}
    return len(names) == 1 or names == {"1", "+1"}


def within_limits(points: ArrayLike) -> Floats:
    values = np.asarray(points, dtype=np.float64)
    if not (np.abs(values) <= MAX_COORDINATE).all():
        raise UserError(tr("A point cannot lie beyond ±{limit:g}.", limit=MAX_COORDINATE))
    return values


@dataclass(frozen=True, eq=False)
class Dataset:
    """Labelled points. A label is a class id from 0 to 31, which fixes its shape and usual colour."""

    points: Floats  # (n, 2), in the data's own units
    labels: Ints  # (n,) keys of `classes`
    is_test: Bools  # (n,)
    is_drawn: Bools  # (n,) placed by the user, so kept when a generator draws again
    table_rows: Ints  # (n,) each point's row in `table`, or -1
    ids: Ints  # (n,) from 1; stable across edits, except a new train/test split
    classes: Mapping[int, str] = field(default_factory=lambda: {0: "A", 1: "B"})
    x_name: str = "x₁"
    y_name: str = "x₂"
    label_name: str = "class"
    table: FeatureTable | None = None  # the other features, where there are more than two
    positive: int | None = None  # the class that the user chose to be +1
    colours: Mapping[int, str] = field(default_factory=dict)  # those that the user chose, by class id

    def __post_init__(self) -> None:
        if len(self.points) > MAX_POINTS:
            raise UserError(
                tr("That would be {n:,} points; the limit is {limit:,}.", n=len(self), limit=MAX_POINTS)
            )
        if len(self.classes) > MAX_CLASSES:
            raise UserError(
                tr("That would be {n} classes; the limit is {limit}.", n=len(self.classes), limit=MAX_CLASSES)
            )

    @classmethod
    def of(cls, points: ArrayLike, labels: ArrayLike, class_names: Sequence[str]) -> "Dataset":
        """Training points whose labels index `class_names`."""
        class_ids = np.array(labels, dtype=np.int8)
        n = len(class_ids)
        return cls(
            np.array(points, dtype=np.float64).reshape(n, 2),
            class_ids,
            np.zeros(n, dtype=bool),
            np.zeros(n, dtype=bool),
            np.full(n, -1, dtype=np.int32),
            np.arange(1, n + 1),
            dict(enumerate(class_names)),
        )

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def train_rows(self) -> Ints:
        return np.flatnonzero(~self.is_test)

    @cached_property
    def class_sizes(self) -> dict[int, int]:
        sizes = np.bincount(self.labels, minlength=MAX_CLASSES)
        return {class_id: int(sizes[class_id]) for class_id in self.classes}

    @property
    def fitted(self) -> tuple[int, ...]:
        """The table's columns that the model sees. Empty where it sees just the plane."""
        return self.table.fitted if self.table else ()

    @property
    def feature_names(self) -> tuple[str, ...]:
        """Of the model's features."""
        if self.table and self.fitted:
            return tuple(self.table.names[column] for column in self.fitted)
        return self.x_name, self.y_name

    @cached_property
    def words(self) -> Words:
        """By their place among the model's features."""
        known = self.table.words if self.table else {}
        return {j: known[column] for j, column in enumerate(self.fitted) if column in known}

    @cached_property
    def bands(self) -> Words:
        """The words along x (0) and y (1)."""
        if not (self.table and isinstance(plane := self.table.plane, ColumnPair)):
            return {}
        return {
            axis: self.table.words[c] for axis, c in enumerate((plane.x, plane.y)) if c in self.table.words
        }

    def written(self, values: Floats) -> list[str]:
        """A value of each of the model's features, as text."""
        return [
            word_at(value, self.words[j]) if j in self.words else f"{value:.12g}".replace("-", "−")
            for j, value in enumerate(values.tolist())
        ]

    @cached_property
    def values(self) -> Floats:
        """(n, d): each point as the model sees it, in the data's own units."""
        if not (self.table and self.fitted):
            return self.points
        return self.table.plane.place(self.table.values[self.table_rows], self.points)[:, self.fitted]

    @cached_property
    def medians(self) -> Floats:
        """Of words, the commonest."""
        middle = np.median(self.values, axis=0) if len(self) else np.zeros(len(self.feature_names))
        return with_commonest(middle, self.values, self.words)

    @cached_property
    def spreads(self) -> Floats:
        """Each feature's standard deviation, or 1 where it has none."""
        return Scaler.fit(self.values).scale if len(self) else np.ones(len(self.feature_names))

    def same_rows(self, other: "Dataset") -> bool:
        """Whether they differ at most in the axes on which a model of many features is seen."""
        arrays = ("ids", "labels", "is_test", "values")
        return self is other or (
            self.fitted == other.fitted != ()
            and (self.classes, self.positive) == (other.classes, other.positive)
            and all(np.array_equal(getattr(self, name), getattr(other, name)) for name in arrays)
        )

    def slice(self, at: SlicePlace = ()) -> Slice | None:
        """The plane among the model's features. Those that `at` does not place stand at their medians."""
        if not (self.table and self.fitted):
            return None
        placed = dict(at)
        through = [placed.get(c, median) for c, median in zip(self.fitted, self.medians, strict=True)]
        return Slice(snapped(np.array(through), self.words), self.table.axes)

    def positive_of(self, first: int, second: int) -> int:
        """Which of two classes is +1: the user's choice, or what the names say, or else the later one."""
        if self.positive is not None and self.positive in (first, second):
            return self.positive
        earlier, later = sorted((first, second))
        names = [plain_name(self.classes.get(class_id, "")) for class_id in (earlier, later)]
        return earlier if names[0] in POSITIVE_NAMES and names[1] in NEGATIVE_NAMES else later

    def class_id_named(self, name: str) -> int | None:
        """The class with exactly this name, or else the only close match."""
        exact = [class_id for class_id, own in self.classes.items() if own == name]
        near = exact or [class_id for class_id, own in self.classes.items() if _alike(own, name)]
        return near[0] if len(near) == 1 else None

    def rows_of(self, ids: Collection[int]) -> Ints:
        if not ids:
            return np.zeros(0, dtype=np.intp)
        return np.flatnonzero(np.isin(self.ids, np.fromiter(ids, dtype=np.int64)))

    def unused_ids(self, count: int) -> Ints:
        return np.arange(count) + int(self.ids.max(initial=0)) + 1

    def adding(
        self, points: Floats, labels: Ints | int, *, test: bool = False, at: SlicePlace = ()
    ) -> "Dataset":
        """A copy with more points: drawn ones, or a new test sample."""
        n, table = len(points), self.table
        table_rows = np.full(n, -1, dtype=np.int32)
        if table and (on := self.slice(at)):  # a model of many features needs them all: they are the slice's
            row = table.typical(table.values)
            row[list(self.fitted)] = on.through
            table_rows = len(table.values) + np.arange(n, dtype=np.int32)
            table = replace(table, values=np.concatenate([table.values, np.tile(row, (n, 1))]))
        return replace(
            self,
            points=np.concatenate([self.points, snapped(within_limits(points), self.bands)]),
            labels=np.concatenate([self.labels, np.broadcast_to(labels, n).astype(np.int8)]),
            is_test=np.concatenate([self.is_test, np.full(n, test)]),
            is_drawn=np.concatenate([self.is_drawn, np.full(n, not test)]),
            table_rows=np.concatenate([self.table_rows, table_rows]),
            table=table,
            ids=np.concatenate([self.ids, self.unused_ids(n)]),
        )

    def moving(self, rows: Ints | int, to: ArrayLike) -> "Dataset":
        points = self.points.copy()
        points[rows] = snapped(within_limits(to), self.bands)
        if self.bands and np.array_equal(points, self.points):  # they snapped back to their cells
            return self
        moved = replace(self, points=points)
        # Only the features off the plane read these, and a wide table's take too long for every move.
        vars(moved).update({name: vars(self)[name] for name in ("medians", "spreads") if name in vars(self)})
        return moved

    def relabelling(self, rows: Ints, class_id: int) -> "Dataset":
        if (self.labels[rows] == class_id).all():
            return self
        labels = self.labels.copy()
        labels[rows] = class_id
        return replace(self, labels=labels)

    def without(self, rows: Ints | int) -> "Dataset":
        keep = np.ones(len(self), dtype=bool)
        keep[rows] = False
        return self.keeping(keep)

    def keeping(self, keep: Bools) -> "Dataset":
        if keep.all():
            return self
        return replace(
            self,
            points=self.points[keep],
            labels=self.labels[keep],
            is_test=self.is_test[keep],
            is_drawn=self.is_drawn[keep],
            table_rows=self.table_rows[keep],
            ids=self.ids[keep],
        )

    def cleared(self) -> "Dataset":
        return replace(self.keeping(np.zeros(len(self), dtype=bool)), table=None)

    def stratified_share(self, share: float, among: Bools | bool = True) -> Bools:
        """A seeded, stratified sample of `among`. A larger share contains every smaller one."""
        chosen = np.zeros(len(self), dtype=bool)
        for class_id in self.classes:
            rows = np.random.default_rng(class_id).permutation(
                np.flatnonzero(among & (self.labels == class_id))
            )
            chosen[rows[: int(len(rows) * share + 0.499)]] = True
        return chosen

    def holding_out(self, share: float) -> "Dataset":
        return replace(self, is_test=self.stratified_share(share))

    def renumbered(self) -> "Dataset":
        """A copy whose training points have ids 1, 2, …, so that a forest bootstraps as the library does."""
        return replace(self, ids=self.is_test.argsort(kind="stable").argsort() + 1)

    def subsample(self, size: int) -> "Dataset":
        """About `size` points, with the classes in their present proportions."""
        return self.keeping(self.stratified_share(size / len(self)))

    def with_new_class(self) -> tuple["Dataset", int]:
        class_id = next(class_id for class_id in count() if class_id not in self.classes)
        candidates = [*ascii_uppercase[class_id:], *(str(class_id + step) for step in range(1, 40))]
        name = next(name for name in candidates if name not in self.classes.values())
        return replace(self, classes=dict(sorted({**self.classes, class_id: name}.items()))), class_id

    def renaming_class(self, class_id: int, name: str) -> "Dataset":
        name = name.strip()
        if not name:
            raise UserError(tr("A class needs a name."))
        if any(other != class_id and taken == name for other, taken in self.classes.items()):
            raise UserError(tr("There is already a class named “{name}”.", name=name))
        return replace(self, classes={**self.classes, class_id: name})

    def colouring_class(self, class_id: int, colour: str | None) -> "Dataset":
        """With None, its colour is automatic."""
        if self.colours.get(class_id) == colour:
            return self
        return replace(self, colours={i: own for i, own in {**self.colours, class_id: colour}.items() if own})

    def removing_class(self, class_id: int) -> "Dataset":
        if len(self.classes) == 1:
            raise UserError(tr("The last class cannot be removed. Use Clear to remove its points."))
        return replace(
            self.keeping(self.labels != class_id).colouring_class(class_id, None),
            classes={other: name for other, name in self.classes.items() if other != class_id},
            table=self.table and self.table.without_class(class_id),
            positive=None if self.positive == class_id else self.positive,
        )
