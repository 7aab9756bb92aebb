"""Running textbook code under a tracer, and keeping the moments that matter."""

import ast
import sys
import textwrap
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from algorithms.control import checkpoint
from playground.core.stepping import Listing

Variables = Mapping[str, Any]


@dataclass(frozen=True)
class Stop:
    """A breakpoint on a few lines, which are named by how they begin. It is met once they have run."""

    kind: str
    function: str
    first: str
    last: str = ""
    keeps: str = ""  # the names of the local variables to copy
    when: Callable[[Variables], bool] | None = None
    on_entry: bool = False  # met before the line runs, for a recursive call


@dataclass(frozen=True)
class Moment:
    kind: str
    function: str
    lines: tuple[int, ...]  # those of its Stop that ran
    path: tuple[int, ...]  # which outermost call of the function this is in, then which call within each
    variables: Variables

    def __getitem__(self, name: str) -> Any:
        return self.variables[name]


@cache
def source_of(module: ModuleType, function: str) -> dict[int, str]:
    """A function's lines by number. A frozen build may name the .pyc, with the source shipped beside it."""
    text = Path(str(module.__file__)).with_suffix(".py").read_text(encoding="utf-8")
    node = next(n for n in ast.walk(ast.parse(text)) if isinstance(n, ast.FunctionDef) and n.name == function)
    lines = textwrap.dedent("\n".join(text.splitlines()[node.lineno - 1 : node.end_lineno]))
    return dict(enumerate(lines.splitlines(), node.lineno))


@dataclass
class _Activation:
    path: tuple[int, ...]
    calls_made: int = 0
    stop: Stop | None = None  # whose lines are running
    lines: list[int] = field(default_factory=list)


class Program:
    """A textbook module with its breakpoints."""

    def __init__(self, module: ModuleType, *stops: Stop) -> None:
        self.module, self.stops = module, stops

    def stops_in(self, function: str) -> dict[int, Stop]:
        return _stops_by_line(self, function)

    def listing(self, moment: Moment, variables: Mapping[str, str]) -> Listing:
        file, stops = self.module.__name__.rpartition(".")[2] + ".py", self.stops_in(moment.function)
        lines = source_of(self.module, moment.function)
        return Listing(file, moment.function, lines, moment.lines, (min(stops), max(stops)), variables)

    def record(self, run: Callable[[], object]) -> Sequence[Moment]:
        """Traces this thread only, and can be cancelled at every line."""
        moments: list[Moment] = []
        stacks = {stop.function: [_Activation(())] for stop in self.stops}
        stops = {function: self.stops_in(function) for function in stacks}

        def keep(frame: FrameType, call: _Activation, stop: Stop) -> None:
            variables = frame.f_locals
            if stop.when is None or stop.when(variables):
                kept = {name: copy(variables[name]) for name in stop.keeps.split()}
                moments.append(Moment(stop.kind, stop.function, tuple(call.lines), call.path, kept))
            call.stop, call.lines = None, []

        def on_line(frame: FrameType, event: str, _: object) -> Any:
            if event == "exception":
                return None  # the lines did not finish
            checkpoint()
            stack = stacks[frame.f_code.co_name]
            call = stack[-1]
            stop = stops[frame.f_code.co_name].get(frame.f_lineno) if event == "line" else None
            if call.stop and stop is not call.stop:
                keep(frame, call, call.stop)
            if stop:
                call.stop = stop
                call.lines.append(frame.f_lineno)
                if stop.on_entry:
                    keep(frame, call, stop)
            if event == "return":
                stack.pop()
            return on_line

        def on_call(frame: FrameType, *_: object) -> Any:
            stack = stacks.get(frame.f_code.co_name)
            if stack is None or frame.f_globals is not vars(self.module):
                return None
            stack.append(_Activation((*stack[-1].path, stack[-1].calls_made)))
            stack[-2].calls_made += 1
            return on_line

        earlier = sys.gettrace()
        sys.settrace(on_call)
        try:
            with np.errstate(all="ignore"):  # plain code overflows on extreme points, and shows it
                run()
        finally:
            sys.settrace(earlier)
        return moments


@cache
def _stops_by_line(program: Program, function: str) -> dict[int, Stop]:
    source = {number: line.strip() for number, line in source_of(program.module, function).items()}
    found: dict[int, Stop] = {}
    for stop in (stop for stop in program.stops if stop.function == function):
        starts = [number for number, line in source.items() if line.startswith(stop.first)]
        if not starts:
            raise LookupError(f"no line of {function} begins with {stop.first!r}")
        for start in starts:
            end = min(n for n, line in source.items() if n >= start and line.startswith(stop.last))
            found |= dict.fromkeys(range(start, end + 1), stop)
    return found
