"""k nearest neighbours. Start reading at `classifier.py`."""

from algorithms.neighbors.classifier import KNN
from algorithms.neighbors.kdtree import KDTree

__all__ = ["KNN", "KDTree"]
