"""Atomic file writes: a file is either replaced whole or left unchanged."""

import contextlib
import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from playground.core.errors import UserError
from playground.core.messages import tr

PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)  # seconds between tries


def write_atomically(path: Path, content: bytes) -> None:
    """Write a temporary file and rename it. Retries can take two seconds, so the window uses a worker."""
    target = Path(os.path.realpath(path))  # a link keeps pointing at the file
    draft = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        if target.exists():
            if not target.is_file():
                raise OSError(0, tr("it is a folder or a device, not a file"))
            _patiently(lambda: target.open("r+b").close())  # renaming would replace even a read-only file
        try:
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            _patiently(lambda: draft.replace(target))
        finally:
            draft.unlink(missing_ok=True)
    except FileNotFoundError:
        raise UserError(
            tr("Cannot write {file}: there is no folder {folder}.", file=path.name, folder=path.parent)
        ) from None
    except OSError as error:
        raise UserError(tr("Cannot write {file}: {cause}.", file=path, cause=reason_of(error))) from None


def _patiently(act: Callable[[], object]) -> None:
    """Retry on PermissionError, which Windows raises while a virus scanner or an indexer holds the file."""
    for pause in PAUSES:
        with contextlib.suppress(PermissionError):
            act()
            return
        time.sleep(pause)
    act()


def reason_of(error: OSError) -> str:
    """The operating system's description of the error, for use inside a sentence."""
    reason = error.strerror or str(error)
    return reason[:1].lower() + reason[1:]


def require_other_file(target: Path, inputs: Iterable[Path | None]) -> None:
    """Refuse to export over an input file, since an export holds less than its source."""
    for source in filter(None, inputs):
        with contextlib.suppress(OSError):  # one of the two does not exist
            if target.samefile(source):
                raise UserError(
                    tr(
                        "{file} is the file that this was read from. Export under another name.",
                        file=target.name,
                    )
                )
