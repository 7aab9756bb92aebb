"""Class names cut to fit a small space."""

from collections.abc import Mapping

from playground.core.text import shortened


def short_names(classes: Mapping[int, str], length: int) -> dict[int, str]:
    """Each slot's name in at most `length` letters. Names that begin alike lose their middle instead."""
    cut = {slot: shortened(name, length) for slot, name in classes.items()}
    if len(set(cut.values())) == len(cut):
        return cut
    tail = max(length // 2, 2)
    whole = {slot: " ".join(name.split()) for slot, name in classes.items()}
    return {
        slot: name if len(name) <= length else shortened(name, length - tail) + name[-tail:].lstrip()
        for slot, name in whole.items()
    }
