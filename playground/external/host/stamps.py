"""A stamp that changes when a file is saved, even by an editor that replaces the file."""

from pathlib import Path


def stamp_of(path: str) -> str | None:
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return f"{status.st_mtime_ns} {status.st_size} {status.st_ino}"
