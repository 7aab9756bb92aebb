"""Runs textbook code under a tracer, and records its variables at each breakpoint."""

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
    """A breakpoint on a few lines, which are identified by how they begin. It fires after they have run."""

    kind: str
    function: str
    first: str
    last: str = ""
    keeps: str = ""  # the names of the local variables to copy
    when: Callable[[Variables], bool] | None = None
    on_entry: bool = False  # fires before the line runs, as a recursive call needs
    module: ModuleType | None = None  # the function's module, if it is not the program's own


class StaleStop(LookupError):
    """A Stop no longer matches the textbook code."""

    def __init__(self, module: ModuleType, stop: Stop, lack: str) -> None:
        super().__init__(
            f"The step view's Stop {stop.kind!r} no longer fits {stop.function}() in {module.__name__}: "
            f"{lack}. Change the Stop to match the textbook code, or undo the change to that code."
        )


@dataclass(frozen=True)
class Moment:
    kind: str
    function: str
    lines: tuple[int, ...]  # those of its Stop that ran
    path: tuple[int, ...]  # the call's index at each level of recursion, outermost first
    variables: Variables

    def __getitem__(self, name: str) -> Any:
        return self.variables[name]


@cache
def source_of(module: ModuleType, function: str) -> dict[int, str]:
    """A function's lines by number, or none if the module has no such function."""
    # A frozen build may name the .pyc, with the source shipped beside it.
    text = Path(str(module.__file__)).with_suffix(".py").read_text(encoding="utf-8")
    functions = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef))
    node = next((node for node in functions if node.name == function), None)
    if node is None:
        return {}
    lines = textwrap.dedent("\n".join(text.splitlines()[node.lineno - 1 : node.end_lineno]))
    return dict(enumerate(lines.splitlines(), node.lineno))


@dataclass
class _Activation:
    path: tuple[int, ...]
    calls_made: int = 0
    stop: Stop | None = None  # the Stop whose lines are running
    lines: list[int] = field(default_factory=list)


class Program:
    """A textbook module with its breakpoints."""

    def __init__(self, module: ModuleType, *stops: Stop) -> None:
        self.stops = stops
        self.modules = {stop.function: stop.module or module for stop in stops}

    def stops_in(self, function: str) -> dict[int, Stop]:
        return _stops_by_line(self, function)

    def listing(self, moment: Moment, variables: Mapping[str, str]) -> Listing:
        module, stops = self.modules[moment.function], self.stops_in(moment.function)
        file, lines = module.__name__.rpartition(".")[2] + ".py", source_of(module, moment.function)
        return Listing(file, moment.function, lines, moment.lines, (min(stops), max(stops)), variables)

    def record(self, run: Callable[[], object]) -> Sequence[Moment]:
        """Calls `run` and returns its moments. Only this thread is traced, and any line can be cancelled."""
        moments: list[Moment] = []
        stacks = {stop.function: [_Activation(())] for stop in self.stops}
        stops = {function: self.stops_in(function) for function in stacks}

        def keep(frame: FrameType, call: _Activation, stop: Stop) -> None:
            variables = dict(frame.f_locals)
            try:
                if stop.when is None or stop.when(variables):
                    kept = {name: copy(variables[name]) for name in stop.keeps.split()}
                    moments.append(Moment(stop.kind, stop.function, tuple(call.lines), call.path, kept))
            except KeyError as name:
                raise StaleStop(self.modules[stop.function], stop, f"it has no variable {name}") from None
            call.stop, call.lines = None, []

        def reach(frame: FrameType, call: _Activation, stop: Stop | None) -> None:
            if call.stop and stop is not call.stop:
                keep(frame, call, call.stop)
            if stop:
                call.stop = stop
                call.lines.append(frame.f_lineno)
                if stop.on_entry:
                    keep(frame, call, stop)

        def on_line(frame: FrameType, event: str, _: object) -> Any:
            if event == "exception":
                return None  # the lines did not finish
            checkpoint()
            stack = stacks[frame.f_code.co_name]
            call, stop = stack[-1], stops[frame.f_code.co_name].get(frame.f_lineno)
            # From Python 3.14, a return after a loop that runs out may have no line event of its own.
            if event == "line" or (stop and stop is not call.stop and stop.first.startswith("return")):
                reach(frame, call, stop)
            if event == "return":
                reach(frame, stack.pop(), None)
            return on_line

        def on_call(frame: FrameType, *_: object) -> Any:
            stack = stacks.get(frame.f_code.co_name)
            if stack is None or frame.f_globals is not vars(self.modules[frame.f_code.co_name]):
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
    module = program.modules[function]
    source = {number: line.strip() for number, line in source_of(module, function).items()}

    def lines_beginning(words: str, start: int, stop: Stop) -> list[int]:
        numbers = [number for number, line in source.items() if number >= start and line.startswith(words)]
        if not numbers:
            lack = f"no line begins with {words!r}" if source else "there is no such function"
            raise StaleStop(module, stop, lack)
        return numbers

    found: dict[int, Stop] = {}
    for stop in (stop for stop in program.stops if stop.function == function):
        for start in lines_beginning(stop.first, 0, stop):
            end = lines_beginning(stop.last, start, stop)[0]
            found |= dict.fromkeys(range(start, end + 1), stop)
    return found
