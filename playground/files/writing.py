"""Writing a file so that it is either wholly new or wholly as it was."""

import os
import secrets
import shutil
from pathlib import Path

from playground.core.errors import UserError


def write_atomically(path: Path, content: bytes) -> None:
    target = Path(os.path.realpath(path))  # a link keeps pointing at the file
    draft = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        if target.exists():
            if not target.is_file():
                raise OSError(0, "it is a folder or a device, not a file")
            target.open("r+b").close()  # renaming would replace even a read-only file
        try:
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except FileNotFoundError:
        raise UserError(f"Cannot write {path.name}: there is no folder {path.parent}.") from None
    except OSError as error:
        raise UserError(f"Cannot write {path}: {(error.strerror or str(error)).lower()}.") from None
