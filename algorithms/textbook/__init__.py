"""The algorithms as a book would print them: slow, short and plain.

Each file runs by itself with NumPy alone, so copy one anywhere and change it;
only the forest and ID3 need another, the tree. The tests hold the fast classes
to these.

The app steps through this very code. Above each function that it stops in, a
comment names the class that holds the breakpoints. They find a line by how it
begins and a variable by its name, so change those together, and run the tests.
A copy of a file is free of them.
"""

from algorithms.textbook.decision_tree import DecisionTree
from algorithms.textbook.id3 import ID3
from algorithms.textbook.kd_tree import KDTree
from algorithms.textbook.knn import KNN
from algorithms.textbook.perceptron import Perceptron
from algorithms.textbook.random_forest import RandomForest
from algorithms.textbook.svm import SVM

__all__ = [
    "ID3",
    "KNN",
    "SVM",
    "DecisionTree",
    "KDTree",
    "Perceptron",
    "RandomForest",
]
