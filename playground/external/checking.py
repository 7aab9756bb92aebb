"""Checking a user's model against a built-in one: how ours is set, and where they differ."""

import contextlib
import dataclasses
import itertools
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.arrays import Bools, Ints
from algorithms.control import checkpoint
from playground.core.errors import UserError
from playground.core.fit import Fit, Learner
from playground.core.geometry import Box, Grid
from playground.core.messages import tr, trn
from playground.core.params import Choice, Number, Param, Params
from playground.core.prediction import GridPrediction
from playground.external.arguments import UNSWEPT, usual_name
from playground.models import ADAPTERS, BUILT_IN

CELLS = 200  # a side
FEWEST_CELLS = 40
AGREEMENT_SECONDS = 10.0


def likely_counterpart(adapter: Learner) -> str | None:
    """The built-in model that a class's name suggests. A later one wins: a forest is made of trees."""
    names = (name for name in reversed(BUILT_IN) if ADAPTERS[name].keywords)
    return next((name for name in names if re.search(ADAPTERS[name].keywords, adapter.title.lower())), None)


@dataclass(frozen=True)
class Counterpart:
    """A built-in model that takes the user's arguments where the names match, and `chosen` for the rest."""

    model: str
    chosen: Mapping[str, Any] = dataclasses.field(default_factory=dict)

    def matches(self, arguments: Params) -> dict[str, str]:
        """For each of our parameters that an argument sets, that argument's name."""
        ours = {param.name: param for param in ADAPTERS[self.model].params}
        # Of two that may mean one parameter, as `depth` and `max_depth` or `c` and `C`, the last is kept.
        return {
            usual_name(name): name
            for name, value in sorted(arguments.items(), key=lambda item: (item[0] in ours, len(item[0])))
            if usual_name(name) in ours and _means_something(ours[usual_name(name)], value)
        }

    def unmatched(self, fit: Fit) -> list[str]:
        """The arguments that ours knows nothing of, except those that seldom change an answer."""
        matched = self.matches(fit.params).values()
        return [
            name
            for name, value in fit.params.items()
            if name not in matched and value is not None and usual_name(name) not in UNSWEPT
        ]

    def params(self, fit: Fit) -> dict[str, Any]:
        adapter = ADAPTERS[self.model]
        given = {ours: fit.params[theirs] for ours, theirs in self.matches(fit.params).items()}
        params = adapter.defaults()
        if "p" in given:
            params["metric"] = "minkowski"
        for param in adapter.params:
            value = given.get(param.name, self.chosen.get(param.name, "scale"))
            if param.name == "gamma" and param.name in given and not isinstance(value, int | float):
                params[param.name] = param.parse(_gamma_used(fit, value))
            elif isinstance(param, Number) and param.from_data and value in ("scale", "auto", None):
                params[param.name] = param.from_data(fit.X)
            elif param.name in given:
                params[param.name] = param.parse(value)
            elif param.name in self.chosen:
                with contextlib.suppress(UserError):  # it was chosen for another of our models
                    params[param.name] = param.parse(value)
        return params

    def free(self, fit: Fit) -> list[Param]:
        """Our parameters in force that none of the user's arguments decides."""
        matched, params = self.matches(fit.params), self.params(fit)
        named = ADAPTERS[self.model].in_force(params)
        return [p for p in ADAPTERS[self.model].params if p.name not in matched and p.name in named]

    def set_to(self, setting: Params) -> "Counterpart":
        return Counterpart(self.model, {**self.chosen, **setting})

    def fit_like(self, fit: Fit) -> Fit:
        """Fits ours on the same points as the user's model."""
        return Fit.train(fit.dataset, ADAPTERS[self.model], self.params(fit), fit.standardize, fit.rows)

    def remarks(self, fit: Fit) -> list[str]:
        """Sentences on how ours is set, since other settings can make correct code look wrong."""
        remarks = [tr("Ours is {model}.", model=ADAPTERS[self.model].describe(self.params(fit)))]
        if names := self.unmatched(fit):
            remarks.append(
                trn(
                    "Ours does not follow your argument {names}.",
                    "Ours does not follow your arguments {names}.",
                    len(names),
                    names=", ".join(names),
                )
            )
        return remarks


def _gamma_used(fit: Fit[Any], word: str | None) -> Any:
    """The γ that the user's model computed for a word such as "scale", or else scikit-learn's."""
    if fit.model.gamma is not None:
        return fit.model.gamma
    if word not in ("scale", "auto", None):
        return word
    variance = float(fit.X.var()) if word == "scale" else 1.0
    return 1 / (fit.X.shape[1] * variance) if variance else 1.0


def _means_something(param: Param, value: Any) -> bool:
    if isinstance(param, Choice):
        return str(value).strip().lower() in (str(option).lower() for option in param.options)
    try:
        param.parse(value)
    except UserError:  # such as a depth of −1 for no limit
        return isinstance(param, Number) and bool(param.from_data) and not isinstance(value, int | float)
    return True


def is_random(params: Params) -> bool:
    return "random_state" in params


def ties(ours: Fit, grid: Grid, prediction: GridPrediction) -> Bools:
    """Where our answer is arbitrary: it changes with the order of the points, the classes or the axes."""
    tied = (
        np.zeros(prediction.winners.shape, dtype=bool) if prediction.ties is None else prediction.ties.copy()
    )
    if is_random(ours.params):
        return tied
    (xs, ys), codes, random = (
        ours.axes(grid),
        np.searchsorted(ours.class_ids, ours.y),
        np.random.default_rng(0),
    )
    for turn, (swap, x_sign, y_sign) in enumerate(itertools.product((False, True), (1, -1), (1, -1))):
        checkpoint()
        order = random.permutation(len(codes)) if turn else np.arange(len(codes))[::-1]
        names = np.roll(np.arange(len(ours.class_ids))[::-1], turn // 2 * (len(ours.class_ids) > 2))
        names = np.arange(len(names)) if turn in (3, 5, 6) else names
        X = (ours.X * (x_sign, y_sign))[order]
        axes = (x_sign * xs)[::x_sign], (y_sign * ys)[::y_sign]  # rising, as grids are
        model = ours.adapter.train(ours.params, X[:, ::-1] if swap else X, names[codes[order]], None)
        answers = model.predict_grid(*axes[::-1]).T if swap else model.predict_grid(*axes)
        tied |= answers[::y_sign, ::x_sign] != names[prediction.winners]
    return tied


@dataclass(frozen=True, eq=False)
class ReferencePredictions:
    """A built-in model's answers on a grid."""

    fit: Fit
    grid: Grid
    winners: Ints
    tied: Bools

    @classmethod
    def of(cls, ours: Fit, grid: Grid) -> "ReferencePredictions":
        prediction = ours.adapter.evaluate(ours, grid)
        return cls(ours, grid, prediction.winners, ties(ours, grid, prediction))

    def differs(self, winners: Ints) -> Bools:
        return np.asarray((winners != self.winners) & ~self.tied)

    def agreement(self, winners: Ints) -> float:
        """The share of the cells, ties aside, on which the two agree."""
        return 1 - int(self.differs(winners).sum()) / max(int((~self.tied).sum()), 1)


def _winners(fit: Fit, grid: Grid) -> Ints:
    return np.searchsorted(fit.class_ids, fit.model.predict_grid(*fit.axes(grid)))


def agreement(fit: Fit[Any], counterpart: Counterpart, box: Box) -> float:
    """Slow code is asked about fewer cells."""
    affordable = (AGREEMENT_SECONDS / max(fit.model.seconds_per_point, 1e-9)) ** 0.5
    cells = int(np.clip(affordable, FEWEST_CELLS, CELLS))
    grid = Grid(box, cells, cells)
    return ReferencePredictions.of(counterpart.fit_like(fit), grid).agreement(_winners(fit, grid))
