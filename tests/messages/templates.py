"""Every template in the source, found by reading it."""

import ast
from dataclasses import dataclass

from tests.samples import ROOT

TEXT_ARGUMENTS = {"tr": 1, "trc": 2, "trn": 2, "plural_template": 2}


@dataclass(frozen=True)
class Use:
    place: str
    function: str
    texts: tuple  # None for an argument that is no literal
    keywords: tuple  # None for a ** argument

    @property
    def file(self):
        return self.place.partition(":")[0]

    @property
    def line(self):
        return int(self.place.partition(":")[2])


def source_files():
    files = (
        path for package in ("playground", "boundary_lab") for path in sorted((ROOT / package).rglob("*.py"))
    )
    return [path for path in files if path.name != "messages.py"]


def calls():
    for path in source_files():
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
                yield f"{path.relative_to(ROOT).as_posix()}:{node.lineno}", node


def uses():
    return [
        Use(
            place,
            call.func.id,
            tuple(
                getattr(text, "value", None) if isinstance(text, ast.Constant) else None
                for text in call.args[: TEXT_ARGUMENTS[call.func.id]]
            ),
            tuple(keyword.arg for keyword in call.keywords),
        )
        for place, call in calls()
        if call.func.id in TEXT_ARGUMENTS
    ]
