"""Where a user's model is. Its text is the adapter's name, on the command line and in files."""

import os
import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath

SUFFIXES = (".py", ".ipynb")
SESSION_NOTEBOOK = "running notebook.ipynb"  # the cells that `show` sent, kept while its window is open
HOMES = ("home", "users")  # the folder within one of these has a person's name
_FILE = re.compile(r"(.+\.(?:py|ipynb))(?::(\w+))?", re.IGNORECASE)
_MODULE = re.compile(r"(\w+(?:\.\w+)*):(\w+)")


@dataclass(frozen=True)
class Reference:
    source: str  # a file's path, or a module's name
    class_name: str = ""  # a file's only model needs none

    @classmethod
    def parse(cls, text: str) -> "Reference | None":
        found = _FILE.fullmatch(text) or _MODULE.fullmatch(text)
        return cls(found[1], found[2] or "") if found else None

    @property
    def is_file(self) -> bool:
        return self.source.lower().endswith(SUFFIXES)

    @property
    def is_complete(self) -> bool:
        """Whether it is a module's name or an absolute path, on any operating system."""
        paths = PurePosixPath(self.source), PureWindowsPath(self.source)
        return not self.is_file or any(path.is_absolute() for path in paths)

    @property
    def short_source(self) -> str:
        return PureWindowsPath(self.source).name

    def absolute(self) -> "Reference":
        """Symbolic links are not resolved, since the modules that the file imports are beside the link."""
        if not self.is_file:
            return self
        return Reference(os.path.normpath(Path(self.source).absolute()), self.class_name)

    def seen_from(self, folder: Path | None) -> "Reference":
        """The path to write in a file in `folder`: relative, and without a user's name, as it may be shared.

        A path through this user's home starts at `~`, and one through another's starts below that home.
        Without a folder, a path with no user's name in it stays absolute.
        """
        if not self.is_file:
            return self
        home, windows = Path.home(), PureWindowsPath(self.source)
        path = windows if windows.drive else PurePosixPath(self.source)
        start = Path(os.path.normpath(folder.absolute())).parts if folder else ()
        shared = max(n for n in range(len(start) + 1) if start[:n] == path.parts[:n])
        names = [part.casefold() for part in path.parts[:-1]]
        personal = [
            index
            for index in range(max(shared, 1), len(names))
            if names[index] == home.name.casefold() or names[index - 1] in HOMES
        ]
        if path.is_relative_to(home) and shared < len(home.parts):
            parts = ("~", *path.parts[len(home.parts) :])
        elif personal and not (folder and shared == len(start)):
            parts = path.parts[personal[-1] + 1 :]
        elif folder is None:
            return self
        elif shared:
            parts = ("..",) * (len(start) - shared) + path.parts[shared:]
        else:  # on another drive or system
            parts = path.parts[1:]
        return Reference("/".join(parts), self.class_name)

    def found_from(self, folder: Path) -> "Reference":
        """The reverse of `seen_from`."""
        if self.is_complete:
            return self
        path = Path.home() / self.source[2:] if self.source.startswith("~/") else folder / self.source
        return Reference(str(path), self.class_name).absolute()

    def __str__(self) -> str:
        return f"{self.source}:{self.class_name}" if self.class_name else self.source
