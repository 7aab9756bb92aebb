"""The command's flags. docs/reference/command-line.md describes them."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from playground import __version__
from playground.cli import PROGRAM
from playground.core.messages import languages, tr


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{PROGRAM}: " + tr("{problem} (see --help)", problem=message) + "\n")


def _translate_argparse() -> None:
    """Its own words go through its `_`, and Python ships no catalogue for them."""
    words = {
        "usage: ": tr("usage: "),
        "positional arguments": tr("positional arguments"),
        "options": tr("options"),
        "show this help message and exit": tr("show this help message and exit"),
        "unrecognized arguments: %s": tr("unrecognized arguments: %s"),
        "argument %(argument_name)s: %(message)s": tr("argument %(argument_name)s: %(message)s"),
        "expected one argument": tr("expected one argument"),
        "ignored explicit argument %r": tr("ignored explicit argument %r"),
        "not allowed with argument %s": tr("not allowed with argument %s"),
        "invalid %(type)s value: %(value)r": tr("invalid %(type)s value: %(value)r"),
        "invalid choice: %(value)r (choose from %(choices)s)": tr(
            "invalid choice: %(value)r (choose from %(choices)s)"
        ),
    }
    vars(argparse)["_"] = lambda text: words.get(text, text)


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    _translate_argparse()
    # An abbreviation that works today would stop working when a flag is added.
    parser = _Parser(
        PROGRAM, description=tr("Explore SVMs, trees, forests and KNN on 2D points."), allow_abbrev=False
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help=tr("a table, a .blab or .lesson file, or a model’s .py file"),
    )
    source.add_argument("--dataset", metavar="NAME", help=tr("a generator or built-in data set"))
    source.add_argument("--lesson", metavar="NAME", help=tr("a built-in lesson or a .lesson file"))
    source.add_argument(
        "--problem", metavar="CODE", help=tr("a practice problem, such as svm-2024; with --roster, a model")
    )
    parser.add_argument(
        "--list", action="store_true", help=tr("list the data sets, models, parameters and lessons")
    )
    parser.add_argument(
        "--version",
        action="version",
        version=f"{PROGRAM} {__version__}",
        help=tr("show the version and exit"),
    )
    parser.add_argument(
        "--language", choices=languages(), help=tr("the language of all text (default: the system's)")
    )

    model = parser.add_argument_group(tr("model"))
    model.add_argument(
        "--model",
        metavar="NAME",
        help=tr("svm, tree, forest, knn, or your own: FILE.py[:Class] or package.module:Class"),
    )
    model.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help=tr("set a parameter"))
    model.add_argument(
        "--standardize", action="store_true", help=tr("give each axis unit variance for the model")
    )

    model.add_argument(
        "--features", metavar="NAMES", help=tr("fit on these features, separated by commas, or on all")
    )
    model.add_argument(
        "--probe", metavar="V,V…", help=tr("pin the probe: a value for each of the model’s features")
    )
    model.add_argument("--positive", metavar="CLASS", help=tr("which of two classes is +1"))
    model.add_argument(
        "--test", metavar="PERCENT", help=tr("hold out this share of the points as test points")
    )
    model.add_argument("--folds", metavar="N", help=tr("cross-validate in N folds, or loo to leave one out"))
    model.add_argument("--against", metavar="MODEL", help=tr("compare your own model with a built-in one"))
    model.add_argument(
        "--timeout", type=float, metavar="SECONDS", help=tr("how long one call of your own code may run")
    )

    plane = parser.add_argument_group(tr("layers"))
    plane.add_argument(
        "--show", action="append", default=[], metavar="NAMES", help=tr("layers to draw, separated by commas")
    )
    plane.add_argument("--hide", action="append", default=[], metavar="NAMES", help=tr("layers to leave out"))

    table = parser.add_argument_group(tr("reading a table"))
    table.add_argument(
        "--x", metavar="COLUMN", help=tr("name or number (from 1) of the horizontal axis's column")
    )
    table.add_argument(
        "--y", metavar="COLUMN", help=tr("name or number (from 1) of the vertical axis's column")
    )
    table.add_argument("--label", metavar="COLUMN", help=tr("name or number (from 1) of the classes' column"))
    table.add_argument("--encoding", metavar="NAME", help=tr("text encoding (default: UTF-8)"))
    table.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help=tr("whether a row names the columns")
    )
    table.add_argument("--decimal", choices=(".", ","), metavar="MARK", help=tr("the decimal mark: . or ,"))
    table.add_argument("--sheet", metavar="NAME", help=tr("the worksheet of an xlsx file"))

    output = parser.add_argument_group(tr("output, with no window"))
    output.add_argument("--report", action="store_true", help=tr("print the fit's figures as JSON"))
    output.add_argument(
        "--export",
        type=Path,
        metavar="PATH",
        help=tr("write a .png, .svg or .pdf figure, a handout, or a .gif"),
    )
    output.add_argument("--size", metavar="WxH", help=tr("pixels, or slide (the default), column or square"))
    output.add_argument("--dark", action="store_true", help=tr("export on a dark background"))
    output.add_argument("--no-legend", action="store_true", help=tr("export without the legend"))
    output.add_argument("--no-caption", action="store_true", help=tr("export without the caption"))

    output.add_argument(
        "--style",
        choices=("colour", "print", "exam"),
        help=tr("print is black and white; exam is numbered points on a grid"),
    )
    output.add_argument("--title", metavar="TEXT", help=tr("the figure's title"))
    output.add_argument("--caption", metavar="TEXT", help=tr("a caption of your own"))
    output.add_argument("--x-name", metavar="TEXT", help=tr("the horizontal axis's name"))
    output.add_argument("--y-name", metavar="TEXT", help=tr("the vertical axis's name"))
    output.add_argument("--limits", metavar="LEFT,RIGHT,BOTTOM,TOP", help=tr("the ends of the figure's axes"))
    kind = output.add_mutually_exclusive_group()
    kind.add_argument(
        "--sweep",
        metavar="NAME=VALUES",
        help=tr("animate a parameter over LOW:HIGH or A,B,C, as a .gif or .pdf"),
    )
    kind.add_argument("--steps", action="store_true", help=tr("animate the training, as a .gif or .pdf"))
    kind.add_argument("--worked", action="store_true", help=tr("write the worked solution, as a .pdf"))
    output.add_argument(
        "--questions-only", action="store_true", help=tr("a handout or worked example with no answers")
    )
    output.add_argument(
        "--roster", type=Path, metavar="TABLE", help=tr("a different sheet for each name in its first column")
    )
    output.add_argument(
        "--key", type=Path, metavar="FILE.csv", help=tr("where the sheets' codes and answers go")
    )
    # Before Python 3.13, argparse takes a list such as -1,2 for a flag.
    parser._negative_number_matcher = re.compile(r"-\.?\d")
    arguments = parser.parse_args(argv)

    def refuse(flags: Sequence[str], reason: str) -> None:
        for flag in flags:
            name = flag.replace("-", "_")
            if getattr(arguments, name) != parser.get_default(name):
                parser.error(reason.format(flag=f"--{flag}"))

    if arguments.roster or arguments.key:
        if None in (arguments.problem, arguments.roster, arguments.key, arguments.export):
            parser.error(tr("sheets for a class need all of --problem, --roster, --key and --export"))
        refuse(("x", "y", "label", "decimal", "report", "worked"), tr("{flag} does not apply to a roster"))
    elif arguments.file is None or arguments.file.suffix.lower() in (".blab", ".lesson"):
        refuse(
            ("x", "y", "label", "encoding", "header", "decimal", "sheet"), tr("{flag} needs a table as FILE")
        )
    if arguments.file is not None and arguments.file.suffix.lower() == ".lesson":
        arguments.lesson, arguments.file = str(arguments.file), None
    figure = (
        "size",
        "no-legend",
        "no-caption",
        "style",
        "title",
        "caption",
        "x-name",
        "y-name",
        "limits",
        "sweep",
        "steps",
    )
    scene = (
        "model",
        "set",
        "standardize",
        "positive",
        "against",
        "show",
        "hide",
        "test",
        "features",
        "probe",
    )
    figure_only = [flag for flag in figure if flag not in ("style", "title")]
    if arguments.lesson is not None:
        refuse((*scene, "folds", "report", "worked", *figure), tr("{flag} does not apply to a lesson"))
    elif arguments.problem is not None:
        refuse((*scene, "folds", *figure_only), tr("{flag} does not apply to a practice problem"))
    elif arguments.worked:
        refuse(figure_only, tr("{flag} does not apply to a worked solution"))
    else:
        refuse(("questions-only",), tr("{flag} needs --lesson or --worked"))
    if arguments.export is None:
        refuse((*figure, "dark", "worked", "questions-only"), tr("{flag} needs --export"))
    return arguments
