"""Code that is imported when it is first called, so that a launch does not wait for it."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class Later:
    """A function, named as "package.module:function"."""

    name: str

    def __call__(self, *arguments: Any) -> Any:
        function: Callable[..., Any] = resolve_name(self.name)
        return function(*arguments)
