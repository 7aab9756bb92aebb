"""The notices that go into the zip, for the libraries that the build really took."""

import platform
import re
import shutil
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
DESCRIBED_APART = {"boundary-lab", "pyside6", "pyside6-essentials", "shiboken6"}
LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def distributions_of(modules: Iterable[str]) -> set[str]:
    owners = metadata.packages_distributions()
    names = {name for module in modules for name in owners.get(module.partition(".")[0], ())}
    return {name.lower().replace("_", "-") for name in names} - DESCRIBED_APART


def licence_of(name: str) -> str:
    """The texts that the library came with, or ours for one that comes with none."""
    files = [
        file
        for file in metadata.distribution(name).files or ()
        if file.parts[0].endswith(".dist-info") and LICENCE_FILE.search("/".join(file.parts[1:]))
    ]
    if files:
        return "\n\n".join(file.read_text("utf-8") for file in files)
    kept = HERE / "licences" / f"{name}.txt"
    if not kept.exists():
        raise SystemExit(f"{name} comes with no licence text. Add it as {kept}.")
    return kept.read_text("utf-8")


def python_licence() -> Path:
    for folder in (sys.base_prefix, sysconfig.get_path("stdlib")):
        for path in Path(folder).glob("LICENSE*.txt"):
            return path
    raise SystemExit(f"The Python in {sys.base_prefix} has no LICENSE.txt to pass on.")


def write_notices(folder: Path, version: str, modules: Iterable[str]) -> None:
    licences = shutil.copytree(HERE / "licences", folder / "licences")
    shutil.copy(ROOT / "LICENSE", folder / "LICENSE.txt")
    shutil.copy(ROOT / "assets" / "fonts" / "OFL.txt", licences / "Inter.txt")
    shutil.copy(python_licence(), licences / "Python.txt")
    names = sorted(distributions_of(modules))
    for name in names:
        (licences / f"{name}.txt").write_text(licence_of(name), "utf-8")
    text = (HERE / "notices.txt").read_text("utf-8")
    text = text.format(
        version=version,
        qt=metadata.version("shiboken6"),
        python=platform.python_version(),
        libraries="\n".join(f"  {name} {metadata.version(name)} (licences/{name}.txt)" for name in names),
    )
    (folder / "NOTICES.txt").write_text(text, "utf-8")
