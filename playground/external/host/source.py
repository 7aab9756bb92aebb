"""Running a script or a notebook for its classes: its imports, its definitions, and what they need."""

import __future__

import ast
import contextlib
import dis
import json
import linecache
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType
from typing import Any

from boundary_lab.protocol import BrokenContract

NOTEBOOK = ".ipynb"
IMPORTS = ast.Import | ast.ImportFrom
DEFINITIONS = ast.ClassDef | ast.FunctionDef
SETTINGS = r"sys\.path\b|sys\.setrecursionlimit|os\.environ|os\.chdir|warnings\.|\w+\.seterr|setattr\("


class Statement:
    """One at the top level, with the global names that it reads and those that it sets or changes."""

    def __init__(self, node: ast.stmt, file: str, flags: int) -> None:
        self.node, self.text = node, ast.unparse(node)
        self.code = compile(ast.Module([node], []), file, "exec", flags, dont_inherit=True)
        self.reads = set(_names(self.code, ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS")))
        self.sets = {step.argval for step in dis.get_instructions(self.code) if step.opname == "STORE_NAME"}
        self.sets_when_called = set(_names(self.code, ("STORE_GLOBAL",)))
        inner = list(_outside_definitions(node))
        self.defines = any(isinstance(part, IMPORTS | DEFINITIONS) for part in inner)
        self.has_class = any(isinstance(part, ast.ClassDef) for part in inner)
        self.is_inert = not any(
            isinstance(part, ast.Call | ast.While | ast.Assert | ast.Raise) for part in inner
        )
        self.changes = {_owner(part) for part in inner}


def _names(code: CodeType, operations: tuple[str, ...]) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in operations)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner, operations)


def _outside_definitions(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for child in () if isinstance(node, DEFINITIONS) else ast.iter_child_nodes(node):
        yield from _outside_definitions(child)


def _owner(node: ast.AST) -> str:
    """The `a` of `a.b = c`, `a[b] = c` or `a.b(c)`."""
    if (
        isinstance(node, ast.Expr)
        and isinstance(node.value, ast.Call)
        and isinstance(node.value.func, ast.Attribute)
    ):
        node = node.value.func
    elif not (isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store)):
        return ""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _needed(statements: list[Statement], class_name: str) -> set[Statement]:
    """In a notebook a later definition replaces an earlier one, which need not even run."""
    latest = {name: s for s in statements if isinstance(s.node, DEFINITIONS) for name in s.sets}
    current = [s for s in statements if not isinstance(s.node, DEFINITIONS) or s in latest.values()]
    modules = {name for s in statements if isinstance(s.node, IMPORTS) for name in s.sets}
    needed = {s for s in current if s.has_class or re.match(rf"{SETTINGS}|@|from \S+ import \*", s.text)}
    while True:
        names = {class_name}.union(*(s.reads | s.sets for s in needed)) - {""}
        setters = {name for s in current if s.sets_when_called & names for name in s.sets}
        more = {s for s in current if (s.sets | (s.changes - modules)) & names or s.reads & setters}
        if more <= needed:
            return needed
        needed |= more


def _cells(path: str, found: Callable[[str], None]) -> Iterator[tuple[ast.Module, str]]:
    """Each is compiled as the file PATH#N. IPython's % and ! lines are left out."""
    try:
        cells = json.loads(Path(path).read_bytes())["cells"]
        texts = ["".join(cell["source"]) if cell["cell_type"] == "code" else "" for cell in cells]
    except (ValueError, KeyError, TypeError):
        raise BrokenContract("notebook") from None
    for number, text in enumerate(texts, start=1):
        found(file := f"{path}#{number}")
        linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
        try:
            try:
                tree = ast.parse(text, file)
            except SyntaxError:  # only then, since a line of Python may also begin with % or !=
                tree = ast.parse(re.sub(r"(?m)^( *)(%%?[a-z]|![^=]).*", r"\1pass", text), file)
        except SyntaxError:
            defined, later = (
                set(re.findall(r"(?m)^(?:class|def) (\w+)", t)) for t in (text, "\n".join(texts[number:]))
            )
            if defined - later:
                raise
        else:
            yield tree, file


def run_for_classes(path: str, names: dict[str, Any], class_name: str, found: Callable[[str], None]) -> bool:
    """Runs the file in `names`, and returns whether it left out anything that Python would have run."""
    is_notebook = path.lower().endswith(NOTEBOOK)
    statements, flags = [], 0
    for tree, file in (
        _cells(path, found) if is_notebook else [(ast.parse(Path(path).read_bytes(), path), path)]
    ):
        for node in tree.body:
            if isinstance(node, ast.If) and re.fullmatch("__name__ == '__main__'", ast.unparse(node.test)):
                continue
            statements.append(Statement(node, file, flags))
            flags |= statements[-1].code.co_flags & __future__.annotations.compiler_flag
    whole = not is_notebook and not any(s.has_class for s in statements)
    needed, left_out = set(statements) if whole else _needed(statements, class_name), False
    for statement in statements:
        if statement in needed:
            exec(statement.code, names)
            continue
        with contextlib.suppress(Exception):  # such as the import of a plotting library that is missing
            if statement.is_inert or (
                statement.defines and not isinstance(statement.node, ast.For | ast.With)
            ):
                exec(statement.code, names)
                continue
        left_out = True
    return left_out
