"""The command's flags. docs/command-line.md describes them."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from playground import __version__

PROGRAM = "boundary-lab"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{PROGRAM}: {message} (see --help)\n")


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    # An abbreviation that works today would stop working when a flag is added.
    parser = _Parser(
        PROGRAM, description="Explore SVMs, trees, forests and KNN on 2D points.", allow_abbrev=False
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a table or a saved .blab file")
    source.add_argument("--dataset", metavar="NAME", help="a generator or built-in data set")
    source.add_argument("--lesson", metavar="NAME", help="a built-in lesson or a .lesson file")
    parser.add_argument(
        "--list", action="store_true", help="list the data sets, models, parameters and lessons"
    )
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")

    model = parser.add_argument_group("model")
    model.add_argument("--model", metavar="NAME", help="svm, tree, forest or knn")
    model.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="set a parameter")
    model.add_argument(
        "--standardize", action="store_true", help="give each axis unit variance for the model"
    )

    table = parser.add_argument_group("reading a table")
    for flag, what in (("--x", "horizontal axis"), ("--y", "vertical axis"), ("--label", "classes")):
        table.add_argument(
            flag, metavar="COLUMN", help=f"name or number (from 1) of the column for the {what}"
        )
    table.add_argument("--encoding", metavar="NAME", help="text encoding (default: UTF-8)")
    table.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="whether a row names the columns"
    )
    table.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark: . or ,")
    table.add_argument("--sheet", metavar="NAME", help="the worksheet of an xlsx file")

    output = parser.add_argument_group("output, with no window")
    output.add_argument("--report", action="store_true", help="print the fit's figures as JSON")
    output.add_argument(
        "--export", type=Path, metavar="PATH", help="write a .png, .svg or .pdf figure or handout"
    )
    output.add_argument("--size", metavar="WxH", help="pixels, or slide (the default), column or square")
    output.add_argument("--dark", action="store_true", help="export on a dark background")
    output.add_argument("--no-legend", action="store_true", help="export without the legend")
    output.add_argument("--no-caption", action="store_true", help="export without the caption")

    arguments = parser.parse_args(argv)

    def refuse(flags: Sequence[str], reason: str) -> None:
        for flag in flags:
            name = flag.replace("-", "_")
            if getattr(arguments, name) != parser.get_default(name):
                parser.error(f"--{flag} {reason}")

    if arguments.file is None or arguments.file.suffix.lower() in (".blab", ".lesson"):
        refuse(("x", "y", "label", "encoding", "header", "decimal", "sheet"), "needs a table as FILE")
    if arguments.file is not None and arguments.file.suffix.lower() == ".lesson":
        arguments.lesson, arguments.file = str(arguments.file), None
    if arguments.lesson is not None:
        refuse(
            ("model", "set", "standardize", "report", "size", "no-legend", "no-caption"),
            "does not apply to a lesson",
        )
    if arguments.export is None:
        refuse(("size", "dark", "no-legend", "no-caption"), "needs --export")
    return arguments
