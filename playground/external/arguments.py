"""Controls for a constructor's arguments, guessed from their names and defaults."""

import math
import re
from dataclasses import dataclass, replace
from typing import Any

from playground.core.errors import UserError
from playground.core.messages import tr
from playground.core.params import Choice, Literal, Number, Param, Switch, Value, literal_of
from playground.models import ADAPTERS, BUILT_IN

SHOWN_AT_FIRST = 4
HIGHEST = 1000  # of a borrowed slider: a homework solver would not finish at our largest C
SYNONYMS = {  # patterns for lower-case names without underscores
    "n_neighbors": "(n|num|top)?k(val|value|nearest)?|(k|n|num(ber(of)?)?)?(nearest)?neighbou?r(s|count)",
    "max_depth": "(max|maximum)?(tree)?depth(limit|max|cap)?",
    "n_estimators": "(n|num|numberof)?(trees|estimators)|treecount",
    "C": "c",
    "random_state": "(random)?seed",
}
USUAL = {"n_neighbors": 5, "max_depth": 4, "n_estimators": 20, "C": 1.0, "gamma": 1.0, "min_samples_leaf": 1}
REAL = ("C", "gamma", "alpha", "eta", "lr", "learning_rate", "lam", "lambda_", "sigma")  # even as `C=1`
UNSWEPT = ("random_state", "verbose", "n_jobs", "cache_size", "leaf_size", "tol")


@dataclass(frozen=True, kw_only=True)
class Argument(Number):
    """The slider's range is only a guess, so any value may be typed: the user's code is the judge."""

    def parse(self, value: Value) -> Any:
        typed = literal_of(value, self.name)
        if isinstance(typed, str) and not isinstance(self.default, str):
            raise UserError(tr("{name} must be a number, not “{value}”.", name=self.name, value=value))
        return typed

    def show(self, value: Any) -> str:
        return super().show(value) if isinstance(value, int | float) else str(value)

    def position_of(self, value: Any, n_points: int) -> float:
        return 0.5 if isinstance(value, str) else super().position_of(value, n_points)


def usual_name(name: str) -> str:
    """What the built-in models call this argument."""
    plain = name.lower().replace("_", "")
    return next((ours for ours, pattern in SYNONYMS.items() if re.fullmatch(pattern, plain)), name)


def params_of(arguments: list[dict[str, Any]], class_name: str) -> tuple[Param, ...]:
    params = [_param(argument, class_name) for argument in arguments]
    ranked = sorted(params, key=lambda p: (usual_name(p.name) in UNSWEPT, _built_in(p.name) is None))
    first = {param.name for param in ranked[:SHOWN_AT_FIRST]}
    return tuple(replace(param, advanced=param.name not in first) for param in params)


def _built_in(name: str) -> Param | None:
    return next((p for model in BUILT_IN for p in ADAPTERS[model].params if p.name == usual_name(name)), None)


def _param(argument: dict[str, Any], class_name: str) -> Param:
    name, ours = argument["name"], _built_in(argument["name"])
    default = argument.get("default", USUAL.get(usual_name(name)))
    about = name, name, tr("The argument {name} of {model}.", name=name, model=class_name), default
    if isinstance(default, bool):
        return Switch(*about)
    if isinstance(ours, Number) and usual_name(name) in USUAL:
        low, high = ours.low, min(ours.high, HIGHEST)
        if isinstance(default, int | float) and 0 < default < math.inf:
            low, high = min(low, default), max(high, default)
        return Argument(
            *about, low=low, high=high, log=ours.log, integer=ours.integer, contrast=ours.contrast,
            flexibility=ours.flexibility,
        )  # fmt: skip
    if not isinstance(default, int | float) or not abs(default) < 1e100:
        return Literal(*about, suggestions=tuple(map(str, ours.options)) if isinstance(ours, Choice) else ())
    integer = isinstance(default, int) and not argument["real"] and usual_name(name) not in REAL
    if default <= 0:
        reach = 10 * abs(default) or (10 if integer else 1)
        slider = Argument(*about, low=-reach if default else 0, high=reach, integer=integer)
    elif integer:
        slider = Argument(*about, low=1, high=max(10 * default, 20), log=default > 5, integer=True)
    elif name in ("momentum", "subsample", "dropout"):
        slider = Argument(*about, low=0, high=max(1, default))
    elif usual_name(name) == "p":
        slider = Argument(*about, low=min(1, default), high=max(10, default), log=True)
    else:
        slider = Argument(*about, low=default / 100, high=default * 100, log=True)
    if usual_name(name) in UNSWEPT:
        return slider
    return replace(slider, contrast=tuple(slider.value_at(position, 0) for position in (0, 0.5, 1)))
