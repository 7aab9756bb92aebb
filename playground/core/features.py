"""Choosing which plane of a many-feature table to show, keeping the user's edits."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.control import checkpoint
from algorithms.neighbors import KNN
from algorithms.reduction import PCA, best_features
from algorithms.scaling import Scaler
from algorithms.slices import UNUSED
from playground.core.dataset import Dataset
from playground.core.document import Document
from playground.core.errors import UserError
from playground.core.evaluation import is_unequal
from playground.core.messages import tr, trn
from playground.core.projection import STRIP, ColumnPair, Components, FeatureTable, SlicePlace
from playground.core.text import shortened
from playground.core.words import Words

SHORTLIST = 12  # features whose pairs are tried
TRIAL_POINTS = 600
TRIAL_NEIGHBOURS = 7
FAINTEST = 0.25  # the opacity of a point far from the slice
MOST_NAMED = 3  # features whose values a caption gives


def from_features(
    values: Floats,
    labels: Ints,
    class_names: Sequence[str],
    names: Sequence[str],
    pair: ColumnPair,
    words: Words | None = None,
) -> Dataset:
    """A data set from a table (m, d) with NaN for missing values. Rows missing from the pair are hidden.

    One feature makes a strip, in which each class has a line of its own.
    """
    points = np.column_stack([values, labels]) if pair == STRIP else pair.project(values)
    shown = np.isfinite(points).all(axis=1)
    dataset = Dataset.of(points[shown], labels[shown], class_names)
    dataset = replace(dataset, x_name=names[pair.x], y_name="" if pair == STRIP else names[pair.y])
    if len(names) == 2 and not words:
        return dataset
    table = FeatureTable(
        tuple(names),
        values,
        pair,
        np.flatnonzero(~shown),
        labels[~shown].astype(np.int8),
        (0,) if pair == STRIP else _with_words(pair, words or {}),
        words or {},
    )
    return replace(dataset, table=table, table_rows=np.flatnonzero(shown).astype(np.int32))


def _with_words(pair: ColumnPair, words: Words) -> tuple[int, ...]:
    """`fitted` for a model of just the plane: it names the two if either is words."""
    return tuple(sorted((pair.x, pair.y))) if words.keys() & {pair.x, pair.y} else ()


def is_strip(dataset: Dataset) -> bool:
    return dataset.table is not None and dataset.table.plane == STRIP


def features_seen(document: Document) -> str:
    """What the model is fitted on, and where the slice lies. Empty if the data have only two features."""
    dataset, at, row = document.dataset, document.slice_at, document.selected_row
    used, place = features_used(dataset), slice_words(dataset, at)
    if row is not None and len(at) > MOST_NAMED:
        place = tr("sliced through point {number}", number=row + 1)
    return tr("{features}, {slice}", features=used, slice=place) if place else used


def features_used(dataset: Dataset) -> str:
    """A phrase such as “2 of 13 features”. Empty if the data have only two."""
    if (table := dataset.table) is None or len(table.names) == len(table.fitted) == 2:
        return ""
    if len(table.fitted) == len(table.names):
        return trn("{n:,} feature", "all {n:,} features", len(table.names))
    if table.fitted:
        return trn(
            "{used:,} of {n:,} feature",
            "{used:,} of {n:,} features",
            len(table.names),
            used=len(table.fitted),
        )
    if isinstance(table.plane, Components):
        return trn("2 components of {n:,} feature", "2 components of {n:,} features", len(table.names))
    return trn("2 of {n:,} feature", "2 of {n:,} features", len(table.names))


def slice_words(dataset: Dataset, at: SlicePlace) -> str:
    """Where the features that are not on the plane stand. Empty where the model has no others."""
    on = dataset.slice(at)
    if on is None or not len(on.others):
        return ""
    names, moved = dataset.feature_names, on.others[(on.through != dataset.medians)[on.others]]
    listed = on.others if len(on.others) <= MOST_NAMED else moved[:MOST_NAMED]
    values = dataset.written(np.array([float(f"{value:.6g}") for value in on.through]))
    places = ", ".join(f"{shortened(names[j])} = {shortened(values[j])}" for j in listed)
    if len(listed) == len(on.others):
        return tr("sliced at {places}", places=places)
    if len(moved) > MOST_NAMED:
        return tr("sliced at {places}, …", places=places)
    if dataset.words.keys() & set(on.others.tolist()):
        typical = tr("sliced at the other features’ typical values")
        return (
            tr("sliced at {places} and the others’ typical values", places=places) if len(moved) else typical
        )
    if len(moved):
        return tr("sliced at {places} and the others’ medians", places=places)
    return tr("sliced at the other features’ medians")


def nearness(dataset: Dataset, slice_at: SlicePlace | None) -> Floats | None:
    """Each point's opacity, which falls with its distance from the slice in standard deviations."""
    on = None if slice_at is None else dataset.slice(slice_at)
    if on is None or not len(on.others):
        return None
    offsets = (dataset.values - on.through) * ((on.axis_of < 0) / dataset.spreads)
    words = [j for j in dataset.words if on.axis_of[j] < 0]
    offsets[:, words] = offsets[:, words] != 0  # words are the same or not
    mean_squares = np.einsum("ij,ij->i", offsets, offsets) / len(on.others)
    return np.asarray(FAINTEST + (1 - FAINTEST) * np.exp(-mean_squares))


def fitted_on(dataset: Dataset, columns: Collection[int]) -> Dataset:
    """For a model of these columns of the table; none means the plane. It brings them on the axes."""
    fitted = tuple(sorted(set(columns)))
    if is_strip(dataset):
        return dataset
    if dataset.table is None:
        if len(fitted) != 1:
            return dataset
        none = np.zeros(0, dtype=np.int8)
        table = FeatureTable(dataset.feature_names, dataset.points, ColumnPair(0, 1), none, none)
        dataset = replace(dataset, table=table, table_rows=np.arange(len(dataset), dtype=np.int32))
    rows = _AllRows(dataset)
    plane = rows.table.plane
    if fitted:
        shown = [plane.x, plane.y] if isinstance(plane, ColumnPair) else [-1, -1]
        kept = set(shown) & set(fitted)
        spare = (c for c in dict.fromkeys([*fitted, *shown, 0, 1]) if c >= 0 and c not in kept)
        plane = ColumnPair(*(c if c in kept else next(spare) for c in shown))
        fitted = () if set(fitted) == {plane.x, plane.y} else fitted
    rows.table = replace(rows.table, fitted=fitted)
    if isinstance(plane, Components):
        return dataset
    chosen = rows.shown_on(plane, rows.table.names[plane.x], rows.table.names[plane.y])
    if len(dataset) and not len(chosen):
        raise UserError(tr("No row has a value for each of these features."))
    return chosen


def on_pair(dataset: Dataset, pair: ColumnPair) -> Dataset:
    rows = _AllRows(dataset)
    fitted = rows.table.fitted
    if (
        len(fitted) == 2 and dataset.bands and UNUSED not in rows.table.axes
    ):  # a model of the plane follows it
        rows.table = replace(rows.table, fitted=())
    if len(fitted) == 1 and fitted[0] not in (pair.x, pair.y):
        rows.table = replace(rows.table, fitted=(pair.x,))  # or the model would be the same everywhere
    return rows.shown_on(pair, rows.table.names[pair.x], rows.table.names[pair.y])


def with_feature_along_x(dataset: Dataset, column: int) -> Dataset:
    """The feature that was along x moves to y, so that two choices in a row set both axes."""
    plane = dataset.table and dataset.table.plane
    if not isinstance(plane, ColumnPair) or plane.x == column:
        return dataset
    return on_pair(dataset, ColumnPair(column, plane.x))


def on_best_pair(dataset: Dataset) -> Dataset:
    """Show the pair of features with the best leave-one-out nearest-neighbour accuracy.

    Where the classes are unequal, each has the same weight in the votes and in the accuracy.
    """
    rows = _AllRows(dataset)
    is_chosen = len(dataset.fitted) > 2 or (len(dataset.fitted) == 2 and not dataset.bands)
    seen = np.array(dataset.fitted if is_chosen else range(len(rows.table.names)))
    if len(numeric := np.setdiff1d(seen, list(rows.table.words))) > 1:
        seen = numeric
    values, labels = rows.complete_training_rows(seen)
    trial = np.random.default_rng(0).permutation(len(values))
    if unequal := is_unequal(labels):
        each = [trial[labels[trial] == label] for label in np.unique(labels)]
        trial = trial[np.isin(trial, np.concatenate([own[: TRIAL_POINTS // len(each)] for own in each]))]
    trial = trial[:TRIAL_POINTS]
    shortlist = sorted(seen[best_features(values[:, seen], labels, SHORTLIST)].tolist())
    scaled, labels = Scaler.fit(values).transform(values[trial]), labels[trial]
    weights = 1 / np.bincount(labels)[labels] if unequal else np.ones(len(labels))

    def agreement(columns: tuple[int, int]) -> tuple[float, float]:
        checkpoint()
        plane = scaled[:, list(columns)]
        found = KNN(TRIAL_NEIGHBOURS + 1).fit(plane, labels).kneighbors(plane)[1]
        votes = weights[found] * (found != np.arange(len(plane))[:, None])
        share = ((labels[found] == labels[:, None]) * votes).sum(axis=1) / votes.sum(axis=1)
        return float(weights @ (share > 0.5)), float(weights @ share)

    return on_pair(dataset, ColumnPair(*max(combinations(shortlist, 2), key=agreement)))


def on_components(dataset: Dataset) -> Dataset:
    """Show the first two principal components.

    Features are standardised first, or the one with the largest units would dominate.
    """
    rows = _AllRows(dataset)
    numeric = np.setdiff1d(np.arange(len(rows.table.names)), list(rows.table.words))
    if len(numeric) < 2:
        raise UserError(tr("Principal components need two features of numbers."))
    values, _ = rows.complete_training_rows(numeric)
    scaler = Scaler.fit(values)
    pca = PCA.fit(scaler.transform(values), 2)
    # These names are saved and exported with the data, so they are language-neutral.
    first, second = (f"PC{i + 1} ({share:.0%})" for i, share in enumerate(pca.variance_share))
    directions = pca.components * np.isin(np.arange(values.shape[1]), numeric)
    return rows.shown_on(Components(scaler.mean, scaler.scale, directions), first, second)


class _AllRows:
    """Every row with all its features: the shown points as they now stand, then the hidden rows."""

    def __init__(self, dataset: Dataset) -> None:
        if dataset.table is None or dataset.table.plane == STRIP:
            raise UserError(tr("This data set has no features but those that are shown."))
        self.dataset, self.table = dataset, dataset.table
        shown = self.table.plane.place(self._shown_values(), dataset.points)
        self.values = np.concatenate([shown, self.table.values[self.table.hidden_rows]])
        self.labels = np.concatenate([dataset.labels, self.table.hidden_labels]).astype(np.int8)
        self.is_test = self._padded(dataset.is_test)

    def _padded(self, flags: Bools) -> Bools:
        return np.pad(flags, (0, len(self.table.hidden_rows)))

    def _shown_values(self) -> Floats:
        """All features of the shown points.

        A drawn point's other features are filled with its class's means.
        """
        dataset = self.dataset
        values = self.table.values[dataset.table_rows]
        measured = dataset.table_rows >= 0
        for class_id in np.unique(dataset.labels[~measured]):
            members = dataset.labels == class_id
            known = values[members & measured] if (members & measured).any() else self.table.values
            values[members & ~measured] = self.table.typical(known)
        return values

    def complete_training_rows(self, columns: Ints) -> tuple[Floats, Ints]:
        """Those with a value in each of these columns. The other columns are made 0."""
        values = np.where(np.isin(np.arange(self.values.shape[1]), columns), self.values, 0.0)
        usable = np.isfinite(values).all(axis=1) & ~self.is_test
        if usable.sum() < 3:
            raise UserError(tr("That needs at least three training rows with a value for every feature."))
        return values[usable], self.labels[usable]

    def shown_on(self, plane: ColumnPair | Components, x_name: str, y_name: str) -> Dataset:
        points = plane.project(self.values)
        words = self.table.words
        fitted = (self.table.fitted or _with_words(plane, words)) if isinstance(plane, ColumnPair) else ()
        shown = np.isfinite(points).all(axis=1) & np.isfinite(self.values[:, fitted]).all(axis=1)
        return replace(
            self.dataset,
            points=points[shown],
            labels=self.labels[shown],
            is_test=self.is_test[shown],
            is_drawn=self._padded(self.dataset.is_drawn)[shown],
            table_rows=np.flatnonzero(shown).astype(np.int32),
            ids=np.concatenate([self.dataset.ids, self.dataset.unused_ids(len(self.table.hidden_rows))])[
                shown
            ],
            x_name=x_name,
            y_name=y_name,
            table=FeatureTable(
                self.table.names,
                self.values,
                plane,
                np.flatnonzero(~shown),
                self.labels[~shown],
                fitted,
                words,
            ),
        )
