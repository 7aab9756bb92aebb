"""Where a user's model is. Its text is the family's name, on the command line and in files."""

import os
import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath

SUFFIX = ".py"
_FILE = re.compile(r"(.+\.py)(?::(\w+))?", re.IGNORECASE)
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
        return self.source.lower().endswith(SUFFIX)

    @property
    def is_complete(self) -> bool:
        """Whether it means the same from any folder. It may have been written on another system."""
        paths = PurePosixPath(self.source), PureWindowsPath(self.source)
        return not self.is_file or any(path.is_absolute() for path in paths)

    @property
    def short_source(self) -> str:
        return PureWindowsPath(self.source).name

    def absolute(self) -> "Reference":
        """Links are kept, since the file's neighbours are beside the link."""
        if not self.is_file:
            return self
        return Reference(os.path.normpath(Path(self.source).absolute()), self.class_name)

    def __str__(self) -> str:
        return f"{self.source}:{self.class_name}" if self.class_name else self.source
