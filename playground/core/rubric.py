"""What a model's folder supplies so that a user's code can be judged against it."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from algorithms.arrays import Floats, Ints
from playground.core.mistake import Mistake
from playground.core.params import Params

QUERIES = 300
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class ProbeProblem:
    X: Floats
    y: Ints  # 0, 1, 2…
    queries: Floats
    changes: Params = field(default_factory=dict)  # to our parameters, where the user's code has them too

    @classmethod
    def around(cls, X: Floats, y: Ints, **changes: Any) -> "ProbeProblem":
        """Asks about the points themselves, and about places spread over their range."""
        places = np.random.default_rng(0).uniform(X.min(axis=0), X.max(axis=0), (QUERIES, X.shape[1]))
        return cls(X, y, np.vstack([X, places]), changes)

    @classmethod
    def noisy(cls, seed: int, count: int, classes: int, **changes: Any) -> "ProbeProblem":
        """Overlapping bands, with later classes to the upper right, and no two values equal."""
        random = np.random.default_rng(seed)
        X = random.uniform(-2, 2, (count, 2))
        height = X.sum(axis=1) + random.normal(0, 1.3, count)
        return cls.around(X * (1, 1.5) + (1, 2), height.argsort().argsort() * classes // count, **changes)


@dataclass(frozen=True, eq=False)
class Run:
    """What the user's code answered on a problem, and the settings by which it is to be judged."""

    X: Floats
    y: Ints
    queries: Floats
    answers: Ints
    params: Params  # ours
    unmatched: Params  # the user's arguments that ours does not follow
    asked: Params  # those of ours that the user's arguments set, whatever setting is being tried
    memory: dict[Hashable, Any] = field(default_factory=dict)  # shared by its copies at other settings

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self.memory:
            self.memory[key] = compute()
        result: T = self.memory[key]
        return result

    @property
    def numbers(self) -> list[float]:
        """The positive values of those arguments, any of which may be one of ours under another name."""
        return [value for value in self.unmatched.values() if isinstance(value, int | float) and value > 0]


Reproduces = Callable[[Sequence[Run]], bool]  # whether a calculation can give all these answers


def on_each(allows: Callable[..., bool], **change: Any) -> Reproduces:
    return lambda runs: all(allows(run, **change) for run in runs)


@dataclass(frozen=True)
class Variant:
    """Another right way to do it."""

    sentence: str
    calculation: Reproduces


@dataclass(frozen=True)
class Rubric:
    """Its three lists are tried in order, each at every one of `settings`."""

    problems: Callable[[Params], Iterable[ProbeProblem]]
    # Other values that the user's code may have built in, given the names that nothing has fixed.
    settings: Callable[[Sequence[Run], Collection[str]], Iterable[Params]]
    variants: Sequence[Variant]
    mistakes: Sequence[Mistake[Reproduces]]
    loose_variants: Sequence[Variant] = ()  # so wide that they would also cover some of the mistakes
    any_points: bool = True  # its calculations hold on the user's points too, whatever those are


EXACT = Rubric(lambda params: [ProbeProblem.noisy(0, 40, 2)], lambda runs, free: [{}], (), ())
