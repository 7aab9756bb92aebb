"""Importing our `algorithms` package where the caller has an algorithms.py of their own."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from boundary_lab.protocol import ROOT

NAME = "algorithms"


@contextmanager
def our_algorithms() -> Iterator[None]:
    """Inside the block `import algorithms` finds our package. The caller's module is restored afterwards."""
    spec = find_spec(NAME)
    if spec and spec.origin and Path(spec.origin).resolve().parent == (ROOT / NAME).resolve():
        yield
        return
    theirs = _forget_modules()
    sys.path.insert(0, str(ROOT))
    try:
        yield
    finally:
        sys.path.remove(str(ROOT))
        _forget_modules()
        sys.modules.update(theirs)


def _forget_modules() -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] == NAME}
