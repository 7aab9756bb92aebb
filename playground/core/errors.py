"""Errors that are meant for the user to read."""

import logging


class UserError(ValueError):
    """Something that the user can put right. The message is a plain sentence that names the cause."""


def as_sentence(error: BaseException) -> str:
    """Any error as one line for the user. One that nobody foresaw also names its type."""
    text = " ".join(str(error).split())
    if isinstance(error, MemoryError):
        text = "There is not enough memory for this"
    elif not isinstance(error, ValueError):
        logging.getLogger("playground").debug("Unexpected error", exc_info=error)
        text = f"Unexpected {type(error).__name__}: {text}"
    elif not isinstance(error, UserError):
        text = text[:1].upper() + text[1:]
    return text if text.endswith((".", "?")) else text + "."
