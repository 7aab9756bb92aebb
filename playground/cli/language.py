"""Choosing the language, which must happen before any module with translated constants is imported."""

import argparse
import contextlib
import os
from collections.abc import Sequence

from playground.core.messages import choose_language

VARIABLE = "BOUNDARY_LAB_LANGUAGE"


def start_language(argv: Sequence[str] = ()) -> None:
    """Set the language from the flag, else the environment, else the saved choice, else the system."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    for flag in ("--language", "--export", "--report"):
        parser.add_argument(flag, nargs="?", const="")  # the full parser reports any mistake
    flags, _ = parser.parse_known_args(argv)
    if asked := flags.language or os.environ.get(VARIABLE):
        choose_language(asked)
        return
    if flags.report is None or flags.export is not None:  # a report alone never loads Qt
        with contextlib.suppress(ImportError):  # whatever needs Qt will say what is missing
            from playground.render.language import preferred_languages

            choose_language(*preferred_languages())
            return
    names = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    choose_language(*next(filter(None, names), "").split(":"))
