"""Edits that more than one control offers, such as a button and its menu entry."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Ints
from playground.core.content import Change
from playground.core.dataset import Dataset
from playground.core.document import MAX_PANES, Document
from playground.core.features import with_feature_along_x
from playground.core.geometry import AxisLimits, Box, Point
from playground.core.messages import tr
from playground.core.notes import Note, exchanging
from playground.core.params import Number
from playground.core.projection import ColumnPair
from playground.core.text import number, sentences
from playground.core.unseen import edited_points
from playground.core.view import OPENED_FIRST
from playground.engine import documents
from playground.engine.views import POINTS_TAB, current_view
from playground.models import ADAPTERS
from playground.render.fonts import missing_font_note
from playground.ui.store import Store

STEPS = "steps"  # every model has a view of this name
LOPSIDED = 4.0  # the ratio of the axes' spreads at which one dominates distances


def next_class(dataset: Dataset, class_id: int) -> tuple[Dataset, int]:
    """The class after this one; a new one where there is no other."""
    class_ids = list(dataset.classes)
    if len(class_ids) == 1:
        return dataset.with_new_class()
    return dataset, class_ids[(class_ids.index(class_id) + 1) % len(class_ids)]


def with_first_view(document: Document, of_spot: bool = False) -> Document:
    """Open the model's first view, which explains a selected point, or its first that explains any spot.

    The points table does both, so it stays open.
    """
    if document.open_view == POINTS_TAB:
        return document
    views = ADAPTERS[document.pane.model].views_for(document.dataset)
    view = next((view for view in views if view.follows_probe or not of_spot), views[0])
    document = replace(document, open_view=view.name)
    return document.with_options(view.name, {OPENED_FIRST: True}) if view.wants_spot else document


def with_view_following(old: Document, new: Document) -> Document:
    """For another model, its first view follows the old one's first, and its steps start at the start."""
    if old.pane.model == new.pane.model:
        return new
    new = replace(new, options={name: own for name, own in new.options.items() if name != STEPS})
    first = current_view(old) is ADAPTERS[old.pane.model].views_for(old.dataset)[0]
    return with_first_view(new, of_spot=new.probe is not None) if first else new


def with_probe(document: Document, at: Point) -> Document:
    """Pin the probe, and open the view that explains it unless the open view follows the probe."""
    view = current_view(document)
    if document.probe is None and not (view and view.follows_probe):
        document = with_first_view(document, of_spot=True)
    return replace(document.with_slice({}), probe=at)


def with_selected(document: Document, rows: Ints, adding: bool = False) -> Document:
    """Select these rows. Selecting a single point opens the view that explains it."""
    ids = frozenset(document.dataset.ids[rows].tolist())
    if adding:
        return replace(
            document, selection=document.selection ^ ids if len(ids) == 1 else document.selection | ids
        )
    view = current_view(document)
    explain = len(ids) == 1 and not (view and view.follows_selection)
    return replace(with_first_view(document) if explain else document, selection=ids)


def delete_selection(store: Store) -> None:
    if note := store.chosen_note:
        exchange_note(store, tr("Delete note"), note, None)
    else:
        store.edit(tr("Delete points"), lambda document: document.with_selection(Dataset.without))


def exchange_note(store: Store, name: str, old: Note | None, new: Note | None) -> None:
    store.edit(name, lambda document: replace(document, notes=exchanging(document.notes, old, new)))


def with_note_in_figures(document: Document, note: Note, shown: Box) -> Document:
    """Grow the axis limits to hold a note, so that a figure of another shape does not crop it."""
    return replace(document, limits=document.limits.taking_in(np.array(note.path), shown))


def wipe_ink(store: Store) -> None:
    kept = tuple(note for note in store.document.notes if note.kind != "pen")
    store.edit(tr("Wipe the pen’s lines"), lambda document: replace(document, notes=kept))


def toggle_note_kind(store: Store, kind: str) -> None:
    """Choose a kind of note. A second call returns to the Point tool: for the pen, or when presenting."""
    in_hand = (store.session.tool, store.session.note_kind) == ("note", kind)
    store.set(
        tool="point" if in_hand and (kind == "pen" or store.session.presenting) else "note", note_kind=kind
    )


def use_class(store: Store, class_id: int) -> None:
    """A number key relabels the selected points, or else picks the class to draw with."""
    if store.document.selection:
        store.edit(
            tr("Relabel points"),
            lambda doc: doc.with_selection(lambda data, rows: data.relabelling(rows, class_id)),
        )
    else:
        store.set(active_class=class_id)


def make_positive(store: Store, class_id: int) -> None:
    store.edit(
        tr("Choose the +1 class"), lambda doc: replace(doc, dataset=replace(doc.dataset, positive=class_id))
    )


def with_change(document: Document, change: Change | None) -> Document:
    view = current_view(document)
    if change is None or view is None:
        return document
    if change.view:
        document = replace(document, open_view=change.view)
    if change.box:
        document = replace(document, limits=replace(document.limits, box=change.box))
    if change.fit_on:
        document = documents.with_features(document, change.fit_on)
    if change.feature is not None:
        document = documents.with_plane(document, with_feature_along_x(document.dataset, change.feature))
    params = {name: value for name, value in change.params.items() if name in document.pane.params}
    return document.with_options(view.name, change.options).with_params(params)


def zoom(store: Store, factor: float, about: Point | None = None) -> None:
    limits = store.document.limits
    zoomed = limits.moved_to(limits.box.scaled(factor, factor, about))
    if store.session.playing:
        store.amend(lambda document: replace(document, limits=zoomed))
    else:
        store.nudge(AxisLimits, tr("Zoom"), lambda document: replace(document, limits=zoomed))


def pan(store: Store, dx: float, dy: float) -> None:
    limits = store.document.limits
    moved = limits.moved_to(limits.box.shifted(dx, dy))
    store.nudge(AxisLimits, tr("Pan"), lambda document: replace(document, limits=moved))


def choose_model(store: Store, name: str) -> None:
    before = store.document
    store.edit(
        tr("Choose a model"), lambda document: with_view_following(document, document.with_model(name))
    )
    old, new, message = _scale_warning(before), _scale_warning(store.document), store.session.message
    if old != new and not store.session.lesson and (not message or (old and old in message.text)):
        greet_data(store)


def choose_data(store: Store, name: str) -> None:
    before = store.document
    store.edit(tr("Load data set"), lambda document: documents.with_named_data(document, name))
    if store.document is not before:  # or the news would replace the error message
        greet_data(store)


def _scale_warning(document: Document) -> str:
    """Where one feature dwarfs another, and a model measures distances."""
    dataset = document.dataset
    if document.standardize or not any(ADAPTERS[pane.model].equal_scales for pane in document.panes):
        return ""
    values = np.delete(dataset.values, list(dataset.words), axis=1)
    spreads = sorted(filter(None, (values - values[0]).std(axis=0) if len(values) else ())) or [0.0]
    if not 0 < spreads[0] * LOPSIDED < spreads[-1]:
        return ""
    ratio = number(spreads[-1] / spreads[0], 2)
    if dataset.fitted:
        return tr(
            "One feature spreads {ratio} times as far as another, so it weighs more in distances.",
            ratio=ratio,
        )
    return tr("One axis spreads {ratio} times as far as the other, so it rules every distance.", ratio=ratio)


def greet_data(store: Store, news: str = "") -> None:
    """Say what was loaded, and offer to standardise, or else to use the features that are left out."""
    dataset, table = store.document.dataset, store.document.dataset.table
    news = f"{news} {missing_font_note([dataset.x_name, dataset.y_name, *dataset.classes.values()])}".strip()
    if warning := _scale_warning(store.document):
        store.tell(sentences(news, warning), (tr("Standardise"), lambda: standardize(store, True)))
    elif table and len(table.names) > 2 and not table.fitted and isinstance(table.plane, ColumnPair):
        unused = tr("The model sees only 2 of the {count:,} features.", count=len(table.names))
        store.tell(
            sentences(news, unused), (tr("Use all features"), lambda: store.request("data.all_features"))
        )
    elif news:
        store.tell(news)
    else:
        store.set(message=None)


def standardize(store: Store, on: bool) -> None:
    store.set(message=None)
    store.edit(tr("Standardise"), lambda document: documents.with_standardize(document, on))


def warn_of_resampling(store: Store) -> None:
    """Warn that resampling keeps drawn points but loses edits to generated ones. Call it beforehand."""

    def undo() -> None:
        store.undo()
        store.set(message=None)

    dataset, recipe = store.document.dataset, store.document.recipe
    if recipe and edited_points(dataset.keeping(~dataset.is_drawn), recipe):
        store.tell(
            tr("The sample was drawn again, without your changes to its points. Points that you added stay."),
            (tr("Undo"), undo),
        )


def new_sample(store: Store) -> None:
    if recipe := store.document.recipe:
        warn_of_resampling(store)
        store.edit(
            tr("New sample"), lambda doc: documents.resampled(doc, replace(recipe, seed=recipe.seed + 1))
        )


def clear(store: Store) -> None:
    store.edit(tr("Clear"), Document.cleared)


def subsample(store: Store, size: int) -> None:
    store.edit(tr("Subsample"), lambda document: replace(document, dataset=document.dataset.subsample(size)))


def show_layer(store: Store, name: str, shown: bool) -> None:
    store.edit(
        tr("Show a layer") if shown else tr("Hide a layer"),
        lambda document: document.with_layer(name, shown),
    )


def open_view(store: Store, name: str | None) -> None:
    store.amend(lambda document: replace(document, open_view=name))


def toggle_view(store: Store) -> None:
    """Collapse the right panel, or reopen it with its last view."""
    if store.document.open_view:
        store.set(folded_view=store.document.open_view)
        open_view(store, None)
    else:
        open_view(store, store.session.folded_view or store.adapter.views[0].name)


def present(store: Store, on: bool) -> None:
    """Start or stop presenting. Outside a lesson, the view is hidden meanwhile."""
    session = store.session
    if on == session.presenting:
        return
    store.set(presenting=on, tool="point" if on else session.tool)
    if on:
        store.flash(tr("Press Esc to stop presenting."))
    if on and not session.lesson:
        store.set(folded_view=store.document.open_view)
        open_view(store, None)
    elif not on and not store.own_work.content.open_view:
        store.own_work.content = replace(store.own_work.content, open_view=session.folded_view)
        store.notify()


def explore(store: Store) -> None:
    store.go_to(None)
    store.set(learning=False, left_folded=False)


def learn(store: Store) -> None:
    """Show the list of lessons."""
    store.go_to(None)
    store.set(learning=True, left_folded=False)


def add_class(store: Store) -> None:
    before = store.document.dataset.classes
    store.edit(
        tr("Add class"), lambda document: replace(document, dataset=document.dataset.with_new_class()[0])
    )
    for class_id in store.document.dataset.classes.keys() - before.keys():
        store.set(active_class=class_id)


def add_pane(store: Store) -> None:
    panes = (*store.document.panes, store.document.pane)[:MAX_PANES]
    store.edit(tr("Add pane"), lambda document: document.with_panes(panes, len(panes) - 1))


def close_pane(store: Store) -> None:
    panes = tuple(pane for index, pane in enumerate(store.document.panes) if index != store.document.active)
    if panes:
        store.edit(tr("Close pane"), lambda document: document.with_panes(panes))


def swept_param(store: Store) -> Number | None:
    """The parameter that Play sweeps: the last one touched, or else the model's first."""
    count = len(store.document.dataset.feature_names)
    sliders = [param.for_features(count) for param in store.adapter.sliders(store.document.pane.params)]
    sliders = [param for param in sliders if param.name in (store.session.kept_controls or ())] or sliders
    return next(
        (param for param in sliders if param.name == store.session.touched), sliders[0] if sliders else None
    )
