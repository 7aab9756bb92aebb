"""Class names cut to fit a small space."""

from collections.abc import Mapping

from playground.core.text import shortened


def short_names(classes: Mapping[int, str], length: int) -> dict[int, str]:
    """Each class's name in at most `length` letters. Names that begin alike lose their middle instead."""
    cut = {class_id: shortened(name, length) for class_id, name in classes.items()}
    if len(set(cut.values())) == len(cut):
        return cut
    tail = max(length // 2, 2)
    whole = {class_id: " ".join(name.split()) for class_id, name in classes.items()}
    return {
        class_id: name if len(name) <= length else shortened(name, length - tail) + name[-tail:].lstrip()
        for class_id, name in whole.items()
    }
