"""Classical classifiers in pure NumPy.

The names exported here are the public interface, which docs/reference/library.md describes. The modules
behind them are there to be read, and may change.
"""

from algorithms.neighbors import KNN
from algorithms.perceptron import Perceptron
from algorithms.svm import SVM
from algorithms.trees import DecisionTree, RandomForest

__all__ = ["KNN", "SVM", "DecisionTree", "Perceptron", "RandomForest"]
