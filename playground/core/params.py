"""Parameter specs. The controls, `--set`, saved files, lessons and sweeps all derive from these."""

import contextlib
import math
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from algorithms.arrays import Floats
from playground.core.errors import UserError
from playground.core.messages import tr

Value = float | int | str | bool | None
Params = Mapping[str, Any]


def always(_: Params) -> bool:
    return True


@dataclass(frozen=True)
class Param:
    name: str
    label: str
    help: str  # one sentence
    default: Value
    applies: Callable[[Params], bool] = always
    advanced: bool = False  # its control is under More
    optional: bool = False  # captions and scripts leave it out while it is at its default
    defining: bool = False  # a caption gives it even at its default, as part of the model's name

    def parse(self, value: Value) -> Any:
        """Convert and validate a value that was typed or read from a file."""
        raise NotImplementedError

    def show(self, value: Any) -> str:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Choice(Param):
    options: Mapping[Any, str]  # value -> label

    def parse(self, value: Value) -> Any:
        text = str(value).strip()
        for option in self.options:
            if str(option).lower() == text.lower():
                return option
        raise UserError(
            tr(
                "{name} must be one of {known}, not “{value}”.",
                name=self.name,
                known=", ".join(map(str, self.options)),
                value=value,
            )
        )

    def show(self, value: Any) -> str:
        return self.options.get(value, str(value))  # a plotted model may have a setting of its own


@dataclass(frozen=True)
class Switch(Param):
    def parse(self, value: Value) -> Any:
        if not isinstance(truth := literal_of(value, self.name), bool):
            raise UserError(tr("{name} must be true or false, not “{value}”.", name=self.name, value=value))
        return truth

    def show(self, value: Any) -> str:
        return tr("on") if value else tr("off")


def listed(text: str) -> list[str]:
    """The items of a typed list, which may have brackets round it, or Chinese commas."""
    plain = unicodedata.normalize("NFKC", text).replace("−", "-").strip("()[] ")
    return [item.strip() for item in re.split("[,;、]", plain) if item.strip()]


def literal_of(value: Value, name: str) -> Value:
    """Parse text as a number, a boolean or None. Any other text is returned as it is."""
    if isinstance(value, str):
        text = unicodedata.normalize("NFKC", value).strip().replace("−", "-")
        words = {"none": None, "true": True, "false": False, "∞": math.inf}
        if text.lower() in words:
            return words[text.lower()]
        if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
            return text[1:-1]
        value = text
        for kind in (float, int):
            with contextlib.suppress(ValueError):
                value = kind(text)
    if isinstance(value, float) and not value > -math.inf:  # NaN and −∞ cannot be saved
        raise UserError(tr("{name} cannot be “{value}”.", name=name, value=value))
    return value


@dataclass(frozen=True, kw_only=True)
class Literal(Param):
    """A parameter that accepts any literal: a number, a boolean, None or text."""

    suggestions: tuple[str, ...] = ()

    def parse(self, value: Value) -> Any:
        return value if value == self.default else literal_of(value, self.name)

    def show(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True)
class Special:
    """A setting beyond the slider, such as no depth limit. A button turns it on and off."""

    value: float | None
    text: str  # shown in the box
    button: str
    help: str
    otherwise: Callable[[int], float]  # the value on turning it off, given the number of points
    words: tuple[str, ...] = ()  # its spellings in flags and files, whatever the language


@dataclass(frozen=True, kw_only=True)
class Number(Param):
    low: float
    high: float
    log: bool = False
    integer: bool = False
    accepts: tuple[float, float] | None = None  # the range of typed values, if wider than the slider's
    reach: Callable[[int], float] | None = None  # the slider's maximum, given the number of points
    special: Special | None = None
    from_data: Callable[[Floats], float] | None = None  # what Auto sets
    or_share: bool = False  # a fraction up to 1.0 is a share of the points, as in scikit-learn
    # low, middle and high values to compare; with `from_data`, multiples of Auto
    counts_features: bool = False  # its slider ends at the number of the model's features
    contrast: tuple[Any, ...] = ()
    unit: str = ""
    ends: tuple[str, str] | None = None  # one-word labels for the slider's low and high ends
    flexibility: int = 0  # +1 where a larger value fits the training points more tightly, −1 where less

    def parse(self, value: Value) -> Any:
        text = (
            unicodedata.normalize("NFKC", str(value))
            .strip()
            .lower()
            .replace("−", "-")
            .removesuffix(self.unit)
            .strip()
        )
        special = self.special
        if special and text in (str(special.value).lower(), special.text.lower(), *special.words):
            return special.value
        try:
            number = float(text)
        except ValueError:
            template = (
                tr("{name} must be a number, not “{value}”. Use a decimal point and no thousands separator.")
                if "," in text
                else tr("{name} must be a number, not “{value}”.")
            )
            raise UserError(template.format(name=self.name, value=value)) from None
        if special and number == special.value:
            return special.value
        if self.or_share and 0 < number <= 1 and text != "1":
            return number
        low, high = self.accepts or (self.low, self.high)
        if not low <= number <= high or (self.integer and not number.is_integer()):
            template = (
                tr("{name} must be a whole number from {low} to {high}, not “{value}”.")
                if self.integer
                else tr("{name} must be a number from {low} to {high}, not “{value}”.")
            )
            ends = {"low": self.show(self._typed(low)), "high": self.show(self._typed(high))}
            raise UserError(template.format(name=self.name, value=value, **ends))
        return self._typed(number)

    def show(self, value: Any) -> str:
        if self.special and value == self.special.value:
            return self.special.text
        if isinstance(value, int):
            return f"{value}{self.unit}"
        if self.or_share:
            return repr(value)
        return (f"{value:.0f}" if 1000 <= abs(value) <= 1e6 else f"{value:.3g}") + self.unit

    def for_features(self, count: int) -> "Number":
        if not self.counts_features or count <= self.high:
            return self
        return replace(self, high=count, contrast=(1, max(math.isqrt(count), 2), count))

    def end(self, n_points: int) -> float:
        return min(self.high, max(self.reach(n_points), self.low + 1)) if self.reach else self.high

    def value_at(self, position: float, n_points: int) -> float:
        """The round value at a slider position from 0 to 1."""
        end = self.end(n_points)
        if self.log:
            value = self.low * (end / self.low) ** position
            return round(value) if self.integer else float(f"{value:.2g}")
        value = self.low + (end - self.low) * position
        if self.integer:
            return round(value)
        return round(value, 2 - math.floor(math.log10(end - self.low)))

    def position_of(self, value: Any, n_points: int) -> float:
        if value is None:
            value = n_points if self.or_share else math.inf
        elif self.or_share and isinstance(value, float):
            value *= n_points
        end = self.end(n_points)
        value = min(max(value, self.low), end)
        if self.log:
            return math.log(value / self.low) / math.log(end / self.low)
        return (value - self.low) / (end - self.low) if end > self.low else 0.0

    def sweep(self, steps: int, n_points: int) -> list[float]:
        """Up to `steps` distinct values, evenly spaced along the slider."""
        return sorted({self.value_at(step / (steps - 1), n_points) for step in range(steps)})

    def _typed(self, number: float) -> float:
        return int(number) if self.integer else float(number)
