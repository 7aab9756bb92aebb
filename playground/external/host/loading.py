"""Importing the user's code, finding the class, and reading its constructor."""

import ast
import importlib
import importlib.machinery
import importlib.util
import inspect
import math
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from boundary_lab.protocol import METHODS, BrokenContract, method_name
from playground.external.host.source import run_for_classes

APP_PACKAGES = ("algorithms", "playground")
LEFT_OUT = "__left_out__"  # in the model's module: whether some of its file was not run


class FreshLoader(importlib.machinery.SourceFileLoader):
    """Always compiles the source: cached bytecode would miss a second save within one second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class ModelLoader(FreshLoader):
    """Loads the model's own file, without the script that may stand beside its classes."""

    class_name = ""
    found: Callable[[str], None]

    def exec_module(self, module: ModuleType) -> None:
        vars(module)[LEFT_OUT] = run_for_classes(self.path, vars(module), self.class_name, self.found)


class Neighbours:
    """Finds the modules beside the user's file before installed ones, but not before Python's own."""

    def __init__(self, folders: list[str], own: ModelLoader) -> None:
        self._folders, self._own = folders, own
        self._packages: set[str] = set()

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name == self._own.name:
            return importlib.util.spec_from_file_location(name, self._own.path, loader=self._own)
        top = name.partition(".")[0]
        if top in sys.stdlib_module_names or (path is not None and top not in self._packages):
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, path or self._folders)
        if spec is None:
            return None
        self._packages.add(top)
        if not (spec.origin or "").endswith(".py"):
            return spec if top in APP_PACKAGES else None
        self._own.found(str(spec.origin))
        spec.loader = FreshLoader(name, str(spec.origin))
        return spec


def import_file(path: str, class_name: str = "", found: Callable[[str], None] = lambda _: None) -> ModuleType:
    """`found` is told of each of the user's files before it is read."""
    found(path)
    folder, name = Path(path).parent, Path(path).stem
    os.chdir(folder)
    sys.argv = [path]
    for ours in [ours for ours in sys.modules if ours.partition(".")[0] in APP_PACKAGES]:
        del sys.modules[ours]  # the user may have modules of these names
    dots = max(map(len, re.findall(rb"(?m)^\s*from\s+(\.+)", Path(path).read_bytes())), default=0)
    root = folder  # the folder above its package, if it is in one
    while root != root.parent and (
        len(folder.relative_to(root).parts) < dots or (root / "__init__.py").exists()
    ):
        root = root.parent
    if dots:
        name = ".".join([*folder.relative_to(root).parts, name])
    elif name in sys.modules or name in sys.stdlib_module_names or name in APP_PACKAGES or "." in name:
        name = "own_model"
    loader = ModelLoader(name, path)
    loader.class_name, loader.found = class_name, found
    folders = [str(place) for place in dict.fromkeys([root, folder] if dots else [folder, root])]
    sys.meta_path.insert(0, Neighbours(folders, loader))
    sys.path += folders  # for a package without an __init__.py
    return importlib.import_module(name)


def import_installed(name: str) -> ModuleType:
    sys.path.append(str(Path.cwd()))
    return importlib.import_module(name)


def _is_model(thing: object) -> bool:
    return inspect.isclass(thing) and all(method_name(thing, method) for method in METHODS)


def model_class(module: ModuleType, name: str) -> type:
    """The class of this name or, without a name, the only model that no other uses or inherits from."""
    models = {key: thing for key, thing in vars(module).items() if _is_model(thing)}
    written = {key: thing for key, thing in models.items() if thing.__module__ == module.__name__}
    if name:
        if not _is_model(chosen := getattr(module, name, None)):
            raise BrokenContract("no such class", name=name, classes=list(written or models))
        assert isinstance(chosen, type)
        return chosen
    models = written or models
    models = {
        key: thing for key, thing in models.items() if all(hasattr(thing, m) for m in METHODS)
    } or models
    if not models:
        raise BrokenContract("no class")
    parts = {key for whole in models for key in _names_used(models[whole]) if key != whole}
    wholes = [key for key in models if key not in parts]
    if len(wholes) != 1:
        raise BrokenContract("many classes", classes=list(models))
    only: type = models[wholes[0]]
    return only


def _names_used(model: type) -> set[str]:
    names = {base.__name__ for base in model.__mro__}
    codes = [method.__code__ for method in vars(model).values() if inspect.isfunction(method)]
    for code in codes:
        names.update(code.co_names)
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    return names


def constructor_arguments(model: type) -> list[dict[str, Any]]:
    """The arguments whose default is missing or a literal. A tuple or list is sent as its text."""
    arguments: list[dict[str, Any]] = []
    for argument in inspect.signature(model).parameters.values():
        if argument.kind not in (argument.POSITIONAL_OR_KEYWORD, argument.KEYWORD_ONLY):
            continue
        default = argument.default
        fields = {"name": argument.name, "real": argument.annotation in (float, "float")}
        if default is argument.empty:
            arguments.append(fields)
        elif isinstance(default, tuple | list):
            if as_written(repr(default)) == default:
                arguments.append(fields | {"default": repr(default)})
        elif isinstance(default, str | int | None) or (isinstance(default, float) and default > -math.inf):
            arguments.append(fields | {"default": default})
    return arguments


def as_written(value: Any) -> Any:
    """Turns the text of a tuple, list or dict back into its value."""
    if isinstance(value, str) and value.startswith(("(", "[", "{")):
        try:
            return ast.literal_eval(value)
        except (ValueError, SyntaxError):
            return value
    return value
