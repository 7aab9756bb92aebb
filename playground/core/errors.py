"""Two kinds of failure: one that the user can put right, and a bug. A bug is never worded as advice."""

import logging
import platform
import traceback
from dataclasses import dataclass

from algorithms.errors import Refusal
from playground import __version__
from playground.core.messages import tr
from playground.core.refusals import sentence_for


class UserError(ValueError):
    """Something that the user can put right. The message is a plain sentence that names the cause."""


class ModelError(UserError):
    """A failure of the user's own code."""

    def __init__(
        self, text: str, traceback: str = "", fatal: bool = False, classes: tuple[str, ...] = ()
    ) -> None:
        super().__init__(text)
        self.traceback = traceback
        self.fatal = fatal  # its process was killed, so a retry is costly
        self.classes = classes  # the candidates, if the file defines several models


EXPECTED = (UserError, Refusal, MemoryError)


@dataclass(frozen=True)
class Failure:
    text: str
    details: str = ""  # for a bug: the text of its report


def as_sentence(error: UserError | Refusal | MemoryError) -> str:
    if isinstance(error, MemoryError):
        return tr("There is not enough memory for this.")
    return sentence_for(error) if isinstance(error, Refusal) else " ".join(str(error).split())


def failure_of(error: BaseException) -> Failure:
    """Turn an exception into a message. An unexpected one is also logged, which fails any running test."""
    if isinstance(error, EXPECTED):
        return Failure(as_sentence(error))
    logging.getLogger("playground").error("A bug in Boundary Lab", exc_info=error)
    versions = f"Boundary Lab {__version__}, Python {platform.python_version()}, {platform.platform()}"
    return Failure(
        tr("This is a bug in Boundary Lab ({kind}), not a mistake of yours.", kind=type(error).__name__),
        "".join([versions, "\n", *traceback.format_exception(error)]),
    )
