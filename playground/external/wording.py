"""The host's problems in plain words."""

import re
from pathlib import Path
from typing import Any

from boundary_lab.protocol import Message
from playground.core.errors import ModelError
from playground.core.messages import tr
from playground.core.text import shortened
from playground.external.host.calling import Style

FATAL = ("time", "memory", "crash")  # the process is gone after these


def model_error(facts: dict[str, Any], source: str) -> ModelError:
    place = source
    if "line" in facts:
        file = Path(facts["file"]).name
        if cell := re.fullmatch(r"(.+)#(\d+)", file):
            file = tr("{file}, cell {cell}", file=cell[1], cell=cell[2])
        place = tr("{file}, line {line}", file=file, line=facts["line"])
    values = {**facts, "place": place}
    for name in ("classes", "labels"):
        values[name] = ", ".join(map(str, facts.get(name, ())))
    values["error"] = shortened(facts.get("error", ""), 240)
    kind = facts["problem"]
    choices = tuple(facts.get("classes", ()))
    if kind == "no such class" and not choices:
        kind = "no class"
    if kind == "label" and facts["label"] in ("-1", "-1.0"):
        kind = "sign"
    return ModelError(SENTENCES[kind].format(**values), facts.get("traceback", ""), kind in FATAL, choices)


def adaptations(loaded: Message, style: Style) -> list[str]:
    """What was done to run the code as it is written."""
    renamed = [(ours, theirs) for ours, theirs in loaded.get("methods", {}).items() if ours != theirs]
    done = {
        tr("Only its imports, definitions and what they need were run."): loaded.get("left_out"),
        tr("It was loaded as part of the package {name}.", name=loaded.get("package")): loaded.get("package"),
        **{tr("Its {theirs} is used as {ours}.", theirs=theirs, ours=ours): True for ours, theirs in renamed},
        tr("It gets X and y as lists."): style.container == "list",
        tr("It gets X and y as pandas objects."): style.container == "pandas",
        tr("It gets y as a column."): style.column,
        tr("It is asked about one row at a time."): style.by_row,
    }
    return [sentence for sentence, applies in done.items() if applies]


SENTENCES = {
    "raised": tr("{place}: {error}"),
    "punctuation": tr(
        "{place}: {error}. Code needs plain English punctuation, not full-width or curly marks."
    ),
    "encoding": tr("{place}: the file is not UTF-8 text. Save it as UTF-8."),
    "array": tr(
        "{place}: {error}. X and y are NumPy arrays; they can be pandas objects only where pandas is "
        "installed."
    ),
    "notebook": tr("{place} is not a Jupyter notebook that can be read."),
    "exit": tr("{place}: the code called sys.exit, so it gave no answer."),
    "exit on import": tr(
        '{place}: the code called sys.exit. Put what only a script should do under if __name__ == "__main__".'
    ),
    "time": tr("{place}: stopped at the time limit of {seconds:g} s. Is there an endless loop?"),
    "memory": tr("{place}: stopped, because it took more than {gigabytes:g} GB of memory."),
    "crash": tr("{place}: its process crashed, with exit code {code}."),
    "missing": tr("There is no file {path}."),
    "replaced": tr("{place} has been closed or loaded anew. Try again."),
    "no class": tr(
        "{place} has no class with both fit and predict. Put your code in one, with the methods "
        "fit(self, X, y) and predict(self, X)."
    ),
    "no such class": tr("{place} has no class {name} with both fit and predict. It has {classes}."),
    "many classes": tr("{place} has several models, so choose one as {place}:Class. It has {classes}."),
    "nothing returned": tr("{place}: predict returned None. It must return a label for each row of X."),
    "ragged": tr("{place}: predict returned rows of different lengths. It must return {count} labels."),
    "shape": tr(
        "{place}: predict was given {count} points and returned the wrong shape, {shape}. "
        "It must return one label for each point."
    ),
    "scores": tr(
        "{place}: {method} was given {count} points and returned the wrong shape, {shape}. "
        "It must return a row for each point and a column for each class."
    ),
    "sign": tr(
        "{place}: predict returned −1, but the labels given to fit were {labels}. To get −1 and +1, "
        "use two classes and put LABELS = (-1, 1) in your class."
    ),
    "label": tr("{place}: predict returned the label {label}, but the labels given to fit were {labels}."),
}
