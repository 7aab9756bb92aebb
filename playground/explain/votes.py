"""Turning vote counts into confidence."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def confidence_of(share: NDArray[Any], n_classes: int) -> NDArray[Any]:
    """The winner's share of the vote, stretched so that an even split is 0 and all of it is 1."""
    even = 1 / max(n_classes, 2)
    return (share.astype(np.float32) - even) / (1 - even)
