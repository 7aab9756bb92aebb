"""Looking for the file of a saved model, without reading it."""

from dataclasses import replace
from pathlib import Path, PureWindowsPath

from playground.external.host.stamps import stamp_of
from playground.external.reference import Reference


def is_missing(reference: Reference) -> bool:
    """A path on another computer is not tried: a saved file must not make this one connect to it."""
    remote = PureWindowsPath(reference.source).drive.startswith("\\\\")
    return reference.is_file and not remote and stamp_of(reference.source) is None


def namesake(reference: Reference, folder: Path | None) -> Reference | None:
    """A file in `folder` with the missing one's name, as when a teacher shares the work and its code."""
    if folder is None or not is_missing(reference):
        return None
    beside = replace(reference, source=str(folder / reference.short_source)).absolute()
    return beside if stamp_of(beside.source) else None
