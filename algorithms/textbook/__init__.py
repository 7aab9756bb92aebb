"""The algorithms as a book would print them: slow, short and plain.

Each file runs by itself with NumPy alone, so copy one anywhere and change it.
The tests hold the fast classes to these.
"""

from algorithms.textbook.decision_tree import DecisionTree
from algorithms.textbook.kd_tree import KDTree
from algorithms.textbook.knn import KNN
from algorithms.textbook.perceptron import Perceptron
from algorithms.textbook.random_forest import RandomForest
from algorithms.textbook.svm import SVM

__all__ = ["KNN", "SVM", "DecisionTree", "KDTree", "Perceptron", "RandomForest"]
